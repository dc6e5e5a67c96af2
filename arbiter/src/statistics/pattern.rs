//! The order in which to eliminate a graph's nodes, and the edges that this adds.
//!
//! Taking a node of the least degree each time adds none to a gauntlet or a knockout. It adds a few
//! dozen a node to a Swiss of any size, since entrants meet their neighbours in one drawn order.

use fixedbitset::FixedBitSet;

/// Nodes are numbered here by their *turn* in the order of elimination.
pub(super) struct Pattern {
    /// Each of the graph's own nodes' turn.
    pub(super) turns: Vec<usize>,
    /// For each turn, the later ones that are by then its neighbours, in order.
    pub(super) later: Vec<Vec<u32>>,
}

impl Pattern {
    pub(super) fn new(nodes: usize, edges: impl Iterator<Item = [usize; 2]>) -> Self {
        let mut neighbours = vec![FixedBitSet::with_capacity(nodes); nodes];
        for [a, b] in edges {
            neighbours[a].insert(b);
            neighbours[b].insert(a);
        }
        let mut degrees: Vec<usize> = neighbours.iter().map(|it| it.count_ones(..)).collect();
        let (mut waiting, mut order) = (Vec::from_iter(0..nodes), Vec::with_capacity(nodes));
        while let Some(least) = (0..waiting.len()).min_by_key(|&at| degrees[waiting[at]]) {
            let node = waiting.remove(least);
            let own = std::mem::take(&mut neighbours[node]);
            for other in own.ones() {
                neighbours[other].union_with(&own);
                neighbours[other].remove(other);
                neighbours[other].remove(node);
                degrees[other] = neighbours[other].count_ones(..);
            }
            order.push((node, own));
        }
        let mut turns = vec![0; nodes];
        order.iter().enumerate().for_each(|(turn, (node, _))| turns[*node] = turn);
        let later = |(_, own): &(usize, FixedBitSet)| {
            let mut later: Vec<u32> = own.ones().map(|other| turns[other] as u32).collect();
            later.sort_unstable();
            later
        };
        Self { later: order.iter().map(later).collect(), turns }
    }

    /// Where the edge between two of the graph's own nodes is kept: a turn, and a place in its `later`.
    pub(super) fn place_of(&self, ends: [usize; 2]) -> (usize, usize) {
        let [a, b] = ends.map(|node| self.turns[node]);
        (a.min(b), self.later[a.min(b)].partition_point(|&other| (other as usize) < a.max(b)))
    }

    /// Takes the neighbour at `place` among those of `turn`, and its own `row` of values, and visits
    /// its edge to each neighbour after it, together with the next of `with`.
    pub(super) fn for_each_shared<T, W>(
        &self,
        (turn, place): (usize, usize),
        row: &mut [T],
        with: impl Iterator<Item = W>,
        mut visit: impl FnMut(&mut T, W),
    ) {
        let (neighbour, after) = (self.later[turn][place], &self.later[turn][place + 1..]);
        let all = &self.later[neighbour as usize];
        if all.len() == after.len() {
            // So it is throughout a round robin, and this loop is many times as quick.
            return row.iter_mut().zip(with).for_each(|(value, with)| visit(value, with));
        }
        let mut edges = all.iter().zip(row);
        for (wanted, with) in after.iter().zip(with) {
            if let Some((_, value)) = edges.find(|(other, _)| *other == wanted) {
                visit(value, with);
            }
        }
    }
}
