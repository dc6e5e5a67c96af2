//! One thread's work: down the tree, out to a result, and back up.

use bot_arbiter_games::{Game, History, Seat, Status};

use super::node::{Children, Node, Proof, Tally};
use super::tree::Tree;
use crate::playout::{Candidate, Playout, Trace};
use crate::rng::Dice;

/// The tree grows no deeper, which bounds the stack that it takes to drop it.
const MAX_DEPTH: usize = 200;

/// Threads that all write to the same nodes spend their time passing those between cores. So once
/// a position has had this many playouts, and RAVE has little to add, they credit one in eight.
const CROWDED_PLAYOUTS: u32 = 2000;

/// By seat, the results of each subset of one simulation's playouts.
type Results = [[Tally; 16]; 2];

/// A move on the way down.
struct Step<'a, M> {
    parent: &'a Node<M>,
    mover: Seat,
    child: &'a Node<M>,
}

pub(super) struct Simulator<'a, G: Game> {
    tree: &'a Tree<G::Move>,
    history: &'a History<G>,
    dice: Dice,
    path: Vec<Step<'a, G::Move>>,
    /// The key of each position of the game and then of the path.
    keys: Vec<u64>,
    /// How many simulations it has made, if other threads share the tree.
    shared: Option<u32>,
}

impl<'a, G: Playout> Simulator<'a, G> {
    pub(super) fn new(tree: &'a Tree<G::Move>, history: &'a History<G>, dice: Dice) -> Self {
        Self { tree, history, dice, path: Vec::new(), keys: history.keys().to_vec(), shared: None }
    }

    /// The same simulator, as one of a team of `threads`.
    pub(super) fn among(self, threads: u16) -> Self {
        Self { shared: (threads > 1).then_some(0), ..self }
    }

    /// Gives the root its children, so that there is a move however little time or memory there is.
    pub(super) fn open_root(&mut self) {
        if self.tree.root.children.get().is_none() {
            self.expand(&self.tree.root, self.history.game(), self.root_mover());
        }
    }

    pub(super) fn simulate(&mut self) {
        self.tree.sweep();
        let mut game = self.history.game().clone();
        let mut trace = Trace::new();
        let results = match self.descend(&mut game) {
            Leaf::Open(mover) => tabulate::<G>(mover, |playout| {
                trace.record(playout);
                game.play_out(mover, &mut self.dice, &mut trace)
            }),
            Leaf::Proved(seat, proof) => {
                self.pass_proof_up();
                tabulate::<G>(seat, |_| proof.result())
            }
        };
        self.credit(&results, &mut trace);
        self.shared = self.shared.map(|count| count.wrapping_add(1));
    }

    fn root_mover(&self) -> Seat {
        match self.history.status() {
            Status::ToMove(mover) => mover,
            Status::Over(_) => unreachable!("only a game that goes on is searched"),
        }
    }

    /// Plays the most urgent moves in `game` until the tree ends, and lets it grow there.
    fn descend(&mut self, game: &mut G) -> Leaf {
        self.path.clear();
        self.keys.truncate(self.history.keys().len());
        let (mut parent, mut mover) = (&self.tree.root, self.root_mover());
        let mut playouts = parent.begin(G::PLAYOUTS as u32);
        while let Some(children) = parent.children.get() {
            let (legal, child) = most_urgent::<G>(children, playouts);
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
            let is_ripe = playouts >= G::EXPAND_AFTER && child.children.get().is_none();
            if is_ripe && self.path.len() < MAX_DEPTH && self.tree.has_room() {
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
        self.dice.shuffle(&mut candidates);
        let child = |Candidate { legal, prior }| {
            let slot = G::slot(mover, legal).unwrap_or(0);
            (legal, Node::new(Tally::of(G::PRIOR_WEIGHT, prior), slot as u16))
        };
        self.tree.attach(node, candidates.into_iter().map(child).collect());
    }

    /// A position is decided once one move from it wins, or every move is decided.
    fn pass_proof_up(&self) {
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

    /// Credits the moves of the path, and every other move that their players made later on.
    fn credit(&self, results: &Results, trace: &mut Trace) {
        let all = (1 << G::PLAYOUTS) - 1;
        trace.record(all);
        for &Step { parent, mover, child } in self.path.iter().rev() {
            child.finish(results[mover][usize::from(all)]);
            if child.slot != 0 {
                trace.mark(mover, child.slot.into());
            }
            if self.shared.is_some_and(|count| count % 8 != 0)
                && parent.playouts() > CROWDED_PLAYOUTS
            {
                continue;
            }
            for (_, node) in parent.children.get().into_iter().flatten() {
                let playouts = trace.playouts_with(mover, node.slot.into());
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

fn most_urgent<G: Playout>(
    children: &Children<G::Move>,
    playouts: u32,
) -> &(G::Move, Node<G::Move>) {
    // A whole logarithm is the same on every machine.
    let exploration = G::EXPLORATION * ((playouts + 2).ilog2() as f32).sqrt();
    let (mut best, mut highest) = (&children[0], f32::MIN);
    for child in children {
        let urgency = child.1.urgency(exploration);
        if urgency > highest {
            (best, highest) = (child, urgency);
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
                    results[seat][earlier].plus(Tally::of(1, result));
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
            let mut simulator = Simulator::new(&tree, &history, Dice::new(1));
            let mut parent = &tree.root;
            for mover in [Seat::First, second_mover] {
                simulator.expand(parent, history.game(), mover);
                let child = &parent.children.get().unwrap()[0].1;
                simulator.path.push(Step { parent, mover, child });
                parent = child;
            }
            parent.prove(Proof::Win);
            simulator.pass_proof_up();
            assert_eq!(simulator.path[0].child.proof(), Some(expected));
            // One lost move among many decides nothing.
            assert_eq!(tree.root.proof().is_some(), expected == Proof::Win);
        }
    }
}
