//! The games that Arbiter referees.

mod about;
mod ascii;
mod catalogue;
mod cell;
mod error;
mod game;
pub mod hex;
mod history;
mod input;
mod key;
mod picture;
mod rules;
mod seat;
mod state;

pub use about::{About, AboutOption};
pub use bot_arbiter_protocol::Options;
pub use catalogue::{Visitor, about, all, find, visit};
pub use cell::{Cell, ParseCellError};
pub use error::{IllegalMove, RulesError};
pub use game::Game;
pub use history::History;
pub use picture::{Edge, Label, Picture, Piece, Shape, Side, Tile};
pub use rules::{Position, Rules};
pub use seat::{Outcome, Seat, Status};
pub use state::ToMove;
