//! `builtin:alphabeta`: its arguments, and the threads that search for it.
//!
//! Every thread searches the same position by itself. They help each other only through the
//! transposition table, in which each finds what the others have finished (lazy SMP).

mod deepening;
mod move_hash;
mod node;
mod order;
mod parameters;
mod score;
mod search;
mod table;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{panic, thread};

use bot_arbiter_games::{History, Status};
use bot_arbiter_protocol::{Info, Reporter, Start};
use clap::value_parser;

use self::deepening::{Best, Root};
use self::order::MoveOrder;
use self::parameters::Parameters;
use self::search::{Search, Shared};
use self::table::Table;
use crate::asking::{AskingAlphaBeta, AskingSearch};
use crate::budget::Budget;
use crate::evaluation::Evaluate;
use crate::playout::Playout;
use crate::rng::SeededRng;
use crate::searcher::{Algorithm, Searcher, tighter};

const MAX_DEPTH: u8 = 100;
/// The greatest distance from the root, extensions included.
const MAX_PLY: usize = 128;

/// The arguments of `builtin:alphabeta`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct AlphaBeta {
    /// Search no deeper than this many plies, from 1 to 100
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=MAX_DEPTH.into()))]
    depth: Option<u8>,
    /// Search no more than this many positions for a move
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search with this many threads, up to 256; with more than one, a seed no longer fixes the play
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..=256))]
    threads: u16,
    /// The megabytes for remembering positions, up to 4096; never over a third of the engine's limit
    #[arg(long, value_name = "MB", default_value_t = 16)]
    #[arg(value_parser = value_parser!(u16).range(1..=4096))]
    hash: u16,
}

impl AlphaBeta {
    pub(crate) const VERSION: &str = "1";
    /// The games in which its play has changed since, and its version in each.
    pub(crate) const GAME_VERSIONS: &[(&str, &str)] = &[("antichess", "2")];

    /// These arguments, with the hash size capped for an engine whose memory limit is `limit_mb`.
    fn within(&self, limit_mb: Option<u64>) -> Self {
        let allowed = limit_mb.and_then(|mb| u16::try_from(mb / 3).ok()).unwrap_or(u16::MAX);
        Self { hash: self.hash.min(allowed.max(1)), ..*self }
    }
}

impl Algorithm for AlphaBeta {
    const NAME: &'static str = "alphabeta";

    fn for_game(&self, start: &Start) -> Result<Self, String> {
        let given = parameters::check(start)?;
        let depth = start.limits.depth.map(|depth| depth.clamp(1, MAX_DEPTH.into()) as u8);
        Ok(Self {
            depth: tighter(self.depth, depth),
            nodes: tighter(self.nodes, start.limits.nodes),
            threads: given.threads.unwrap_or(self.threads),
            hash: given.hash.unwrap_or(self.hash),
        })
    }

    fn is_bounded(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    fn searcher<G: Evaluate + Playout>(&self, start: &Start) -> Box<dyn Searcher<G>> {
        let parameters = Parameters::given::<G>(&start.parameters);
        Box::new(LazySmp::new(self.within(start.limits.memory_mb), parameters, start.seed))
    }

    fn asking_search(&self, _: &Start) -> Box<dyn AskingSearch> {
        Box::new(AskingAlphaBeta { depth: self.depth.unwrap_or(MAX_DEPTH), nodes: self.nodes })
    }
}

/// The search threads' state, which is kept from one move of a game to the next.
struct LazySmp {
    arguments: AlphaBeta,
    parameters: Parameters,
    table: Table,
    main: MoveOrder,
    helpers: Vec<MoveOrder>,
    rng: SeededRng,
}

impl LazySmp {
    fn new(arguments: AlphaBeta, parameters: Parameters, seed: u64) -> Self {
        Self {
            parameters,
            table: Table::new(arguments.hash),
            main: MoveOrder::new(),
            helpers: (1..arguments.threads).map(|_| MoveOrder::new()).collect(),
            rng: SeededRng::new(seed),
            arguments,
        }
    }

    /// Searches on every thread. Returns the deepest result and the total count of nodes.
    fn think<G: Evaluate>(&mut self, game: &History<G>, budget: Budget) -> (Best<G::Move>, u64) {
        let root = self.root(game);
        let AlphaBeta { depth, nodes, threads, .. } = self.arguments;
        self.table.begin_search();
        let shared = Shared {
            table: &self.table,
            pruning: self.parameters.pruning,
            weights: &self.parameters.weights,
            budget,
            nodes_each: nodes.map_or(u64::MAX, |nodes| nodes / u64::from(threads)),
            is_over: AtomicBool::new(false),
        };
        let work = |order: &mut MoveOrder, first: u8, step: usize| {
            let mut search = Search::new(&shared, order, game.keys());
            let depths = (first..=depth.unwrap_or(MAX_DEPTH)).step_by(step);
            (root.clone().deepen(&mut search, depths), search.nodes)
        };
        thread::scope(|scope| {
            // Helpers take even or odd depths alone, which keeps them ahead of the main thread. A
            // helper that cannot be spawned is skipped.
            let helpers = self.helpers.iter_mut().zip([2, 1].into_iter().cycle());
            let start = |(order, first)| {
                thread::Builder::new().spawn_scoped(scope, move || work(order, first, 2)).ok()
            };
            let helpers: Vec<_> = helpers.filter_map(start).collect();
            let (mut best, mut nodes) = work(&mut self.main, 1, 1);
            shared.is_over.store(true, Ordering::Relaxed);
            for helper in helpers {
                let (found, more) = helper.join().unwrap_or_else(|why| panic::resume_unwind(why));
                nodes += more;
                if found.depth > best.depth && !score::is_decisive(best.score) {
                    best = found;
                }
            }
            (best, nodes)
        })
    }

    /// The root, with its moves ordered. The seed breaks ties, so that games vary.
    fn root<'a, G: Evaluate>(&mut self, history: &'a History<G>) -> Root<'a, G> {
        let Status::ToMove(mover) = history.status() else {
            unreachable!("a searcher is not asked once the game is over")
        };
        let (game, mut moves) = (history.game(), Vec::new());
        game.moves(&mut moves);
        self.rng.shuffle(&mut moves);
        moves.sort_by_key(|&legal| Reverse(game.order_score(legal)));
        Root { game, mover, moves }
    }
}

impl<G: Evaluate> Searcher<G> for LazySmp {
    fn choose(&mut self, history: &History<G>, budget: Budget, to: &mut Reporter<'_>) -> G::Move {
        let (Best { depth, score, line }, nodes) = self.think(history, budget);
        let mut info = Info::default();
        info.depth = Some(depth.into());
        info.score = (depth > 0).then(|| score.into());
        info.nodes = Some(nodes);
        info.pv = line.iter().copied().map(G::spell).collect();
        to.report(info);
        line[0]
    }
}
