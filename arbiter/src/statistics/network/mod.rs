//! Solves linear systems in a weighted graph's Laplacian, which is the ratings' information matrix.

mod columns;
mod dense;
mod sparse;

pub(super) use self::columns::Columns;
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
    pub(super) fn new(nodes: usize, edges: impl ExactSizeIterator<Item = Edge>) -> Self {
        match edges.len() * ENTRIES_PER_EDGE < nodes * nodes {
            true => Self::Sparse(Sparse::new(nodes, edges)),
            false => Self::Dense(Dense::new(nodes, edges)),
        }
    }

    /// The potentials, averaging 0, that these currents cause. The currents must add up to 0.
    pub(super) fn solve(&self, currents: Vec<f64>) -> Vec<f64> {
        self.solve_each(Columns { width: 1, values: currents }).values
    }

    /// The same for each column of `currents`.
    pub(super) fn solve_each(&self, currents: Columns) -> Columns {
        let mut potentials = match self {
            Self::Dense(dense) => dense.solve(currents),
            Self::Sparse(sparse) => sparse.solve(currents),
        };
        let share = 1.0 / potentials.rows().len() as f64;
        potentials.remove_sums(|_| share);
        potentials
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
            // The middle column has no current, and so is solved from the start.
            let mut currents = Columns::zeros(nodes, 3);
            currents.row_mut(0).copy_from_slice(&[1.0, 0.0, 5.0]);
            currents.row_mut(nodes - 1).copy_from_slice(&[-1.0, 0.0, -5.0]);
            let [dense, sparse] = [
                Network::Dense(Dense::new(nodes, edges.iter().copied())),
                Network::Sparse(Sparse::new(nodes, edges.iter().copied())),
            ]
            .map(|network| network.solve_each(currents.clone()).values);
            assert!(dense[0] > 0.0);
            assert!(dense.iter().zip(&sparse).all(|(a, b)| (a - b).abs() < 1e-6 * dense[0]));
        }
    }
}
