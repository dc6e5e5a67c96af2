//! The engines that ship with Arbiter: `random`, `greedy`, `alphabeta` and `mcts`.
//!
//! Each runs as a child process, `arbiter engine NAME`, and speaks the public protocol. This crate
//! cannot see the referee, so a bundled engine has no way in that a student's lacks.
//!
//! ```
//! use bot_arbiter_engines::Builtin;
//!
//! let random = Builtin::from_words(&["random"])?;
//! let start = r#"{"type":"start","protocol":1,"game":"nim","options":{},"you":"a","seed":1,"limits":{},"state":{}}"#;
//! let turn = r#"{"type":"turn","id":1,"ply":0,"played":[],"legal":["take-one"]}"#;
//! let mut replies = Vec::new();
//! random.serve(format!("{start}\n{turn}\n").as_bytes(), &mut replies)?;
//! assert!(replies.ends_with(b"{\"type\":\"move\",\"id\":1,\"move\":\"take-one\"}\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The example `best_move` has a search solve a position of chess. The moves that an engine chooses
//! may change along with its [`version`](Builtin::version).
//!
//! Everything in this documentation is stable API. Hidden items are not.

mod alphabeta;
mod asking;
mod bridge;
mod budget;
mod builtin;
mod evaluation;
mod follower;
mod greedy;
mod mcts;
mod playout;
mod random;
mod rng;
mod searcher;
mod starters;
#[cfg(test)]
mod testing;

pub use builtin::Builtin;

/// Items for the `arbiter` command only. They are not stable API: like every hidden item, they may
/// change or go in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bridge::BridgeCommand;
    pub use crate::builtin::EngineCommand;
    pub use crate::starters::{GameStarter, Starter};
}
