//! Cells and their names.

use std::fmt;
use std::str::FromStr;

use crate::IllegalMove;

/// How many columns have a name.
const LETTERS: u8 = 26;

/// A place on a board, named by a letter for `x` and the number `y + 1`.
///
/// ```
/// use bot_arbiter_games::Cell;
///
/// assert_eq!("c6".parse(), Ok(Cell::new(2, 5)));
/// assert_eq!(Cell::new(0, 0).to_string(), "a1");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cell {
    /// The column, from 0. Only the first 26 have a letter.
    pub x: u8,
    /// The row, from 0.
    pub y: u8,
}

/// Text that does not name a cell.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a cell is a letter and a number, such as b2")]
#[non_exhaustive]
pub struct ParseCellError;

impl Cell {
    /// The cell in column `x` of row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The cells of a square board, row by row.
    pub(crate) fn all(size: u8) -> impl Iterator<Item = Self> {
        (0..size).flat_map(move |y| (0..size).map(move |x| Self::new(x, y)))
    }

    /// The cells of row `y` whose columns are the set bits of `columns`, from the left.
    pub(crate) fn in_row(y: u8, mut columns: u32) -> impl Iterator<Item = Self> {
        // A counted range tells `Vec::extend` the exact length, which makes it a tight loop.
        (0..columns.count_ones()).map(move |_| {
            let x = columns.trailing_zeros() as u8;
            columns &= columns - 1;
            Self::new(x, y)
        })
    }

    /// The cell itself, if a square board of `size` has it.
    pub(crate) fn within(self, size: u8) -> Result<Self, IllegalMove> {
        if self.x < size && self.y < size {
            return Ok(self);
        }
        let last = Self::new(size - 1, size - 1);
        let name = if self.x < LETTERS { self.to_string() } else { "that cell".to_owned() };
        Err(IllegalMove(format!("{name} is off the board, which runs from a1 to {last}")))
    }

    fn letter(self) -> char {
        if self.x < LETTERS { char::from(b'a' + self.x) } else { '?' }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.letter(), u16::from(self.y) + 1)
    }
}

impl FromStr for Cell {
    type Err = ParseCellError;

    fn from_str(text: &str) -> Result<Self, ParseCellError> {
        let (letter, number) = match *text.as_bytes() {
            [letter, ones @ b'1'..=b'9'] => (letter, ones - b'0'),
            [letter, tens @ b'1'..=b'9', ones @ b'0'..=b'9'] => {
                (letter, (tens - b'0') * 10 + (ones - b'0'))
            }
            _ => return Err(ParseCellError),
        };
        if !letter.is_ascii_alphabetic() {
            return Err(ParseCellError);
        }
        Ok(Self::new(letter.to_ascii_lowercase() - b'a', number - 1))
    }
}

/// Reads a cell as the Hex course CISC280 writes it: `(2 5)`, or `(2, 5)`.
pub fn parse_coordinates(text: &str) -> Option<Cell> {
    let (x, y) = text.strip_prefix('(')?.strip_suffix(')')?.trim().split_once([' ', ','])?;
    Some(Cell::new(x.parse().ok()?, y.trim_start_matches([' ', ',']).trim().parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cell_is_read_back_from_its_name() {
        for cell in Cell::all(26) {
            assert_eq!(cell.to_string().parse(), Ok(cell));
        }
    }

    #[test]
    fn near_misses_name_no_cell() {
        for text in ["", "a", "a0", "a01", "a+1", "a100", "1a", "11", "é1", "a 1"] {
            assert_eq!(text.parse::<Cell>(), Err(ParseCellError), "{text}");
        }
    }
}
