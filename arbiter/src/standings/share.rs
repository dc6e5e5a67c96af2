//! The confidence interval for the share of the points that one entrant takes from another.

use crate::schedule::Counts;
use crate::statistics;

/// A 95% interval, within 0 to 1, for the share of the points that one `side` of a series can
/// expect. There is none if no game was rated, or if most pairs were repeats.
pub(super) fn interval(series: &Counts, side: usize) -> Option<[f64; 2]> {
    let pairs: u64 = series.sample.pairs.iter().sum();
    if 2 * series.repeats > pairs || series.sample == Default::default() {
        return None;
    }
    let lead = statistics::gap(&series.sample);
    let share = |elo: f64| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0));
    let [low, high] = [lead.low.map_or(0.0, share), lead.high.map_or(1.0, share)];
    Some(if side == 0 { [low, high] } else { [1.0 - high, 1.0 - low] })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::statistics::Sample;

    fn meeting(wins: u64, losses: u64) -> Counts {
        Counts {
            sample: Sample { singles: [losses, 0, wins], ..Sample::default() },
            ..Counts::default()
        }
    }

    fn interval(series: &Counts) -> Option<[f64; 2]> {
        super::interval(series, 0)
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
    fn repeated_pairs_give_no_interval() {
        let sample = Sample { pairs: [0, 0, 0, 0, 10], ..Sample::default() };
        assert!(interval(&Counts { sample, repeats: 5, ..Counts::default() }).is_some());
        assert_eq!(interval(&Counts { sample, repeats: 6, ..Counts::default() }), None);
    }
}
