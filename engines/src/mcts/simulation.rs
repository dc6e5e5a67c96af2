//! One thread's simulations: selection, expansion, playout and backpropagation.

use bot_arbiter_games::{Game, History, Seat, Status};

use super::node::{Children, Node, Proof, Stats};
use super::tree::Tree;
use crate::playout::{AmafTable, Candidate, Playout};
use crate::rng::SeededRng;

/// The tree's greatest depth, which bounds the stack that it takes to drop it.
const MAX_DEPTH: usize = 200;

/// The playouts after which threads update the RAVE statistics of a node's children in only one
/// simulation of eight. RAVE adds little by then, and shared writes are slow.
const CONTENDED_PLAYOUTS: u32 = 2000;

/// By seat, the results of each subset of one simulation's playouts.
type Results = [[Stats; 16]; 2];

/// A move on the way down.
struct Step<'a, M> {
    parent: &'a Node<M>,
    mover: Seat,
    child: &'a Node<M>,
}

pub(super) struct Simulator<'a, G: Game> {
    tree: &'a Tree<G::Move>,
    history: &'a History<G>,
    rng: SeededRng,
    path: Vec<Step<'a, G::Move>>,
    /// The key of each position of the game and then of the path.
    keys: Vec<u64>,
    /// This thread's count of simulations, if other threads share the tree.
    shared: Option<u32>,
}

impl<'a, G: Playout> Simulator<'a, G> {
    pub(super) fn new(tree: &'a Tree<G::Move>, history: &'a History<G>, rng: SeededRng) -> Self {
        Self { tree, history, rng, path: Vec::new(), keys: history.keys().to_vec(), shared: None }
    }

    /// This simulator, as one of `threads` that share the tree.
    pub(super) fn with_threads(self, threads: u16) -> Self {
        Self { shared: (threads > 1).then_some(0), ..self }
    }

    /// Gives the root its children, so that there is a move however little time or memory there is.
    pub(super) fn expand_root(&mut self) {
        if self.tree.root.children.get().is_none() {
            self.expand(&self.tree.root, self.history.game(), self.root_mover());
        }
    }

    pub(super) fn simulate(&mut self) {
        self.tree.sweep();
        let mut game = self.history.game().clone();
        let mut amaf = AmafTable::new();
        let results = match self.descend(&mut game) {
            Leaf::Open(mover) => tabulate::<G>(mover, |playout| {
                amaf.record(playout);
                game.play_out(mover, &mut self.rng, &mut amaf)
            }),
            Leaf::Proved(seat, proof) => {
                self.propagate_proof();
                tabulate::<G>(seat, |_| proof.result())
            }
        };
        self.backpropagate(&results, &mut amaf);
        self.shared = self.shared.map(|count| count.wrapping_add(1));
    }

    fn root_mover(&self) -> Seat {
        match self.history.status() {
            Status::ToMove(mover) => mover,
            Status::Over(_) => unreachable!("only a game that goes on is searched"),
        }
    }

    /// Plays the moves with the best UCT scores in `game` down to a leaf, and expands it if due.
    fn descend(&mut self, game: &mut G) -> Leaf {
        self.path.clear();
        self.keys.truncate(self.history.keys().len());
        let (mut parent, mut mover) = (&self.tree.root, self.root_mover());
        let mut playouts = parent.begin(G::PLAYOUTS as u32);
        while let Some(children) = parent.children.get() {
            let (legal, child) = select_child::<G>(children, playouts);
            playouts = child.begin(G::PLAYOUTS as u32);
            self.path.push(Step { parent, mover, child });
            if let Some(proof) = child.proof() {
                return Leaf::Proved(mover, proof);
            }
            game.play(*legal);
            self.keys.push(game.key());
            (parent, mover) = match self.next_mover(game, mover) {
                Ok(next) => (child, next),
                Err(proof) => {
                    child.prove(proof);
                    return Leaf::Proved(mover, proof);
                }
            };
            let is_due = playouts >= G::EXPAND_AFTER && child.children.get().is_none();
            if is_due && self.path.len() < MAX_DEPTH && self.tree.has_room() {
                self.expand(child, game, mover);
            }
        }
        Leaf::Open(mover)
    }

    /// Who is to move, or how the game has ended for `moved`.
    fn next_mover(&self, game: &G, moved: Seat) -> Result<Seat, Proof> {
        let recent = self.keys.iter().rev().take(game.reversible_plies() + 1);
        let occurrences = recent.filter(|&&key| key == game.key()).count();
        match game.status() {
            Status::ToMove(_) if game.draw(occurrences).is_some() => Err(Proof::Draw),
            Status::ToMove(mover) => Ok(mover),
            Status::Over(outcome) => Err(match outcome.winner {
                None => Proof::Draw,
                Some(winner) if winner == moved => Proof::Win,
                Some(_) => Proof::Loss,
            }),
        }
    }

