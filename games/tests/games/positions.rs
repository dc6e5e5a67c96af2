//! Short ways for a test to set up a position and ask about it.

use bot_arbiter_games::{Options, Outcome, Position, RulesError, Seat, Status, find};
use serde_json::Value;

pub(crate) type Board = Box<dyn Position>;

pub(crate) fn options(value: Value) -> Options {
    serde_json::from_value(value).unwrap()
}

pub(crate) fn start(game: &str, given: Value) -> Result<Board, RulesError> {
    find(game)?.start(&options(given), 0)
}

pub(crate) fn load(game: &str, given: Value, state: Value) -> Result<Board, RulesError> {
    find(game)?.load(&options(given), &state)
}

/// The position after `moves`, which are separated by spaces.
#[track_caller]
pub(crate) fn after(position: Result<Board, RulesError>, moves: &str) -> Board {
    let mut position = position.unwrap();
    for text in moves.split_whitespace() {
        position.play(text).unwrap();
    }
    position
}

/// Why `text` is refused.
#[track_caller]
pub(crate) fn refusal(position: &Board, text: &str) -> String {
    position.fork().play(text).unwrap_err().to_string()
}

/// The first line of the reason that there is no position, less the words that all states share.
#[track_caller]
pub(crate) fn problem(position: Result<Board, RulesError>) -> String {
    let text = position.err().expect("it is refused").to_string();
    let line = text.lines().next().unwrap();
    line.split_once(" state: ").map_or(line, |(_, problem)| problem).to_owned()
}

pub(crate) fn won(seat: Seat, reason: &'static str) -> Status {
    Status::Over(Outcome::win(seat, reason))
}

pub(crate) fn drawn(reason: &'static str) -> Status {
    Status::Over(Outcome::draw(reason))
}
