//! Solves linear systems in a weighted graph's Laplacian, which is the ratings' information matrix.

use super::dual::Number;
use super::pattern::Pattern;

/// A connected graph, seen as a network of conductances, with its nodes eliminated in turn. The last
/// is the *ground*, whose potential is 0.
///
/// Elimination only adds and multiplies positive numbers, so no pivot is lost to cancellation,
/// however unequal the weights.
pub(super) struct Network<'a, T = f64> {
    pattern: &'a Pattern,
    /// For each turn, the share of its weight that goes to each of its later neighbours.
    shares: Vec<Vec<T>>,
    /// For each turn, one over the sum of those weights. For the ground, 0.
    resistances: Vec<T>,
}

impl<'a, T: Number> Network<'a, T> {
    /// The `edges` must be those of the `pattern`.
    pub(super) fn new(pattern: &'a Pattern, edges: impl Iterator<Item = ([usize; 2], T)>) -> Self {
        let mut rows: Vec<_> =
            pattern.later.iter().map(|it| vec![T::default(); it.len()]).collect();
        for (ends, weight) in edges {
            let (turn, place) = pattern.place_of(ends);
            rows[turn][place] = rows[turn][place] + weight;
        }
        let mut resistances = Vec::with_capacity(rows.len());
        for (turn, later) in pattern.later.iter().enumerate() {
            let mut row = std::mem::take(&mut rows[turn]);
            let resistance = row.iter().copied().reduce(T::add).map(T::recip).unwrap_or_default();
            for (place, &neighbour) in later.iter().enumerate() {
                let share = row[place] * resistance;
                let (target, weights) = (&mut rows[neighbour as usize], row[place + 1..].iter());
                pattern.for_each_shared((turn, place), target, weights, |sum, &it| {
                    *sum = *sum + share * it
                });
                row[place] = share;
            }
            rows[turn] = row;
            resistances.push(resistance);
        }
        Self { pattern, shares: rows, resistances }
    }

    /// Each node's effective resistance to the ground: the diagonal of the inverse matrix.
    ///
    /// By Takahashi's recurrence that needs the inverse only on the pattern's edges. Each row of it
    /// comes from the later ones, and takes the place of its shares.
    pub(super) fn into_diagonal(self) -> Vec<T> {
        let Self { pattern, shares: mut rows, resistances: mut diagonal } = self;
        for (turn, later) in pattern.later.iter().enumerate().rev() {
            let shares = std::mem::take(&mut rows[turn]);
            let mut row = vec![T::default(); later.len()];
            for (place, (&neighbour, &share)) in later.iter().zip(&shares).enumerate() {
                let mut own = row[place] + share * diagonal[neighbour as usize];
                let after = shares[place + 1..].iter().zip(&mut row[place + 1..]);
                let known = &mut rows[neighbour as usize];
                pattern.for_each_shared(
                    (turn, place),
                    known,
                    after,
                    |&mut it, (&other_share, other)| {
                        (own, *other) = (own + other_share * it, *other + share * it);
                    },
                );
                row[place] = own;
                diagonal[turn] = diagonal[turn] + share * own;
            }
            rows[turn] = row;
        }
        pattern.turns.iter().map(|&turn| diagonal[turn]).collect()
    }
}

impl Network<'_> {
    /// The potentials that these currents cause, on their way to the ground.
    pub(super) fn potentials(&self, currents: &[f64]) -> Vec<f64> {
        let Pattern { turns, later } = self.pattern;
        let mut values = vec![0.0; turns.len()];
        turns.iter().zip(currents).for_each(|(&turn, &current)| values[turn] = current);
        let edges = |turn: usize| later[turn].iter().map(|&it| it as usize).zip(&self.shares[turn]);
        for turn in 0..values.len() {
            let passed = values[turn];
            edges(turn).for_each(|(other, share)| values[other] += share * passed);
        }
        for turn in (0..values.len()).rev() {
            let pull: f64 = edges(turn).map(|(other, share)| share * values[other]).sum();
            values[turn] = values[turn] * self.resistances[turn] + pull;
        }
        turns.iter().map(|&turn| values[turn]).collect()
    }

    /// The potentials, averaging 0, that these currents cause. The currents must add up to 0.
    pub(super) fn solve(&self, currents: &[f64]) -> Vec<f64> {
        let mut values = self.potentials(currents);
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
        values
    }
}
