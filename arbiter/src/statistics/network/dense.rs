//! Gaussian elimination, for a graph that is small or has most of its edges.
//!
//! It only adds and multiplies positive numbers, so no pivot is lost to cancellation, however
//! unequal the weights.

use super::Edge;
use super::lanes::add_scaled;

/// A graph with its nodes eliminated in order.
pub(in crate::statistics) struct Dense {
    /// For each node, its weights to the later nodes.
    rows: Vec<Vec<f64>>,
    /// The sum of each row.
    pivots: Vec<f64>,
}

impl Dense {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = Edge>) -> Self {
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

    /// Turns currents into potentials, with the ground at 0.
    pub(super) fn solve<const N: usize>(&self, values: &mut [[f64; N]]) {
        let eliminated = || self.rows.iter().zip(&self.pivots).enumerate();
        for (node, (weights, pivot)) in eliminated() {
            let passed = values[node].map(|value| value / pivot);
            values[node] = passed;
            for (later, &weight) in values[node + 1..].iter_mut().zip(weights) {
                add_scaled(later, weight, &passed);
            }
        }
        values[self.rows.len()] = [0.0; N];
        for (node, (weights, pivot)) in eliminated().rev() {
            let mut pull = [0.0; N];
            for (later, &weight) in values[node + 1..].iter().zip(weights) {
                add_scaled(&mut pull, weight, later);
            }
            add_scaled(&mut values[node], pivot.recip(), &pull);
        }
    }
}
