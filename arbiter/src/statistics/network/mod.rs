//! Solves linear systems in a weighted graph's Laplacian, which is the ratings' information matrix.

mod dense;
pub(super) mod lanes;
mod sparse;

use self::dense::Dense;
use self::sparse::Sparse;

/// A graph is sparse if it has under one edge for this many entries of its matrix.
const ENTRIES_PER_EDGE: usize = 64;

/// The two nodes of an edge, and its weight.
pub(super) type Edge = ([usize; 2], f64);

/// A connected graph, seen as a network of conductances. Its memory is linear in its edges.
pub(super) enum Network {
    Dense(Dense),
    Sparse(Sparse),
}

impl Network {
    pub(super) fn new(nodes: usize, edges: impl ExactSizeIterator<Item = Edge> + Clone) -> Self {
        match edges.len() * ENTRIES_PER_EDGE < nodes * nodes {
            true => Self::Sparse(Sparse::new(nodes, edges)),
            false => Self::Dense(Dense::new(nodes, edges)),
        }
    }

    /// The potentials, averaging 0, that these currents cause. The currents must add up to 0.
    pub(super) fn solve(&self, mut currents: Vec<f64>) -> Vec<f64> {
        self.solve_each::<1>(currents.as_chunks_mut().0);
        currents
    }

    /// The same, in place, for each of `N` lanes of currents.
    pub(super) fn solve_each<const N: usize>(&self, values: &mut [[f64; N]]) {
        match self {
            Self::Dense(dense) => dense.solve(values),
            Self::Sparse(sparse) => sparse.solve(values),
        }
        let share = 1.0 / values.len() as f64;
        lanes::remove_sums(values, |_| share);
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    #[test]
    fn both_methods_give_the_same_potentials_however_unequal_the_weights() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        for (nodes, more_edges, powers_of_ten) in [(2, 0, 1), (60, 0, 1), (60, 200, 1), (60, 30, 6)]
        {
            let edge = |node: usize| {
                let other = if node < nodes { 1 } else { rng.random_range(1..nodes) };
                let weight = 10_f64.powf(rng.random_range(0.0..powers_of_ten.into()));
                ([node % nodes, (node + nodes - other) % nodes], weight)
            };
            let edges: Vec<Edge> = (1..nodes + more_edges).map(edge).collect();
            // The middle lane has no current, and so is solved from the start.
            let mut currents = vec![[0.0; 3]; nodes];
            (currents[0], currents[nodes - 1]) = ([1.0, 0.0, 5.0], [-1.0, 0.0, -5.0]);
            let [dense, sparse] = [
                Network::Dense(Dense::new(nodes, edges.iter().copied())),
                Network::Sparse(Sparse::new(nodes, edges.iter().copied())),
            ]
            .map(|network| {
                let mut values = currents.clone();
                network.solve_each(&mut values);
                values.concat()
            });
            assert!(dense[0] > 0.0);
            assert!(dense.iter().zip(&sparse).all(|(a, b)| (a - b).abs() < 1e-6 * dense[0]));
        }
    }
}
