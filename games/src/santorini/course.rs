//! Boards and actions in the observer format of the Northeastern course.
//!
//! `names` are the players' names by seat, which the course requires to be lower-case letters.
//! A worker is its player's name and 1 or 2.

use serde::Deserialize;
use serde_json::{Value, json};

use super::board::{Board, Worker};
use super::direction::Direction;
use super::moves::Move;
use super::state::State;
use crate::Cell;

/// The course's board for `state`: rows from the north, in which a cell is its height, or a string
/// of its height and its worker. There is none until all four workers are placed.
pub fn board(state: &Value, names: [&str; 2]) -> Option<Value> {
    let board = read_board(state)?;
    let cell = |cell: Cell| match board.worker_at(cell) {
        Some(worker) => json!(format!("{}{}", board.level(cell), worker_name(worker, names))),
        None => json!(board.level(cell)),
    };
    let row = |y: u8| (0..board.size()).map(|x| cell(Cell::new(x, y))).collect::<Value>();
    Some((0..board.size()).map(row).collect())
}

/// The course's action for a move: the worker, the direction of its step and, unless that wins,
/// the direction of its build. A placement has none.
pub fn action(state_before: &Value, canonical_move: &str, names: [&str; 2]) -> Option<Value> {
    let cells = Move::read(canonical_move)?.cells();
    let [from, _, ..] = cells[..] else { return None };
    let mut action = vec![json!(worker_name(read_board(state_before)?.worker_at(from)?, names))];
    for pair in cells.windows(2) {
        let (east, south) = Direction::between(pair[0], pair[1])?.offset();
        action.push(json!(["WEST", "PUT", "EAST"][(east + 1) as usize]));
        action.push(json!(["NORTH", "PUT", "SOUTH"][(south + 1) as usize]));
    }
    Some(Value::Array(action))
}

/// The board of a valid state in which all four workers are placed.
fn read_board(state: &Value) -> Option<Board> {
    let state = State::deserialize(state).ok()?;
    state.board(state.implied_rules()?).ok().filter(|board| board.worker_count() == 4)
}

fn worker_name(worker: Worker, names: [&str; 2]) -> String {
    format!("{}{}", names[worker.player()], worker.number())
}
