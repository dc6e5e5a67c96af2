//! The games that Arbiter referees: Chat Noir, Hex, Santorini, Chess and MIT's Antichess.
//!
//! Every game has two faces. A referee uses the dynamic one, [`Rules`] and [`Position`], in which
//! moves are strings and states are JSON:
//!
//! ```
//! use bot_arbiter_games::{Options, Outcome, Seat, Status, find};
//!
//! let mut position = find("chess")?.start(&Options::new(), 0)?;
//! for text in ["f2f3", "e7e5", "g2g4"] {
//!     position.play(text)?;
//! }
//! assert_eq!(position.play("d7d3").unwrap_err().to_string(), "the pawn on d7 cannot move to d3");
//! assert_eq!(position.play(" D8-H4 ")?, "d8h4");
//! assert_eq!(position.status(), Status::Over(Outcome::win(Seat::Second, "checkmate")));
//! # Ok::<(), bot_arbiter_games::RulesError>(())
//! ```
//!
//! A search uses the static one, [`Game`], in which moves are typed and nothing is allocated.
//! [`visit`] finds a game's type by its name, and [`History`] joins the two faces:
//!
//! ```
//! use bot_arbiter_games::{Game, History, Options, Visitor, visit};
//!
//! struct CountFirstMoves;
//!
//! impl Visitor for CountFirstMoves {
//!     type Output = usize;
//!
//!     fn visit<G: Game>(self) -> usize {
//!         let mut moves = Vec::new();
//!         History::<G>::start(&Options::new(), 0).unwrap().moves(&mut moves);
//!         moves.len()
//!     }
//! }
//!
//! assert_eq!(visit("hex", CountFirstMoves), Some(121));
//! ```
//!
//! The example `play_out` plays any game through the dynamic face. A game of your own implements
//! [`Rules`] and [`Position`], and [`conformance`] checks it.
//!
//! What this documentation shows is promised, and what it hides is not.

mod about;
pub mod antichess;
mod ascii;
mod catalogue;
mod cell;
pub mod chat_noir;
pub mod chess;
pub mod conformance;
mod error;
mod game;
pub mod hex;
mod history;
mod input;
mod key;
mod picture;
mod rules;
pub mod santorini;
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

/// What only Arbiter's other crates need. It is no part of this library's promise: any release may
/// change or remove it, as it may whatever else is hidden from the documentation.
#[doc(hidden)]
pub mod internal {
    pub use cozy_chess;

    pub use crate::cell::course_cell;
}
