//! Chess, with every draw applied at once. Its board, moves and state serve Antichess too.

pub(crate) mod fen;
mod game;
pub(crate) mod moves;
pub(crate) mod pgn;
pub(crate) mod refusal;
pub(crate) mod setup;
pub(crate) mod state;

pub use game::{Chess, Options};
pub use moves::Move;
pub use state::State;
