//! The tree as a whole: its root, its best line and its memory.

use std::mem;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::node::{Children, Node, Proof, Stats};

/// The most moves of the best line that are reported.
const MAX_LINE: usize = 16;

pub(super) struct Tree<M> {
    pub(super) root: Node<M>,
    /// Branches that the game has left behind. Freeing a large one at once could take longer than
    /// a move, so the search [sweeps](Self::sweep) them up as it goes.
    garbage: Mutex<Vec<Children<M>>>,
    /// The memory of the nodes, garbage included.
    bytes: AtomicUsize,
    max_bytes: usize,
}

impl<M: Copy + Eq> Tree<M> {
    pub(super) fn new(max_bytes: usize) -> Self {
        let root = Node::new(Stats::default(), 0);
        Self { root, garbage: Mutex::default(), bytes: 0.into(), max_bytes }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Whether the tree may grow. The leaves of a full one go on being played out.
    pub(super) fn has_room(&self) -> bool {
        self.bytes() < self.max_bytes
    }

    /// Gives `node` its children, unless another thread just has.
    pub(super) fn attach(&self, node: &Node<M>, children: Children<M>) {
        let bytes = size_of_val(&*children);
        if node.children.set(children).is_ok() {
            self.bytes.fetch_add(bytes, Relaxed);
        }
    }

    /// Frees the children of one node of the garbage. A simulation adds no more than that.
    pub(super) fn sweep(&self) {
        // If another thread is sweeping, this one need not wait.
        let Ok(mut garbage) = self.garbage.try_lock() else { return };
        let Some(mut children) = garbage.pop() else { return };
        garbage.extend(children.iter_mut().filter_map(|(_, node)| node.children.take()));
        self.bytes.fetch_sub(size_of_val(&*children), Relaxed);
    }

    /// Makes the position after `played` the root, with all that is known of it.
    pub(super) fn advance(&mut self, played: M) {
        let mut old = mem::replace(&mut self.root, Node::new(Stats::default(), 0));
        let Some(mut children) = old.children.take() else { return };
        if let Some((_, node)) = children.iter_mut().find(|(legal, _)| *legal == played) {
            mem::swap(&mut self.root, node);
        }
        self.garbage.get_mut().expect("no thread has panicked").push(children);
    }

    /// Whether more search could not change the move.
    pub(super) fn is_settled(&self) -> bool {
        self.root.proof().is_some()
            || self.root.playouts() >= Stats::MAX_COUNT
            || self.root.children.get().is_some_and(|children| children.len() == 1)
    }

    /// The principal variation. It has a move once the root has children.
    pub(super) fn best_line(&self) -> Vec<(M, &Node<M>)> {
        let searched = |(_, node): &(M, &Node<M>)| node.playouts() > 0 || node.proof().is_some();
        let first = best_child(&self.root);
        let line = std::iter::successors(first, |(_, node)| best_child(node).filter(searched));
        line.take(MAX_LINE).collect()
    }
}

/// The child to play: a proven win, or else the most searched that is not a proven loss. Of losses,
/// the one that took longest to prove gives the opponent most room to go wrong.
fn best_child<M: Copy>(parent: &Node<M>) -> Option<(M, &Node<M>)> {
    let rank = |node: &Node<M>| {
        // The bits of numbers that are not negative are in the numbers' order.
        (node.proof().unwrap_or(Proof::Draw), node.playouts(), node.value().to_bits())
    };
    let children = parent.children.get()?.iter().map(|(legal, node)| (*legal, node));
    children.max_by_key(|(_, node)| rank(node))
}