    fn expand(&mut self, node: &Node<G::Move>, game: &G, mover: Seat) {
        let mut candidates = game.candidates(mover);
        // A move that wins at once leaves nothing else to think about.
        let wins = |candidate: &&Candidate<G::Move>| {
            candidate.prior >= 1.0 && {
                let mut next = game.clone();
                next.play(candidate.legal);
                matches!(next.status(), Status::Over(outcome) if outcome.winner == Some(mover))
            }
        };
        if let Some(winning) = candidates.iter().find(wins) {
            candidates = vec![Candidate { legal: winning.legal, prior: 1.0 }];
        }
        // The seed decides between equal moves.
        self.rng.shuffle(&mut candidates);
        let child = |Candidate { legal, prior }| {
            let slot = G::slot(mover, legal).unwrap_or(0);
            (legal, Node::new(Stats::of(G::PRIOR_WEIGHT, prior), slot as u16))
        };
        self.tree.attach(node, candidates.into_iter().map(child).collect());
    }

    /// Passes a proof up the path: a node is proven once one move wins, or all are proven.
    fn propagate_proof(&self) {
        for (depth, step) in self.path.iter().enumerate().rev() {
            let mut siblings = step.parent.children.get().into_iter().flatten();
            let best = match step.child.proof() {
                Some(Proof::Win) => Some(Proof::Win),
                _ => {
                    siblings.try_fold(Proof::Loss, |best, (_, node)| Some(best.max(node.proof()?)))
                }
            };
            let Some(best) = best else { return };
            // Turns need not alternate.
            let moved_twice = depth > 0 && self.path[depth - 1].mover == step.mover;
            step.parent.prove(if moved_twice { best } else { best.reversed() });
        }
    }

    /// Adds the results to the path's nodes, and by RAVE to each sibling that was played later.
    fn backpropagate(&self, results: &Results, amaf: &mut AmafTable) {
        let all = (1 << G::PLAYOUTS) - 1;
        amaf.record(all);
        for &Step { parent, mover, child } in self.path.iter().rev() {
            child.finish(results[mover][usize::from(all)]);
            if child.slot != 0 {
                amaf.mark(mover, child.slot.into());
            }
            if self.shared.is_some_and(|count| count % 8 != 0)
                && parent.playouts() > CONTENDED_PLAYOUTS
            {
                continue;
            }
            for (_, node) in parent.children.get().into_iter().flatten() {
                let playouts = amaf.playouts_with(mover, node.slot.into());
                if node.slot != 0 {
                    node.add_rave(results[mover][usize::from(playouts)]);
                }
            }
        }
    }
}

/// Where a walk down the tree ends.
enum Leaf {
    /// The game goes on, and this seat moves.
    Open(Seat),
    /// The result for this seat is certain.
    Proved(Seat, Proof),
}

fn select_child<G: Playout>(
    children: &Children<G::Move>,
    playouts: u32,
) -> &(G::Move, Node<G::Move>) {
    // An integer logarithm is the same on every machine.
    let exploration = G::EXPLORATION * ((playouts + 2).ilog2() as f32).sqrt();
    let (mut best, mut highest) = (&children[0], f32::MIN);
    for child in children {
        let uct = child.1.uct(exploration);
        if uct > highest {
            (best, highest) = (child, uct);
        }
    }
    best
}

/// Asks for the result for `seat` of each playout, named by its bit, and sums every subset.
fn tabulate<G: Playout>(seat: Seat, mut result_of: impl FnMut(u8) -> f32) -> Results {
    let mut results = Results::default();
    for playout in (0..G::PLAYOUTS).map(|index| 1 << index) {
        let result = result_of(playout as u8);
        for (seat, result) in [(seat, result), (seat.other(), 1.0 - result)] {
            for earlier in 0..playout {
                results[seat][playout | earlier] =
                    results[seat][earlier].plus(Stats::of(1, result));
            }
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::hex::Hex;

    use super::*;

    #[test]
    fn a_proof_changes_sides_only_where_the_turn_does() {
        let history = History::<Hex>::start(&Default::default(), 1).unwrap();
        for (second_mover, expected) in [(Seat::First, Proof::Win), (Seat::Second, Proof::Loss)] {
            let tree = Tree::new(0);
            let mut simulator = Simulator::new(&tree, &history, SeededRng::new(1));
            let mut parent = &tree.root;
            for mover in [Seat::First, second_mover] {
                simulator.expand(parent, history.game(), mover);
                let child = &parent.children.get().unwrap()[0].1;
                simulator.path.push(Step { parent, mover, child });
                parent = child;
            }
            parent.prove(Proof::Win);
            simulator.propagate_proof();
            assert_eq!(simulator.path[0].child.proof(), Some(expected));
            // One lost move among many decides nothing.
            assert_eq!(tree.root.proof().is_some(), expected == Proof::Win);
        }
    }
}
