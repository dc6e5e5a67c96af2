//! Putting entrants in order, and breaking ties.

use serde::Serialize;

use super::Standing;
use crate::config::{Format, RankBy, Settings};
use crate::schedule::Tally;

/// What orders entrants that are level. They are tried in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TieBreak {
    /// The points of its games, where series or scores come first.
    Points,
    /// The sum of its opponents' points, in a Swiss.
    Buchholz,
    /// The points that it took from those who are level with it.
    HeadToHead,
    /// The points that it took from each opponent, weighted by that one's own.
    SonnebornBerger,
    /// More wins.
    Wins,
    /// Fewer faults.
    Faults,
}

/// Sorts `rows`, which are in the order of entry, best first, and drops those that are `left_out`.
pub(super) fn rank(
    mut rows: Vec<Standing>,
    settings: &Settings,
    left_out: &[usize],
) -> Vec<Standing> {
    let Settings { format, rank_by, .. } = *settings;
    // In a gauntlet the staff play more games than the rest, so it goes by the share of points.
    let worth = |tally: &Tally| match format {
        Format::Gauntlet => {
            (u128::from(tally.half_points()) << 64) / u128::from(tally.games().max(1))
        }
        _ => tally.half_points().into(),
    };
    // Where series differ in length, a long one against a strong opponent must not weigh more.
    let overall = |row: &Standing| match settings.grading.varies_length() {
        true => {
            let shares = row.against.iter().map(|(_, tally)| worth(tally));
            // The lowest bits go, so that equal means are equal however their parts were rounded.
            (shares.sum::<u128>() / row.against.len().max(1) as u128 + (1 << 15)) >> 16
        }
        false => worth(&row.tally),
    };
    let merit = |row: &Standing| {
        (!row.ejected && !row.disqualified, row.series.as_ref().map(worth), overall(row))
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
        let (wins, soundness) = (row.tally.wins.into(), (u64::MAX - row.tally.faults).into());
        [
            (TieBreak::Buchholz, buchholz),
            (TieBreak::HeadToHead, head_to_head),
            (TieBreak::SonnebornBerger, sonneborn_berger),
            (TieBreak::Wins, wins),
            (TieBreak::Faults, soundness),
        ]
    };
    let tie_breaks: Vec<_> = (0..rows.len()).map(tie_breaks).collect();
    // One whose opponents all forfeited has no score, and is placed above those by its points.
    let lowest = rows.iter().filter_map(|row| row.mean_score).reduce(f64::min);
    let score = |row: &Standing| row.mean_score.or(lowest).filter(|_| rank_by == RankBy::Score);
    let scores: Vec<f64> = rows.iter().map(|row| score(row).unwrap_or(0.0) + 0.0).collect();
    let mut order: Vec<usize> = (0..rows.len()).filter(|e| !left_out.contains(e)).collect();
    order.sort_by(|&a, &b| {
        (merits[b].0.cmp(&merits[a].0).then(scores[b].total_cmp(&scores[a])))
            .then_with(|| (merits[b], tie_breaks[b]).cmp(&(merits[a], tie_breaks[a])))
            .then_with(|| rows[a].name.cmp(&rows[b].name))
    });

    let parting = |a: usize, b: usize| {
        let foremost = |e: usize| match rank_by {
            RankBy::Score if lowest.is_some() => (merits[e].0, scores[e].to_bits().into()),
            _ => (merits[e].0, merits[e].1.unwrap_or(merits[e].2)),
        };
        let mut pairs = tie_breaks[a].iter().zip(&tie_breaks[b]);
        match pairs.find(|(own, other)| own != other) {
            _ if foremost(a) != foremost(b) => Parting::Clear,
            _ if merits[a] != merits[b] => Parting::By(TieBreak::Points),
            Some(((tie_break, _), _)) => Parting::By(*tie_break),
            None => Parting::Level,
        }
    };
    number(&mut rows, &order, false, parting);
    arrange(rows, order)
}

/// Sorts `rows` by their `merits` alone, the greatest first, and drops those that are `left_out`.
pub(super) fn rank_by<T: Ord>(
    mut rows: Vec<Standing>,
    merits: &[T],
    ranks_staff: bool,
    left_out: &[usize],
) -> Vec<Standing> {
    let mut order: Vec<usize> = (0..rows.len()).filter(|e| !left_out.contains(e)).collect();
    order.sort_by(|&a, &b| merits[b].cmp(&merits[a]).then_with(|| rows[a].name.cmp(&rows[b].name)));
    let parting =
        |a: usize, b: usize| if merits[a] == merits[b] { Parting::Level } else { Parting::Clear };
    number(&mut rows, &order, ranks_staff, parting);
    arrange(rows, order)
}

