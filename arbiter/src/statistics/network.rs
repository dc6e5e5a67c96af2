//! Solves linear systems in a weighted graph's Laplacian, which is the ratings' information matrix.

/// A connected graph, seen as a network of conductances, with its nodes eliminated in order.
///
/// Elimination only adds and multiplies positive numbers, so no pivot is lost to cancellation,
/// however unequal the weights.
pub(super) struct Network {
    /// For each node, its weights to the later nodes.
    rows: Vec<Vec<f64>>,
    /// The sum of each row.
    pivots: Vec<f64>,
}

impl Network {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = ([usize; 2], f64)>) -> Self {
        let mut rows: Vec<Vec<f64>> = (0..nodes).rev().map(|later| vec![0.0; later]).collect();
        for ([a, b], weight) in edges {
            rows[a.min(b)][a.abs_diff(b) - 1] += weight;
        }
        // The last node is the ground, and is not eliminated.
        rows.pop();
        let mut pivots = Vec::with_capacity(rows.len());
        let mut rest = rows.as_mut_slice();
        while let Some((row, later)) = rest.split_first_mut() {
            let pivot: f64 = row.iter().sum();
            for (at, target) in later.iter_mut().enumerate().filter(|(at, _)| row[*at] > 0.0) {
                let share = row[at] / pivot;
                for (weight, added) in target.iter_mut().zip(&row[at + 1..]) {
                    *weight += share * added;
                }
            }
            pivots.push(pivot);
            rest = later;
        }
        Self { rows, pivots }
    }

    /// The potentials, averaging 0, that these currents cause. The currents must add up to 0.
    pub(super) fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (node, row) in self.rows.iter().enumerate() {
            values[node] /= self.pivots[node];
            let passed = values[node];
            for (value, weight) in values[node + 1..].iter_mut().zip(row) {
                *value += passed * weight;
            }
        }
        values[self.rows.len()] = 0.0;
        for (node, row) in self.rows.iter().enumerate().rev() {
            let pull: f64 = values[node + 1..].iter().zip(row).map(|(v, weight)| v * weight).sum();
            values[node] += pull / self.pivots[node];
        }
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value -= mean);
        values
    }
}
