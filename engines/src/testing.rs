//! Positions and budgets for this crate's tests.

use std::time::Instant;

use bot_arbiter_games::{Game, History, Options};
use serde_json::{Value, json};

use crate::budget::Budget;

pub(crate) fn untimed() -> Budget {
    Budget { began: Instant::now(), time: None }
}

/// `history` after `moves`, which are separated by spaces.
pub(crate) fn played<G: Game>(mut history: History<G>, moves: &str) -> History<G> {
    for text in moves.split_whitespace() {
        history.play(history.parse_move(text).unwrap());
    }
    history
}

pub(crate) fn start<G: Game>(options: Value, moves: &str) -> History<G> {
    played(History::start(options.as_object().unwrap(), 1).unwrap(), moves)
}

pub(crate) fn fen<G: Game>(fen: &str) -> History<G> {
    History::load(&Options::new(), &json!({ "fen": fen })).unwrap()
}
