//! `builtin:mcts`.

use bot_arbiter_protocol::Start;

use crate::evaluation::Evaluate;

use crate::thinker::{Method, Searcher};

pub(crate) trait Playout {}

impl<G> Playout for G {}

/// The arguments of `builtin:mcts`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Mcts {}

impl Mcts {
    pub(crate) const VERSION: &str = "1";
}

impl Method for Mcts {
    const NAME: &'static str = "mcts";

    fn is_bounded(&self) -> bool {
        false
    }

    fn searcher<G: Evaluate + Playout>(&self, _: &Start) -> Box<dyn Searcher<G>> {
        todo!()
    }
}
