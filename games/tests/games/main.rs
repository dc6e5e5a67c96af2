//! The games' tests, as one program so that they link once.

mod antichess;
mod broken_rules;
mod catalogue;
mod chat_noir;
mod chess;
mod conformance;
mod guidance;
mod hex;
mod pictures;
mod positions;
mod santorini;
mod santorini_board;
mod vectors;
