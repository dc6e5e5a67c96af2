//! The parts that the games' states share: who is to move, and boards written as rows of text.

use serde::{Deserialize, Serialize};

use crate::input::quoted;
use crate::{About, Cell, RulesError, Seat, Status};

/// A state's `to_move` field, not yet validated.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Option<String>", into = "Option<String>")]
pub(crate) enum ToMove {
    /// The field was left out, for the game to derive.
    #[default]
    Absent,
    /// The field is null: the game is over.
    Null,
    /// The field names a seat.
    Named(String),
}

impl ToMove {
    pub(crate) fn new(about: &About, status: &Status) -> Self {
        match status {
            Status::ToMove(seat) => Self::Named(about.seats[*seat].to_owned()),
            Status::Over(_) => Self::Null,
        }
    }

    pub(crate) fn is_absent(&self) -> bool {
        *self == Self::Absent
    }

    /// The seat that is named, if one is.
    pub(crate) fn seat(&self, about: &About) -> Result<Option<Seat>, RulesError> {
        let Self::Named(name) = self else { return Ok(None) };
        let [first, second] = about.seats;
        match Seat::named(name, about.seats) {
            None => {
                invalid(format!("to_move is {}, not \"{first}\" or \"{second}\"", quoted(name)))
            }
            seat => Ok(seat),
        }
    }

    /// Refuses a null in a game that goes on.
    pub(crate) fn check_null(&self, status: &Status) -> Result<(), RulesError> {
        match (self, status) {
            (Self::Null, Status::ToMove(_)) => invalid("to_move is null, but the game is not over"),
            _ => Ok(()),
        }
    }
}

impl From<Option<String>> for ToMove {
    fn from(name: Option<String>) -> Self {
        name.map_or(Self::Null, Self::Named)
    }
}

impl From<ToMove> for Option<String> {
    fn from(to_move: ToMove) -> Self {
        match to_move {
            ToMove::Named(name) => Some(name),
            ToMove::Absent | ToMove::Null => None,
        }
    }
}

/// The refusal of a state.
pub(crate) fn invalid<T>(problem: impl Into<String>) -> Result<T, RulesError> {
    Err(RulesError::State(problem.into()))
}

/// A square board as rows of text.
pub(crate) fn write_rows(size: u8, symbol: impl Fn(Cell) -> char) -> Vec<String> {
    (0..size).map(|y| (0..size).map(|x| symbol(Cell::new(x, y))).collect()).collect()
}

/// The cells of a board whose number of rows is known to be valid, if it is square and holds
/// nothing but `symbols`.
pub(crate) fn read_rows(rows: &[String], symbols: &str) -> Result<Vec<(Cell, char)>, RulesError> {
    let size = rows.len();
    let mut cells = Vec::with_capacity(size * size);
    for (row, y) in rows.iter().zip(0..) {
        let width = row.chars().count();
        if width != size {
            return invalid(format!("the board has {size} rows, but board[{y}] has {width} cells"));
        }
        for (symbol, x) in row.chars().zip(0..) {
            let cell = Cell::new(x, y);
            if !symbols.contains(symbol) {
                let symbol = quoted(&symbol.to_string());
                return invalid(format!(
                    "{cell} holds {symbol}, which is not one of \"{symbols}\""
                ));
            }
            cells.push((cell, symbol));
        }
    }
    Ok(cells)
}

/// The cell that a state's `field` names.
pub(crate) fn read_cell(field: &str, name: &str, size: u8) -> Result<Cell, RulesError> {
    match name.parse::<Cell>() {
        Ok(cell) => cell.within(size).or_else(|why| invalid(format!("{field}: {why}"))),
        Err(why) => invalid(format!("{field} has {}, but {why}", quoted(name))),
    }
}
