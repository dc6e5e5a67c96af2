//! Whether an entrant's true score against another reaches a threshold, and how sure that is.
//!
//! Where a stored run's series stop depends on these values, so none of them can change.

use statrs::function::beta::beta_reg;

use super::sample::Sample;

/// A test is not decided on fewer games, in which a run of luck is too likely.
const MIN_GAMES: f64 = 20.0;
/// How much it takes to believe that results vary more or less than coin tosses do. This is the
/// variance of 32 tosses.
const PRIOR_VARIANCE: f64 = 8.0;
/// No number of wins shows that an entrant never loses, so a perfect score is tested as this one.
const NEARLY_PERFECT: f64 = 0.99;
/// A score of 3 in 5 reaches 0.6, however that is rounded.
const ROUNDING: f64 = 1e-9;

/// What a sample says of its first entrant and a threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attainment {
    /// Whether the score in the sample reaches the threshold.
    pub(crate) met: bool,
    /// The chance that endless games would say otherwise.
    pub(crate) doubt: f64,
}

impl Sample {
    pub(crate) fn games(&self) -> f64 {
        self.sum(|_, games| games)
    }

    /// The first entrant's share of the points, if there are any games.
    pub(crate) fn share(&self) -> Option<f64> {
        (self.games() > 0.0).then(|| self.sum(|points, _| points) / self.games())
    }

    /// The true score has a beta distribution, from a uniform prior and the games, which weigh
    /// more if their results vary less than coin tosses, as with draws or with starts that cancel out.
    pub(crate) fn attains(&self, threshold: f64) -> Attainment {
        let Some(share) = self.share() else {
            return Attainment { met: false, doubt: 1.0 - threshold.min(NEARLY_PERFECT) };
        };
        let met = share >= threshold - ROUNDING;
        let weight = self.games() / self.dispersion(share);
        let at = if met && threshold >= 1.0 { NEARLY_PERFECT } else { threshold };
        let below = beta_reg(1.0 + weight * share, 1.0 + weight * (1.0 - share), at);
        Attainment { met, doubt: (if met { below } else { 1.0 - below }).clamp(0.0, 1.0) }
    }

    /// Whether the threshold is met, once there is no more than the `tolerated` doubt of it.
    pub(crate) fn decides(&self, threshold: f64, tolerated: f64) -> Option<bool> {
        let found = (self.games() >= MIN_GAMES).then(|| self.attains(threshold))?;
        (found.doubt <= tolerated).then_some(found.met)
    }

    /// The variance of the trials, over that of as many coin tosses that come up `share` of the time.
    fn dispersion(&self, share: f64) -> f64 {
        let trials = self.sum(|_, _| 1.0);
        let seen = self.sum(|points, games| (points - games * share).powi(2));
        let of_coins = self.games() * share * (1.0 - share) * (trials - 1.0) / trials;
        (PRIOR_VARIANCE + seen) / (PRIOR_VARIANCE + of_coins)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sweeps(won: u64, lost: u64) -> Sample {
        Sample { pairs: [lost, 0, 0, 0, won], ..Sample::default() }
    }

    #[test]
    fn the_doubt_of_a_sweep_is_the_threshold_to_the_power_of_one_more_than_its_games() {
        let found = sweeps(5, 0).attains(0.6);
        assert!(found.met && (found.doubt - 0.6_f64.powi(11)).abs() < 1e-12, "{found:?}");
    }

    #[test]
    fn a_score_that_equals_the_threshold_meets_it() {
        for (won, lost, threshold) in
            [(3, 2, 0.6), (7, 3, 0.7), (29, 71, 0.29), (0, 4, 0.0), (4, 0, 1.0)]
        {
            assert!(sweeps(won, lost).attains(threshold).met, "{threshold}");
        }
        assert!(!sweeps(599, 401).attains(0.6).met);
    }

    #[test]
    fn one_loss_settles_a_perfect_score_and_no_game_settles_nothing() {
        assert_eq!(sweeps(99, 1).attains(1.0), Attainment { met: false, doubt: 0.0 });
        assert_eq!(sweeps(9, 0).decides(0.1, 0.01), None);
        assert_eq!(sweeps(10, 0).decides(0.1, 0.01), Some(true));
        assert_eq!(Sample::default().attains(0.75), Attainment { met: false, doubt: 0.25 });
    }
}
