//! The games that Arbiter referees.

mod error;
mod game;
mod rules;
mod seat;

pub use bot_arbiter_protocol::Options;
pub use error::{IllegalMove, RulesError};
pub use game::Game;
pub use rules::{Position, Rules};
pub use seat::{Outcome, Seat, Status};
