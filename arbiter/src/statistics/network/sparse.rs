//! Conjugate gradients, for a large graph with few edges to a node. A step is linear in the edges.

use super::Edge;
use super::columns::Columns;

/// The share of the currents that may be left unexplained. No rating moves by a tenth for that.
const TOLERANCE: f64 = 1e-9;
/// Exact arithmetic would need at most one step for each node. Well-mixed results need a few dozen.
const MAX_STEPS_PER_NODE: usize = 10;

pub(in crate::statistics) struct Sparse {
    edges: Vec<Edge>,
    /// The sum of each node's weights, which is the preconditioner.
    degrees: Vec<f64>,
}

impl Sparse {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = Edge>) -> Self {
        let (edges, mut degrees) = (Vec::from_iter(edges), vec![0.0; nodes]);
        for (ends, weight) in &edges {
            ends.iter().for_each(|&end| degrees[end] += weight);
        }
        Self { edges, degrees }
    }

    /// Potentials that cause these currents.
    pub(super) fn solve(&self, mut residual: Columns) -> Columns {
        let total: f64 = self.degrees.iter().sum();
        // Rounding leaves a sum that no potentials could explain.
        residual.remove_sums(|node| self.degrees[node] / total);
        let mut potentials = Columns::zeros(self.degrees.len(), residual.width);
        let mut direction = potentials.clone();
        let mut errors = self.squared_norms(&residual);
        let goals: Vec<f64> = errors.iter().map(|error| error * TOLERANCE * TOLERANCE).collect();
        // A column that has reached its goal is left as it is.
        let ratios = |errors: &[f64], divisors: &[f64]| -> Vec<f64> {
            let each = errors.iter().zip(divisors).zip(&goals);
            each.map(|((&it, &by), &goal)| if it > goal && by > 0.0 { it / by } else { 0.0 })
                .collect()
        };
        let mut last_errors = errors.clone();
        for _ in 0..MAX_STEPS_PER_NODE * self.degrees.len() {
            let kept = ratios(&errors, &last_errors);
            for ((row, left), degree) in
                direction.rows_mut().zip(residual.rows()).zip(&self.degrees)
            {
                let scale = degree.recip();
                for ((value, left), kept) in row.iter_mut().zip(left).zip(&kept) {
                    *value = scale * left + kept * *value;
                }
            }
            let currents = direction.currents(self.edges.iter().copied());
            let steps = ratios(&errors, &direction.dot(&currents));
            if steps.iter().all(|&step| step == 0.0) {
                break;
            }
            advance(&mut potentials, 1.0, &steps, &direction);
            advance(&mut residual, -1.0, &steps, &currents);
            last_errors = std::mem::replace(&mut errors, self.squared_norms(&residual));
        }
        potentials
    }

    /// The sum of each column's squares, each divided by its node's degree.
    fn squared_norms(&self, columns: &Columns) -> Vec<f64> {
        let mut sums = vec![0.0; columns.width];
        for (row, degree) in columns.rows().zip(&self.degrees) {
            let scale = degree.recip();
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += scale * value * value);
        }
        sums
    }
}

/// Moves each column of `target` by its own step along `direction`, or with a `sign` of -1 against it.
fn advance(target: &mut Columns, sign: f64, steps: &[f64], direction: &Columns) {
    for (row, along) in target.rows_mut().zip(direction.rows()) {
        for ((value, along), step) in row.iter_mut().zip(along).zip(steps) {
            *value += sign * step * along;
        }
    }
}
