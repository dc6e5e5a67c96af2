//! `builtin:mcts`: Monte Carlo tree search.
//!
//! Each [`simulation`] walks down a [`tree`] by the most promising [`node`] at each level, scores
//! the leaf by a [`playout`](crate::playout), and backpropagates the result. Threads share the
//! tree, and what lies below the moves that are played is kept for the next turn.

mod node;
mod simulation;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use bot_arbiter_games::{Game, History};
use bot_arbiter_protocol::{Info, Reporter, Start};
use clap::value_parser;

use self::simulation::Simulator;
use self::tree::Tree;
use crate::asking::{AskingMcts, AskingSearch};
use crate::budget::Budget;
use crate::evaluation::Evaluate;
use crate::playout::Playout;
use crate::rng::SeededRng;
use crate::searcher::{Algorithm, Searcher, refuse_options, tighter};

/// The arguments of `builtin:mcts`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Mcts {
    /// Stop after this many playouts a move; with one thread, the seed then decides every move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// How many threads search together
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// The most memory for the tree; it never takes over a third of the engine's limit
    #[arg(long, value_name = "MB", default_value_t = 128)]
    #[arg(value_parser = value_parser!(u64).range(1..=65_536))]
    memory: u64,
}

impl Mcts {
    pub(crate) const VERSION: &str = "1";

    /// The size of the tree for an engine whose memory limit is `limit_mb`.
    fn tree_bytes(&self, limit_mb: Option<u64>) -> usize {
        let allowed = limit_mb.map_or(u64::MAX, |mb| mb.saturating_mul(1 << 20) / 3);
        allowed.min(self.memory << 20).try_into().unwrap_or(usize::MAX)
    }
}

impl Algorithm for Mcts {
    const NAME: &'static str = "mcts";

    fn for_game(&self, start: &Start) -> Result<Self, String> {
        let (limits, nodes) = (&start.limits, tighter(self.nodes, start.limits.nodes));
        if limits.depth.is_some() && nodes.or(limits.move_ms).or(limits.clock_ms).is_none() {
            return Err("its search has no depth. Give it nodes or a time too".into());
        }
        refuse_options(start).map(|()| Self { nodes, ..*self })
    }

    fn is_bounded(&self) -> bool {
        self.nodes.is_some()
    }

    fn searcher<G: Evaluate + Playout>(&self, start: &Start) -> Box<dyn Searcher<G>> {
        Box::new(Search::new(self, start.seed, start.limits.memory_mb))
    }

    fn asking_search(&self, start: &Start) -> Box<dyn AskingSearch> {
        let tree_bytes = self.tree_bytes(start.limits.memory_mb);
        Box::new(AskingMcts { playouts: self.nodes, tree_bytes })
    }
}

/// The search during one game.
struct Search<G: Game> {
    tree: Tree<G::Move>,
    rng: SeededRng,
    threads: u16,
    max_playouts: u64,
}

impl<G: Playout> Search<G> {
    fn new(arguments: &Mcts, seed: u64, limit_mb: Option<u64>) -> Self {
        Self {
            tree: Tree::new(arguments.tree_bytes(limit_mb)),
            rng: SeededRng::new(seed),
            threads: arguments.threads,
            max_playouts: arguments.nodes.unwrap_or(u64::MAX),
        }
    }

    /// The best move, and the `info` to report.
    fn run(&mut self, history: &History<G>, budget: Budget) -> (G::Move, Info) {
        let mut first = Simulator::new(&self.tree, history, self.rng.split());
        first.expand_root();

        let playouts = AtomicU64::new(0);
        let work = |simulator: Simulator<'_, G>| {
            let mut simulator = simulator.with_threads(self.threads);
            while playouts.load(Relaxed) < self.max_playouts
                && !self.tree.is_settled()
                && !budget.is_spent()
            {
                playouts.fetch_add(G::PLAYOUTS as u64, Relaxed);
                simulator.simulate();
            }
        };
        thread::scope(|scope| {
            for _ in (1..self.threads).take_while(|_| !budget.is_spent()) {
                let simulator = Simulator::new(&self.tree, history, self.rng.split());
                // If the system has no more threads to give, the others do the work.
                let _ = thread::Builder::new().spawn_scoped(scope, || work(simulator));
            }
            work(first);
        });

        let line = self.tree.best_line();
        let mut info = Info::default();
        info.depth = Some(line.len() as u32);
        // From -1000 for a certain loss to 1000 for a certain win.
        info.score = Some(((2000.0 * line[0].1.value()) as i32 - 1000).into());
        info.nodes = Some(playouts.into_inner());
        info.pv = line.iter().map(|&(legal, _)| G::spell(legal)).collect();
        (line[0].0, info)
    }
}

impl<G: Playout> Searcher<G> for Search<G> {
    fn advance(&mut self, played: G::Move) {
        self.tree.advance(played);
    }

    fn choose(&mut self, history: &History<G>, budget: Budget, to: &mut Reporter<'_>) -> G::Move {
        let (best, info) = self.run(history, budget);
        to.report(info);
        best
    }
}
