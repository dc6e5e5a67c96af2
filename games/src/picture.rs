//! How a position looks, as plain data that can be drawn with no knowledge of the game.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Cell, Seat};

/// A board and what stands on it. It displays as labelled text, with no final newline.
///
/// Places are on a grid whose rows count from the top and whose columns are **half** a cell wide,
/// so that neighbours in a row are two columns apart and a row can be offset by half a cell.
/// A seat is 0 for the first and 1 for the second. Rules that are not built in make one from JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Picture {
    /// The shape of every cell.
    #[serde(default)]
    pub shape: Shape,
    /// The cells.
    #[serde(default)]
    pub cells: Vec<Tile>,
    /// Rows of things beside the board, such as a hand or dice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trays: Vec<Tray>,
    /// The sides of the board that belong to a seat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edges: Vec<Edge>,
    /// The coordinates around the board.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub labels: Vec<Label>,
    /// One line that explains the symbols to the reader of a terminal.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub legend: String,
    /// A sentence for whoever is looking, such as that a king is in check.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// What the mover is told before picking each cell of a move, in order.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Vec::is_empty")]
    pub prompts: Vec<String>,
}

/// The shape of a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A square.
    #[default]
    Square,
    /// A hexagon with a corner at the top.
    Hexagon,
}

/// One cell of a picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tile {
    /// The cell's name, as [`Position::touches`](crate::Position::touches) gives it.
    pub name: String,
    /// The distance from the left, in half cells.
    pub column: u8,
    /// The distance from the top, in rows.
    pub row: u8,
    /// Whether the cell is of the darker colour, as half of a chessboard is.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shaded: bool,
    /// How many levels are built on the cell, in a game that builds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub height: Option<u8>,
    /// The piece on the cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piece: Option<Piece>,
    /// A short text in the cell, such as a count.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Why the cell stands out, if it does.
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "Option::is_none")]
    pub mark: Option<Mark>,
}

/// Why a cell stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mark {
    /// Its piece is in danger, as a king in check is.
    Check,
    /// The mover must move its piece, or that of another cell with this mark.
    MustMove,
    /// It is part of what won the game, such as a line.
    Win,
}

/// A row of things beside the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Tray {
    /// What they are, for a person.
    #[serde(default)]
    pub label: String,
    /// The seat that owns them, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// The things.
    pub items: Vec<Item>,
}

/// One thing in a [`Tray`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Item {
    /// A name by which a move can touch it, as it would a cell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How it is drawn: `die` or `card`. Any other kind is a plain token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// A short text on it. With none, it is face down.
    #[serde(default, deserialize_with = "text", skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// Reads a string, or a number as one. Anything else is no text.
fn text<'de, D: Deserializer<'de>>(input: D) -> Result<Option<String>, D::Error> {
    Ok(match serde_json::Value::deserialize(input)? {
        serde_json::Value::String(text) => Some(text),
        other => other.as_number().map(ToString::to_string),
    })
}

/// Reads a field that older rules may have used for something else. What does not fit is ignored.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    input: D,
) -> Result<T, D::Error> {
    Ok(serde_json::from_value(serde_json::Value::deserialize(input)?).unwrap_or_default())
}

/// Reads one character, without the selector that an emoji is often typed with.
fn symbol<'de, D: Deserializer<'de>>(input: D) -> Result<char, D::Error> {
    let text = String::deserialize(input)?;
    let bare = text.trim_end_matches(['\u{fe0e}', '\u{fe0f}']).parse();
    bare.or_else(|_| text.parse())
        .map_err(|_| D::Error::custom("a symbol is one character; a cell's text may be longer"))
}

/// Something that stands on a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Piece {
    /// The kind of piece: `stone`, `cat`, `block`, `worker`, `dome`, or a chess piece such as
    /// `knight`.
    pub kind: String,
    /// The seat that owns the piece, if one does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<u8>,
    /// The character that shows the piece in text, and wherever its kind has no drawing.
    #[serde(deserialize_with = "symbol")]
    pub symbol: char,
}

/// A side of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Along the first row.
    Top,
    /// Along the last row.
    Bottom,
    /// Along the first cell of each row.
    Left,
    /// Along the last cell of each row.
    Right,
}

/// A side of the board in a seat's colour.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edge {
    /// The side of the board.
    pub side: Side,
    /// The seat that owns the side.
    pub seat: u8,
    /// The character that marks the owner where there is no colour.
    #[serde(deserialize_with = "symbol")]
    pub symbol: char,
}

/// A coordinate beside the board.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Label {
    /// The label's text.
    pub text: String,
    /// The side of the board that the label is on.
    pub side: Side,
    /// The label's column if it is above or below the board, and otherwise its row.
    pub at: u8,
}

impl Picture {
    /// An empty board of `size` by `size` cells, each at the column and row that `place` gives,
    /// labelled on every side. Its cells are in the order of [`Cell::all`].
    pub(crate) fn grid(shape: Shape, size: u8, place: impl Fn(Cell) -> (u8, u8)) -> Self {
        let (mut cells, mut labels) = (Vec::new(), Vec::new());
        for cell in Cell::all(size) {
            let (column, row) = place(cell);
            let name = cell.to_string();
            let (letter, number) = name.split_at(1);
            for (side, applies, text, at) in [
                (Side::Top, row == 0, letter, column),
                (Side::Bottom, row == size - 1, letter, column),
                (Side::Left, cell.x == 0, number, row),
                (Side::Right, cell.x == 0, number, row),
            ] {
                if applies {
                    labels.push(Label { text: text.to_owned(), side, at });
                }
            }
            cells.push(Tile {
                name,
                column,
                row,
                shaded: false,
                height: None,
                piece: None,
                text: None,
                mark: None,
            });
        }
        let (trays, edges, legend, prompts) = Default::default();
        Self { shape, cells, trays, edges, labels, legend, note: None, prompts }
    }

    /// Puts `mark` on each of `cells`.
    pub(crate) fn mark(&mut self, mark: Mark, cells: impl IntoIterator<Item = impl ToString>) {
        for name in cells.into_iter().map(|cell| cell.to_string()) {
            self.cells.iter_mut().filter(|it| it.name == name).for_each(|it| it.mark = Some(mark));
        }
    }
}

impl Piece {
    pub(crate) fn new(kind: &str, seat: Option<Seat>, symbol: char) -> Self {
        Self { kind: kind.to_owned(), seat: seat.map(|seat| seat as u8), symbol }
    }
}
