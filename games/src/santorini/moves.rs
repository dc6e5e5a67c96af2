//! Santorini's moves and their spelling.

use std::fmt;

use crate::Cell;

/// A move in Santorini.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Move {
    /// Puts a worker on the board: `c3`.
    Place(Cell),
    /// Moves a worker and builds: `c3-d4-d5`.
    Turn {
        /// Where the worker stands.
        from: Cell,
        /// Where it steps.
        to: Cell,
        /// Where it then builds.
        build: Cell,
    },
    /// Steps onto level 3, and wins: `c3-d4`.
    Climb {
        /// Where the worker stands.
        from: Cell,
        /// Where it steps.
        to: Cell,
    },
}

impl Move {
    /// The move that `text` spells, legal or not.
    pub(super) fn read(text: &str) -> Option<Self> {
        let mut cells = text.split('-').map(|name| name.parse::<Cell>().ok());
        match [cells.next(), cells.next(), cells.next(), cells.next()] {
            [Some(cell), None, ..] => Some(Self::Place(cell?)),
            [Some(from), Some(to), None, _] => Some(Self::Climb { from: from?, to: to? }),
            [Some(from), Some(to), Some(build), None] => {
                Some(Self::Turn { from: from?, to: to?, build: build? })
            }
            _ => None,
        }
    }

    /// The cells that the move names, in order.
    pub(super) fn cells(self) -> Vec<Cell> {
        match self {
            Self::Place(cell) => vec![cell],
            Self::Turn { from, to, build } => vec![from, to, build],
            Self::Climb { from, to } => vec![from, to],
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(cell) => cell.fmt(f),
            Self::Turn { from, to, build } => write!(f, "{from}-{to}-{build}"),
            Self::Climb { from, to } => write!(f, "{from}-{to}"),
        }
    }
}
