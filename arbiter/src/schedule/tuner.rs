//! Simultaneous perturbation stochastic approximation (SPSA) of an engine's parameters.
//!
//! In each pair of games every parameter is moved a step up or down by lot for one side, and the
//! other way for its opponent. All then move a little towards the side that won. A pair's values
//! come from the results of the pairs that are some way behind it, and never from those between.
//! So many games can be played at once, and neither their order nor an interruption changes one.

use std::collections::VecDeque;

use serde_json::Value;

use super::seeds::tuning_seed;
use crate::config::Parameter;
use crate::game::SeededRng;

/// Spall's exponents for how the gain and the step shrink, and his share of the run by which the
/// gain's shrinking is put off.
const GAIN_DECAY: f64 = 0.602;
const STEP_DECAY: f64 = 0.101;
const STABILITY: f64 = 0.1;
/// A pair's values lag by this share of the run, within these bounds.
const LAG_SHARE: u64 = 100;
const LAGS: [u64; 2] = [4, 256];
/// About how many points of each parameter's path are kept.
const PATH_POINTS: u64 = 200;
/// How finely a value is rounded by lot.
const FRACTIONS: usize = 1 << 20;

#[derive(Clone)]
pub(crate) struct Tuner {
    pub(crate) parameters: Vec<Parameter>,
    seed: u64,
    /// The pairs in the run, and those that have been counted.
    pairs: u64,
    pub(crate) counted: u64,
    lag: u64,
    /// The values after each of the last pairs that were counted, the latest first.
    recent: VecDeque<Vec<f64>>,
    /// The values after so many pairs, at even intervals.
    pub(crate) path: Vec<(u64, Vec<f64>)>,
}

impl Tuner {
    pub(super) fn new(parameters: &[Parameter], pairs: u64, seed: u64) -> Self {
        let start: Vec<f64> = parameters.iter().map(|parameter| parameter.start).collect();
        Self {
            parameters: parameters.into(),
            seed,
            pairs,
            counted: 0,
            lag: (pairs / LAG_SHARE).clamp(LAGS[0], LAGS[1]),
            recent: [start.clone()].into(),
            path: vec![(0, start)],
        }
    }

    /// The values after the pairs that have been counted.
    pub(crate) fn values(&self) -> &[f64] {
        &self.recent[0]
    }

    /// Whether enough pairs have been counted for this one to be played.
    pub(super) fn is_ready_for(&self, pair: u64) -> bool {
        pair <= self.counted + self.lag
    }

    /// The options of one of the two entrants in a `pair` that it is ready for, and has not counted.
    pub(crate) fn options(
        &self,
        pair: u64,
        entrant: usize,
    ) -> impl Iterator<Item = (String, Value)> {
        let centre = &self.recent[(self.counted - pair.saturating_sub(self.lag)) as usize];
        let reach = self.step_factor(pair) * if entrant == 0 { 1.0 } else { -1.0 };
        let all = self.parameters.iter().zip(centre).zip(self.perturbations(pair));
        all.map(move |((parameter, centre), (direction, rounding))| {
            let value = centre + direction * reach * parameter.step;
            let value = if parameter.whole { (value + rounding).floor() } else { value };
            (parameter.name.clone(), parameter.as_option(value.clamp(parameter.min, parameter.max)))
        })
    }

    /// Counts the next pair, in which the first entrant had this many more wins than losses.
    pub(super) fn add(&mut self, net_wins: f64) {
        self.counted += 1;
        let (pair, delay) = (self.counted, STABILITY * self.pairs as f64);
        let gain = ((delay + self.pairs as f64) / (delay + pair as f64)).powf(GAIN_DECAY);
        let push = net_wins * gain / self.step_factor(pair);
        let all = self.parameters.iter().zip(self.values()).zip(self.perturbations(pair));
        let moved = all.map(|((it, value), (direction, _))| {
            (value + direction * push * it.rate * it.step).clamp(it.min, it.max)
        });
        self.recent.push_front(moved.collect());
        self.recent.truncate(self.lag as usize + 1);
        if pair.is_multiple_of(self.pairs.div_ceil(PATH_POINTS)) {
            self.path.push((pair, self.recent[0].clone()));
        }
    }

    /// How many times its last size a step is in this `pair`.
    fn step_factor(&self, pair: u64) -> f64 {
        (self.pairs as f64 / pair as f64).powf(STEP_DECAY)
    }

    /// For each parameter, its direction in this `pair`, and what is added before it is rounded
    /// down. Stochastic rounding keeps a step of less than one from being lost.
    fn perturbations(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut random = SeededRng::new(tuning_seed(self.seed, pair));
        std::iter::repeat_with(move || {
            ([1.0, -1.0][random.below(2)], random.below(FRACTIONS) as f64 / FRACTIONS as f64)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PAIRS: u64 = 10_000;
    /// Each parameter's start, its best value, and whether it is whole. All are from 0 to 100.
    const PLANTED: [(f64, f64, bool); 4] =
        [(20.0, 70.0, true), (90.0, 35.0, true), (50.0, 50.0, false), (40.0, 5.0, false)];

    /// The values that are found where being 50 out in one parameter costs 100 Elo.
    fn tune(seed: u64) -> Vec<f64> {
        let parameter = |(start, _, whole)| {
            let (min, max, step, rate) = (0.0, 100.0, 10.0, 0.01);
            Parameter { name: String::new(), start, min, max, step, rate, whole }
        };
        let mut tuner = Tuner::new(&PLANTED.map(parameter), PAIRS, seed);
        let mut random = SeededRng::new(seed);
        for pair in 1..=PAIRS {
            let [plus, minus] = [0, 1].map(|entrant| {
                let values = tuner.options(pair, entrant).map(|it| it.1.as_f64().unwrap());
                values.zip(PLANTED).map(|(value, it)| -(value - it.1).powi(2) / 25.0).sum::<f64>()
            });
            let chance = 1.0 / (1.0 + 10_f64.powf((minus - plus) / 400.0));
            let game = |_| if (random.below(10_000) as f64) < 1e4 * chance { 1.0 } else { -1.0 };
            tuner.add((0..2).map(game).sum());
        }
        assert_eq!(tuner.path.len(), 201);
        tuner.values().into()
    }

    #[test]
    fn a_planted_optimum_is_found_from_wins_and_losses_alone() {
        for seed in 0..5 {
            let found = tune(seed);
            assert!(
                found.iter().zip(PLANTED).all(|(it, best)| (it - best.1).abs() < 8.0),
                "{found:?}"
            );
        }
    }
}
