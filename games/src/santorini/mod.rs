//! Santorini without god powers: move a worker, build beside it, and be first to climb to level 3.
//!
//! [`Santorini`] has the rules. [`Board`] lies beneath them and knows nothing of turns or
//! winning.

mod about;
mod bitboard;
mod board;
#[doc(hidden)]
pub mod course;
mod direction;
mod game;
mod moves;
mod state;

pub use board::{Board, BoardError, Worker};
pub use direction::Direction;
pub use game::Santorini;
pub use moves::Move;
pub use state::{Options, RuleSet, State};
