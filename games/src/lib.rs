//! The games that Arbiter referees: Chat Noir, Hex, Santorini, Chess and MIT's Antichess.
//!
//! Every game has two interfaces. A referee uses the dynamic one, [`Rules`] and [`Position`], in
//! which moves are strings and states are JSON:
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
//! A search uses the typed one, [`Game`], in which moves are typed and nothing is allocated.
//! [`visit`] finds a game's type by its name, and [`History`] joins the two:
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
//! The example `play_out` plays any game through the dynamic interface. A game of your own
//! implements [`Rules`] and [`Position`], and [`conformance`] checks it.
//!
//! Everything in this documentation is stable API. Hidden items are not.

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
pub use bot_arbiter_protocol::{Options, Trait};
pub use catalogue::{Visitor, about, all, find, visit};
pub use cell::{Cell, ParseCellError};
pub use error::{IllegalMove, RulesError};
pub use game::Game;
pub use history::History;
pub use picture::{Edge, Item, Label, Mark, Picture, Piece, Shape, Side, Tile, Tray};
pub use rules::{Position, Rules};
pub use seat::{Outcome, Seat, Status};

/// Items for Arbiter's other crates only. They are not stable API: like every hidden item, they may
/// change or go in any release.
#[doc(hidden)]
pub mod internal {
    pub use cozy_chess;

    pub use crate::cell::parse_coordinates;
    pub use crate::chess::moves::attacks;
    pub use crate::chess::pgn::{PgnGame, is_pgn, read_pgn};
}
