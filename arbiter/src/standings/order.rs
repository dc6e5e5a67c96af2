//! Putting entrants in order, and breaking ties.

use std::cmp::Reverse;

use super::Standing;
use crate::config::{Format, RankBy};
use crate::schedule::Tally;

/// Sorts `rows`, which are in the order of entry, best first, and drops those that are `left_out`.
pub(super) fn rank(
    mut rows: Vec<Standing>,
    format: Format,
    rank_by: RankBy,
    left_out: &[usize],
) -> Vec<Standing> {
    // In a gauntlet the staff play more games than the rest, so it goes by the share of points.
    let worth = |tally: &Tally| match format {
        Format::Gauntlet => {
            (u128::from(tally.half_points()) << 64) / u128::from(tally.games().max(1))
        }
        _ => tally.half_points().into(),
    };
    let merit = |row: &Standing| {
        (!row.ejected && !row.disqualified, row.series.as_ref().map(worth), worth(&row.tally))
    };
    let merits: Vec<_> = rows.iter().map(merit).collect();
    let tie_breaks = |entrant: usize| {
        let row = &rows[entrant];
        let sum = |term: &dyn Fn(usize, u128) -> u128| -> u128 {
            row.against.iter().map(|(other, tally)| term(*other, tally.half_points().into())).sum()
        };
        let strength = |other: usize| u128::from(rows[other].tally.half_points());
        let buchholz = sum(&|other, _| if format == Format::Swiss { strength(other) } else { 0 });
        let head_to_head =
            sum(&|other, scored| if merits[other] == merits[entrant] { scored } else { 0 });
        let sonneborn_berger = sum(&|other, scored| scored * strength(other));
        (buchholz, head_to_head, sonneborn_berger, row.tally.wins, Reverse(row.tally.faults))
    };
    let mut order: Vec<usize> = (0..rows.len()).filter(|e| !left_out.contains(e)).collect();
    order.sort_by_cached_key(|&e| (Reverse((merits[e], tie_breaks(e))), rows[e].name.clone()));
    if rank_by == RankBy::Score {
        // The sort is stable, so the order by points breaks ties.
        // So they also place one whose opponents all forfeited, and who has no score, above those.
        let lowest = rows.iter().filter_map(|row| row.mean_score).reduce(f64::min);
        let score = |e: usize| rows[e].mean_score.or(lowest).unwrap_or(0.0) + 0.0;
        order.sort_by(|&a, &b| merits[b].0.cmp(&merits[a].0).then(score(b).total_cmp(&score(a))));
    }

    let mut places = vec![0; rows.len()];
    order.iter().enumerate().for_each(|(place, &entrant)| places[entrant] = place);
    let placed = |entrant: usize| {
        let mut row = std::mem::take(&mut rows[entrant]);
        row.against.iter_mut().for_each(|(other, _)| *other = places[*other]);
        row.against.sort_by_key(|(other, _)| *other);
        row
    };
    order.into_iter().map(placed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The order of entrants a, b, c, ... after these series: two entrants, and the wins of each.
    fn order(format: Format, series: &[([usize; 2], [u64; 2])]) -> String {
        let count = series.iter().flat_map(|series| series.0).max().unwrap() + 1;
        let named = |name: char| Standing { name: name.into(), ..Standing::default() };
        let mut rows: Vec<_> = ('a'..).take(count).map(named).collect();
        for (&(sides, wins), side) in series.iter().flat_map(|series| [(series, 0), (series, 1)]) {
            let tally = Tally::of(wins[side], 0, wins[1 - side]);
            rows[sides[side]].tally += tally;
            rows[sides[side]].against.push((sides[1 - side], tally));
        }
        rank(rows, format, RankBy::Points, &[]).into_iter().map(|row| row.name).collect()
    }

    #[test]
    fn a_tie_goes_to_the_games_between_those_tied() {
        let series = [
            ([1, 0], [1, 0]),
            ([0, 2], [1, 0]),
            ([0, 3], [1, 0]),
            ([2, 1], [1, 0]),
            ([1, 3], [1, 0]),
            ([3, 2], [1, 0]),
        ];
        assert_eq!(order(Format::RoundRobin, &series), "badc");
    }

    #[test]
    fn then_to_points_taken_from_the_strong() {
        let series = [
            ([0, 1], [1, 1]),
            ([0, 2], [0, 2]),
            ([0, 3], [2, 0]),
            ([1, 2], [1, 1]),
            ([1, 3], [1, 1]),
            ([2, 3], [2, 0]),
        ];
        assert_eq!(order(Format::RoundRobin, &series), "cbad");
    }

    #[test]
    fn by_score_one_who_only_forfeits_stays_below_its_opponent() {
        let row = |name: &str, tally, mean_score| Standing {
            name: name.into(),
            tally,
            mean_score,
            ..Standing::default()
        };
        let rows =
            vec![row("a", Tally::of(0, 0, 2), Some(3.0)), row("b", Tally::of(2, 0, 0), None)];
        assert_eq!(rank(rows, Format::RoundRobin, RankBy::Score, &[])[0].name, "b");
    }

    #[test]
    fn a_gauntlet_goes_by_the_share_of_points() {
        assert_eq!(
            order(Format::Gauntlet, &[([0, 3], [2, 0]), ([1, 3], [0, 2]), ([2, 3], [1, 1])]),
            "acdb"
        );
    }
}
