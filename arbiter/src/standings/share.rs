//! How surely the share of the points that one entrant took from another is known.

use super::{Standing, Standings};
use crate::statistics::{self, Sample};

impl Standings {
    /// A 95% interval, within 0 to 1, for the share of the points that `line` can expect against
    /// the entrant at place `opponent` in the ranking, from 0. It takes their games as independent.
    ///
    /// There is none if they have not met, if an ejection awarded their games, or if the run is
    /// [`repetitive`](Self::repetitive).
    pub fn share_interval(&self, line: &Standing, opponent: usize) -> Option<[f64; 2]> {
        let (_, tally) = line.against.iter().find(|(place, _)| *place == opponent)?;
        let awarded = line.ejected || self.ranking.get(opponent)?.ejected;
        if awarded || self.repetitive || tally.games() == 0 {
            return None;
        }
        let singles = [tally.losses, tally.draws, tally.wins];
        let lead = statistics::gap(&Sample { singles, ..Sample::default() });
        let share = |elo: f64| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
        Some([lead.low.map_or(0.0, share), lead.high.map_or(1.0, share)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::score::Tally;

    fn meeting(wins: u64, losses: u64) -> Standings {
        let against = vec![(1, Tally::of(wins, 0, losses))];
        let ranking = vec![Standing { against, ..Standing::default() }, Standing::default()];
        Standings { ranking, ..Standings::default() }
    }

    fn interval(standings: &Standings) -> Option<[f64; 2]> {
        standings.share_interval(&standings.ranking[0], 1)
    }

    #[test]
    fn the_interval_holds_the_true_share_at_least_95_times_in_100() {
        for games in [2, 10, 40] {
            let intervals: Vec<_> =
                (0..=games).map(|wins| interval(&meeting(wins, games - wins)).unwrap()).collect();
            for truth in (1..20).map(|step| f64::from(step) / 20.0) {
                let (mut chance, mut covered) = ((1.0 - truth).powi(games as i32), 0.0);
                for (wins, &[low, high]) in (0..).zip(&intervals) {
                    covered += if (low..=high).contains(&truth) { chance } else { 0.0 };
                    chance *= (games - wins) as f64 / (wins + 1) as f64 * truth / (1.0 - truth);
                }
                assert!(covered >= 0.95, "{covered} at {truth} in {games} games");
            }
        }
    }

    #[test]
    fn a_sweep_is_bounded_on_one_side() {
        let [low, high] = interval(&meeting(20, 0)).unwrap();
        assert!((0.75..0.85).contains(&low) && high == 1.0, "{low} to {high}");
        let [none, most] = interval(&meeting(0, 20)).unwrap();
        assert!(none == 0.0 && (most + low - 1.0).abs() < 1e-6, "{none} to {most}");
    }

    #[test]
    fn repeated_or_awarded_games_give_no_interval() {
        assert_eq!(interval(&Standings { repetitive: true, ..meeting(5, 5) }), None);
        let mut standings = meeting(10, 0);
        standings.ranking[1].ejected = true;
        assert_eq!(interval(&standings), None);
    }
}