/// The `rows` that are in `order`, in that order.
fn arrange(mut rows: Vec<Standing>, order: Vec<usize>) -> Vec<Standing> {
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

/// What parts two neighbours in the ranking.
enum Parting {
    Clear,
    By(TieBreak),
    Level,
}

/// Gives each of the `rows` that is in `order` its rank, and the tie-break that decided that.
fn number(
    rows: &mut [Standing],
    order: &[usize],
    ranks_staff: bool,
    parting: impl Fn(usize, usize) -> Parting,
) {
    let ranks_staff = ranks_staff || order.iter().all(|&entrant| rows[entrant].staff);
    let ranked: Vec<usize> =
        order.iter().copied().filter(|&entrant| ranks_staff || !rows[entrant].staff).collect();
    for (place, &entrant) in ranked.iter().enumerate() {
        rows[entrant].rank = Some(place + 1);
        let Some(&above) = place.checked_sub(1).map(|place| &ranked[place]) else { continue };
        match parting(above, entrant) {
            Parting::Clear => {}
            Parting::Level => {
                (rows[entrant].rank, rows[entrant].tie_break) =
                    (rows[above].rank, rows[above].tie_break);
            }
            Parting::By(tie_break) => {
                rows[entrant].tie_break = Some(tie_break);
                // All who share the rank above were parted from this one in the same way.
                for &level in &ranked[rows[above].rank.map_or(0, |rank| rank - 1)..place] {
                    rows[level].tie_break.get_or_insert(tie_break);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Entrants a, b, c, ... after these series: two entrants, and the wins of each. In a gauntlet
    /// the last is the staff.
    fn ranking(format: Format, series: &[([usize; 2], [u64; 2])]) -> Vec<Standing> {
        let count = series.iter().flat_map(|series| series.0).max().unwrap() + 1;
        let named = |name: char| Standing { name: name.into(), ..Standing::default() };
        let mut rows: Vec<_> = ('a'..).take(count).map(named).collect();
        rows[count - 1].staff = format == Format::Gauntlet;
        for (&(sides, wins), side) in series.iter().flat_map(|series| [(series, 0), (series, 1)]) {
            let tally = Tally::of(wins[side], 0, wins[1 - side]);
            rows[sides[side]].tally += tally;
            rows[sides[side]].against.push((sides[1 - side], tally));
        }
        rank(rows, &Settings { format, ..Settings::default() }, &[])
    }

    fn order(format: Format, series: &[([usize; 2], [u64; 2])]) -> String {
        ranking(format, series).into_iter().map(|row| row.name).collect()
    }

    #[test]
    fn staff_have_no_rank_and_those_who_are_level_share_one() {
        let series = [([0, 4], [2, 0]), ([1, 4], [2, 0]), ([2, 4], [1, 1]), ([3, 4], [0, 2])];
        let rows = ranking(Format::Gauntlet, &series);
        let ranks: Vec<_> = rows.iter().map(|row| (&*row.name, row.rank, row.tie_break)).collect();
        let wanted = [("a", Some(1)), ("b", Some(1)), ("c", Some(3)), ("e", None), ("d", Some(4))];
        assert_eq!(ranks, wanted.map(|(name, rank)| (name, rank, None)));
    }

    #[test]
    fn all_who_share_a_rank_show_the_tie_break_that_put_another_below_them() {
        let row =
            |wins, draws| Standing { tally: Tally::of(wins, draws, wins), ..Standing::default() };
        let rows = vec![row(1, 0), row(1, 0), row(0, 2)];
        let rows = rank(rows, &Settings::default(), &[]);
        let ranks = rows.iter().map(|row| (row.rank, row.tie_break));
        assert!(ranks.eq([1, 1, 3].map(|rank| (Some(rank), Some(TieBreak::Wins)))));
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
        let rows = ranking(Format::RoundRobin, &series);
        assert!(rows.iter().all(|row| row.tie_break == Some(TieBreak::HeadToHead)));
        assert!(rows.iter().map(|row| row.rank).eq((1..=4).map(Some)));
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
        let settings = Settings { rank_by: RankBy::Score, ..Settings::default() };
        assert_eq!(rank(rows, &settings, &[])[0].name, "b");
    }

    #[test]
    fn a_long_series_against_a_strong_opponent_weighs_no_more_than_a_short_one() {
        let row = |name: &str, hard: Tally| {
            let (easy, mut tally) = (Tally::of(20, 0, 0), hard);
            tally += easy;
            let against = vec![(2, easy), (3, hard)];
            Standing { name: name.into(), tally, against, ..Standing::default() }
        };
        let mut rows = vec![row("weak", Tally::of(0, 0, 20)), row("close", Tally::of(160, 0, 240))];
        rows.resize(4, Standing { staff: true, ..Standing::default() });
        let mut settings = Settings { format: Format::Gauntlet, ..Settings::default() };
        settings.grading.confidence = Some(0.99);
        assert_eq!(rank(rows, &settings, &[])[0].name, "close");
    }

    #[test]
    fn a_gauntlet_goes_by_the_share_of_points() {
        assert_eq!(
            order(Format::Gauntlet, &[([0, 3], [2, 0]), ([1, 3], [0, 2]), ([2, 3], [1, 1])]),
            "acdb"
        );
    }
}
