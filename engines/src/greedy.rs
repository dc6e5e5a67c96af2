//! `builtin:greedy`.

use bot_arbiter_protocol::Start;

use crate::evaluation::Evaluate;
use crate::mcts::Playout;
use crate::thinker::{Method, Searcher};

/// The arguments of `builtin:greedy`.
#[derive(Clone, Debug, PartialEq, Eq, clap::Args)]
pub struct Greedy {}

impl Greedy {
    pub(crate) const VERSION: &str = "1";
}

impl Method for Greedy {
    const NAME: &'static str = "greedy";

    fn is_bounded(&self) -> bool {
        false
    }

    fn searcher<G: Evaluate + Playout>(&self, _: &Start) -> Box<dyn Searcher<G>> {
        todo!()
    }
}
