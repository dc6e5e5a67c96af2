//! Monte Carlo tree search by asking: UCT, with random playouts.
//!
//! The tree is open loop. A node stands for a line of moves and holds only its results: who moves
//! there, and which moves are legal, is taken from the answer each time that it is passed. So in a
//! game of chance each playout can have luck of its own.

use std::collections::BTreeMap;

use bot_arbiter_protocol::Info;

use super::AskingSearch;
use super::explorer::{Explorer, Position, Side, Stopped};
use crate::rng::SeededRng;

/// A line of this many moves counts as a draw. Each question repeats all the moves before it, so
/// a playout's cost grows with the square of its length.
pub(super) const MAX_LINE: usize = 1000;
/// The most memory that a node adds: its move, and a block of its parent's map.
const NODE_BYTES: usize = 1024;
/// The exploration constant of UCT, for a logarithm to base 2.
const EXPLORATION: f64 = 0.7;

/// The limits of the search.
pub(crate) struct AskingMcts {
    pub(crate) playouts: Option<u64>,
    pub(crate) tree_bytes: usize,
}

impl AskingSearch for AskingMcts {
    fn samples_luck(&self) -> bool {
        true
    }

    fn search(&self, rules: &mut Explorer<'_>, legal: Vec<String>, rng: &mut SeededRng) -> Info {
        let mut root = Node::default();
        let mut simulator =
            Simulator { rules, rng, line: Vec::new(), room: self.tree_bytes / NODE_BYTES };
        // An only move, or one that wins at once, gets a single playout, for its score.
        let (legal, playouts) = match simulator.winning_move(&legal) {
            Some(winning) => (vec![winning], 1),
            None if legal.len() == 1 => (legal, 1),
            None => (legal, self.playouts.unwrap_or(u64::MAX)),
        };
        while root.playouts < playouts {
            simulator.line.clear();
            if let Some(luck) = &mut simulator.rules.luck {
                *luck = simulator.rng.below(1 << 30) as u64;
            }
            if simulator.descend(&mut root, Side::Own, &legal).is_err() {
                break;
            }
        }

        let mut info = Info::default();
        let mut best = root.most_played(&legal);
        // From -1000 for a certain loss to 1000 for a certain win.
        info.score = best.map(|(_, node)| ((2000.0 * node.value(Side::Own)) as i32 - 1000).into());
        while let Some((text, node)) = best {
            info.pv.push(text.clone());
            best = node.most_played(node.children.keys());
        }
        (info.depth, info.nodes) = (Some(info.pv.len() as u32), Some(root.playouts));
        if info.pv.is_empty() {
            info.pv.push(legal[0].clone());
        }
        info
    }
}

#[derive(Default)]
struct Node {
    playouts: u64,
    /// The engine's own results in those playouts: 2 for a win and 1 for a draw.
    half_points: u64,
    children: BTreeMap<String, Node>,
}

impl Node {
    fn add(&mut self, winner: Option<Side>) {
        self.playouts += 1;
        self.half_points += winner.map_or(1, |side| if side == Side::Own { 2 } else { 0 });
    }

    /// The mean result for `side`, from 0 to 1.
    fn value(&self, side: Side) -> f64 {
        let own = self.half_points as f64 / (2 * self.playouts) as f64;
        if side == Side::Own { own } else { 1.0 - own }
    }

    /// The move of `legal` that gets the next playout: one that has had none, or else the best by UCT.
    fn select<'a>(&self, mover: Side, legal: &'a [String], rng: &mut SeededRng) -> &'a String {
        let untried: Vec<_> = legal.iter().filter(|&m| !self.children.contains_key(m)).collect();
        if !untried.is_empty() {
            return untried[rng.below(untried.len())];
        }
        // An integer logarithm is the same on every machine.
        let log = f64::from((self.playouts + 1).ilog2());
        let uct =
            |node: &Self| node.value(mover) + EXPLORATION * (log / node.playouts as f64).sqrt();
        let scored = legal.iter().map(|text| (text, uct(&self.children[text])));
        scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(&legal[0], |(text, _)| text)
    }

    /// The earliest of `moves` with the most playouts, and of those the best for the engine.
    fn most_played<'a>(
        &self,
        moves: impl IntoIterator<Item = &'a String>,
    ) -> Option<(&String, &Self)> {
        let children = moves.into_iter().filter_map(|text| self.children.get_key_value(text));
        children.min_by_key(|(_, node)| std::cmp::Reverse((node.playouts, node.half_points)))
    }
}

struct Simulator<'a, 'b> {
    rules: &'a mut Explorer<'b>,
    rng: &'a mut SeededRng,
    /// The moves of this simulation so far.
    line: Vec<String>,
    /// How many more nodes the tree may have.
    room: usize,
}

impl Simulator<'_, '_> {
    /// A move that wins at once. Looking costs little, and a few playouts could well miss it.
    fn winning_move(&mut self, legal: &[String]) -> Option<String> {
        let is_certain = self.rules.luck.is_none();
        let wins = |text: &&String| {
            let position = self.rules.after(std::slice::from_ref(*text));
            matches!(position, Ok(Position::Over(Some(Side::Own))))
        };
        legal.iter().filter(|_| is_certain).find(wins).cloned()
    }

    /// Walks down from `node` to a move that is not in the tree, adds it and plays out. Gives the
    /// winner, which each node on the way has counted. One that is stopped changes no node.
    fn descend(
        &mut self,
        node: &mut Node,
        mover: Side,
        legal: &[String],
    ) -> Result<Option<Side>, Stopped> {
        // An opponent who moves at once with the engine cannot pick its best reply.
        let is_blind = mover == Side::Opponent && self.rules.is_simultaneous;
        let text = if is_blind {
            &legal[self.rng.below(legal.len())]
        } else {
            node.select(mover, legal, self.rng)
        };
        let winner = match (node.children.get_mut(text), self.play(text)?) {
            (Some(child), Position::ToMove(mover, legal)) => self.descend(child, mover, &legal)?,
            (Some(child), Position::Over(winner)) => {
                child.add(winner);
                winner
            }
            (None, position) => {
                let winner = self.play_out(position)?;
                if self.room > 0 {
                    self.room -= 1;
                    node.children.entry(text.clone()).or_default().add(winner);
                }
                winner
            }
        };
        node.add(winner);
        Ok(winner)
    }

    /// Plays random moves to the end, and gives the winner.
    fn play_out(&mut self, mut position: Position) -> Result<Option<Side>, Stopped> {
        loop {
            match position {
                Position::Over(winner) => return Ok(winner),
                Position::ToMove(_, legal) => {
                    let text = &legal[self.rng.below(legal.len())];
                    position = self.play(text)?;
                }
            }
        }
    }

    fn play(&mut self, text: &str) -> Result<Position, Stopped> {
        self.line.push(text.into());
        Ok(match self.rules.after(&self.line)? {
            Position::ToMove(..) if self.line.len() >= MAX_LINE => Position::Over(None),
            position => position,
        })
    }
}
