//! The protocol between the arbiter and an engine: UTF-8, one JSON object a line.
//!
//! The arbiter writes [`Request`]s and an engine writes [`Reply`]s. An engine written in Rust
//! implements [`Engine`] and hands itself to [`serve`]:
//!
//! ```
//! use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn, serve};
//!
//! struct FirstLegal;
//!
//! impl Engine for FirstLegal {
//!     fn start(&mut self, _: &Start) -> Result<Ready, String> {
//!         Ok(Ready::named("first-legal"))
//!     }
//!
//!     fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
//!         let first = turn.legal.iter().flatten().next().ok_or("I need the legal moves")?;
//!         Ok(Choice::Move(first.clone()))
//!     }
//! }
//!
//! let input = r#"{"type":"turn","id":7,"ply":0,"played":[],"legal":["a1","b1"]}"#;
//! let mut output = Vec::new();
//! serve(&mut FirstLegal, input.as_bytes(), &mut output)?;
//! assert_eq!(output, b"{\"type\":\"move\",\"id\":7,\"move\":\"a1\"}\n");
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! The example `first_legal` is that engine as a program, and `look_ahead` is one that
//! [asks the rules](Reporter::ask). Messages gain fields as the protocol
//! grows, so make one from its `Default` or a constructor.
//!
//! Everything in this documentation is stable API. Hidden items are not.

mod asking;
mod by_seat;
mod engine;
mod engine_line;
mod fast_path;
mod framing;
mod reply;
mod request;
#[cfg(test)]
mod schema;

pub use asking::{Answer, Ask, Ending, Node};
pub use by_seat::BySeat;
pub use engine::{Choice, Engine, Reporter, serve};
pub use framing::MAX_LINE_BYTES;
pub use reply::{Info, Ready, Reply};
pub use request::{End, Limits, Options, Part, Request, Start, Trait, Turn};

/// The protocol version that `start` announces.
pub const VERSION: u32 = 1;

/// The most moves that one question may have.
pub const MAX_ASKED_MOVES: usize = 10_000;

/// Items for Arbiter's other crates only. They are not stable API: like every hidden item, they may
/// change or go in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::engine_line::{EngineLine, FieldError, read_ask};
    pub use crate::framing::{LineBuffer, LineTooLong, write_line};
}
