//! The counted results between two entrants.

use super::{odds, shares};

/// Games between two entrants, from the first's side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sample {
    /// Pairs of games (one start, seats swapped), by half-points.
    pub(crate) pairs: [u64; 5],
    /// Games without a partner, by half-points.
    pub(crate) singles: [u64; 3],
}

impl Sample {
    /// The same games, from the second's side.
    pub(crate) fn reversed(mut self) -> Self {
        self.pairs.reverse();
        self.singles.reverse();
        self
    }

    /// Sums `value(first's points, games)` over the independent trials: the pairs and the singles.
    pub(super) fn sum(&self, value: impl Fn(f64, f64) -> f64) -> f64 {
        let over = |counts: &[u64], games: f64| -> f64 {
            let each = counts.iter().enumerate();
            each.map(|(halves, &count)| count as f64 * value(halves as f64 / 2.0, games)).sum()
        };
        over(&self.pairs, 2.0) + over(&self.singles, 1.0)
    }

    /// The points of the first and of the second.
    pub(super) fn scores(&self) -> [f64; 2] {
        [self.sum(|points, _| points), self.sum(|points, games| games - points)]
    }
}

/// An edge in the graph of results: two entrants, their points, and a sample that has games.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    pub(super) ends: [usize; 2],
    pub(super) scores: [f64; 2],
    pub(super) sample: &'a Sample,
}

impl Link<'_> {
    pub(super) fn games(&self) -> f64 {
        self.scores[0] + self.scores[1]
    }

    /// The variance that its score would have if its games were independent and decisive.
    pub(super) fn weight(&self, strengths: &[f64]) -> f64 {
        let [first, second] = shares(odds(self.lead(strengths)));
        self.games() * first * second
    }

    /// How far the first end's value is above the second's.
    pub(super) fn lead(&self, values: &[f64]) -> f64 {
        values[self.ends[0]] - values[self.ends[1]]
    }
}
