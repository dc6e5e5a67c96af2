//! Gaussian elimination, for a graph that is small or has most of its edges.
//!
//! It only adds and multiplies positive numbers, so no pivot is lost to cancellation, however
//! unequal the weights.

use super::Edge;
use super::columns::{Columns, add_scaled};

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
                add_scaled(target, row[at] / pivot, &row[at + 1..]);
            }
            pivots.push(pivot);
            rest = later;
        }
        Self { rows, pivots }
    }

    /// Turns currents into potentials, with the ground at 0.
    pub(super) fn solve(&self, mut columns: Columns) -> Columns {
        let width = columns.width;
        let eliminated = || self.rows.iter().zip(&self.pivots).enumerate();
        for (node, (weights, pivot)) in eliminated() {
            let (own, later) = columns.values[node * width..].split_at_mut(width);
            own.iter_mut().for_each(|value| *value /= pivot);
            for (other, &weight) in later.chunks_exact_mut(width).zip(weights) {
                add_scaled(other, weight, own);
            }
        }
        columns.row_mut(self.rows.len()).fill(0.0);
        for (node, (weights, pivot)) in eliminated().rev() {
            let (own, later) = columns.values[node * width..].split_at_mut(width);
            for (other, weight) in later.chunks_exact(width).zip(weights) {
                add_scaled(own, weight / pivot, other);
            }
        }
        columns
    }
}
