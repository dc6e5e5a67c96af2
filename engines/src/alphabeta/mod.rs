//! `builtin:alphabeta`.

use bot_arbiter_protocol::Start;

use crate::evaluation::Evaluate;
use crate::mcts::Playout;
use crate::thinker::{Method, Searcher};

/// The arguments of `builtin:alphabeta`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct AlphaBeta {}

impl AlphaBeta {
    pub(crate) const VERSION: &str = "1";
}

impl Method for AlphaBeta {
    const NAME: &'static str = "alphabeta";

    fn is_bounded(&self) -> bool {
        false
    }

    fn searcher<G: Evaluate + Playout>(&self, _: &Start) -> Box<dyn Searcher<G>> {
        todo!()
    }
}
