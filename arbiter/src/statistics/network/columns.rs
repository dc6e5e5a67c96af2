//! Several vectors over a graph's nodes, side by side, so that one pass over its edges serves all.

/// A matrix with a row for each node.
#[derive(Clone)]
pub(in crate::statistics) struct Columns {
    pub(super) width: usize,
    /// The rows, one after another.
    pub(super) values: Vec<f64>,
}

impl Columns {
    pub(in crate::statistics) fn zeros(nodes: usize, width: usize) -> Self {
        Self { width, values: vec![0.0; nodes * width] }
    }

    pub(in crate::statistics) fn row(&self, node: usize) -> &[f64] {
        &self.values[node * self.width..][..self.width]
    }

    pub(in crate::statistics) fn row_mut(&mut self, node: usize) -> &mut [f64] {
        &mut self.values[node * self.width..][..self.width]
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> {
        self.values.chunks_exact(self.width)
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.values.chunks_exact_mut(self.width)
    }

    /// Makes each column add up to 0, by taking from each node its `share` of the sum.
    pub(in crate::statistics) fn remove_sums(&mut self, share: impl Fn(usize) -> f64) {
        let mut sums = vec![0.0; self.width];
        self.rows().for_each(|row| add_scaled(&mut sums, 1.0, row));
        self.rows_mut().enumerate().for_each(|(node, row)| add_scaled(row, -share(node), &sums));
    }

    /// The currents that these potentials drive through `edges`: the Laplacian times each column.
    pub(in crate::statistics) fn currents(&self, edges: impl Iterator<Item = super::Edge>) -> Self {
        let mut currents = Self::zeros(self.rows().len(), self.width);
        for ([a, b], weight) in edges {
            for (own, other) in [(a, b), (b, a)] {
                let potentials = self.row(own).iter().zip(self.row(other));
                for (current, (own, other)) in currents.row_mut(own).iter_mut().zip(potentials) {
                    *current += weight * (own - other);
                }
            }
        }
        currents
    }

    /// The dot product of each column with the same column of `other`.
    pub(in crate::statistics) fn dot(&self, other: &Self) -> Vec<f64> {
        let mut sums = vec![0.0; self.width];
        for (own, other) in self.rows().zip(other.rows()) {
            sums.iter_mut().zip(own.iter().zip(other)).for_each(|(sum, (a, b))| *sum += a * b);
        }
        sums
    }
}

pub(super) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}
