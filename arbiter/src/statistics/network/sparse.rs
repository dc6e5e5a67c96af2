//! Conjugate gradients, for a large graph with few edges to a node. A step is linear in the edges.
//!
//! The Laplacian is scaled to `I - L - U`, where `L` and `U` are its two triangles. Symmetric
//! Gauss-Seidel preconditions it, in Eisenstat's form, which costs no more than a plain step.

use std::array;

use super::Edge;
use super::lanes::{add_product, add_scaled, dot, remove_sums};

/// The share of the currents that may be left unexplained, which is far below a tenth of an Elo.
const TOLERANCE: f64 = 1e-8;
/// Exact arithmetic would need at most one step for each node. A Swiss needs a few dozen in all.
const MAX_STEPS_PER_NODE: usize = 10;

pub(in crate::statistics) struct Sparse {
    /// The sum of each node's weights.
    degrees: Vec<f64>,
    /// For each node, its earlier neighbours and its later ones, with the scaled weights.
    lower: Vec<Vec<(usize, f64)>>,
    upper: Vec<Vec<(usize, f64)>>,
}

impl Sparse {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = Edge> + Clone) -> Self {
        let mut degrees = vec![0.0; nodes];
        for (ends, weight) in edges.clone() {
            ends.into_iter().for_each(|end| degrees[end] += weight);
        }
        let (mut lower, mut upper) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
        for ([a, b], weight) in edges {
            let scaled = weight / degrees[a].sqrt() / degrees[b].sqrt();
            lower[a.max(b)].push((a.min(b), scaled));
            upper[a.min(b)].push((a.max(b), scaled));
        }
        Self { degrees, lower, upper }
    }

    /// Turns currents into potentials that cause them.
    pub(super) fn solve<const N: usize>(&self, values: &mut [[f64; N]]) {
        let total: f64 = self.degrees.iter().sum();
        // Rounding leaves a sum that no potentials could explain.
        remove_sums(values, |node| self.degrees[node] / total);
        self.scale(values);
        substitute(values, self.lower.iter().enumerate());
        self.descend(values);
        substitute(values, self.upper.iter().enumerate().rev());
        self.scale(values);
    }

    fn scale<const N: usize>(&self, values: &mut [[f64; N]]) {
        for (value, degree) in values.iter_mut().zip(&self.degrees) {
            let root = degree.sqrt();
            *value = value.map(|it| it / root);
        }
    }

    /// Solves the preconditioned system, whose right-hand side is in `values`.
    fn descend<const N: usize>(&self, values: &mut [[f64; N]]) {
        let [mut residual, mut direction, mut image, mut spare] = [(); 4].map(|()| values.to_vec());
        values.fill([0.0; N]);
        let mut errors = dot(&residual, &residual);
        let goals = errors.map(|error| error * TOLERANCE * TOLERANCE);
        // A lane that has reached its goal is left as it is.
        let ratios = |errors: [f64; N], by: [f64; N]| -> [f64; N] {
            array::from_fn(|it| {
                if errors[it] > goals[it] && by[it] > 0.0 { errors[it] / by[it] } else { 0.0 }
            })
        };
        for _ in 0..MAX_STEPS_PER_NODE * values.len() {
            self.multiply(&direction, &mut image, &mut spare);
            let steps = ratios(errors, dot(&direction, &image));
            if steps == [0.0; N] {
                break;
            }
            let (back, last_errors) =
                (steps.map(|step| -step), std::mem::replace(&mut errors, [0.0; N]));
            for node in 0..values.len() {
                add_product(&mut values[node], &steps, &direction[node]);
                add_product(&mut residual[node], &back, &image[node]);
                add_product(&mut errors, &residual[node], &residual[node]);
            }
            let kept = ratios(errors, last_errors);
            for (direction, residual) in direction.iter_mut().zip(&residual) {
                let last = std::mem::replace(direction, *residual);
                add_product(direction, &kept, &last);
            }
        }
    }

    /// Sets `image` to the preconditioned matrix times `vector`.
    fn multiply<const N: usize>(
        &self,
        vector: &[[f64; N]],
        image: &mut [[f64; N]],
        spare: &mut [[f64; N]],
    ) {
        image.copy_from_slice(vector);
        substitute(image, self.upper.iter().enumerate().rev());
        for (node, neighbours) in self.lower.iter().enumerate() {
            let mut value = vector[node];
            add_scaled(&mut value, -1.0, &image[node]);
            neighbours
                .iter()
                .for_each(|&(other, weight)| add_scaled(&mut value, weight, &spare[other]));
            spare[node] = value;
            add_scaled(&mut image[node], 1.0, &value);
        }
    }
}

/// Solves `I - L` or `I - U` in place, given that triangle's `rows` in the order of substitution.
fn substitute<'a, const N: usize>(
    values: &mut [[f64; N]],
    rows: impl Iterator<Item = (usize, &'a Vec<(usize, f64)>)>,
) {
    for (node, neighbours) in rows {
        let mut value = values[node];
        neighbours
            .iter()
            .for_each(|&(other, weight)| add_scaled(&mut value, weight, &values[other]));
        values[node] = value;
    }
}
