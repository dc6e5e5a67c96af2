//! The two seats, whose turn it is, and how a game ended.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

/// One of a game's two sides. An array of two can be indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// The seat that moves first from the usual start.
    First,
    /// The seat that moves second from the usual start.
    Second,
}

impl Seat {
    /// Both seats, in order.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// The seat called `name`, in a game whose seats have these `names`.
    pub fn named(name: &str, names: [&str; 2]) -> Option<Self> {
        Self::BOTH.into_iter().find(|&seat| names[seat] == name)
    }

    /// The opponent's seat.
    #[must_use]
    pub const fn other(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

impl<T> Index<Seat> for [T; 2] {
    type Output = T;

    fn index(&self, seat: Seat) -> &T {
        &self[seat as usize]
    }
}

impl<T> IndexMut<Seat> for [T; 2] {
    fn index_mut(&mut self, seat: Seat) -> &mut T {
        &mut self[seat as usize]
    }
}

/// Whether a game goes on. Turns need not alternate, so this is the only way to know who moves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// This seat has at least one legal move.
    ToMove(Seat),
    /// The rules have ended the game.
    Over(Outcome),
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The winner, if there is one.
    pub winner: Option<Seat>,
    /// Why the game ended, as one `snake_case` word such as `checkmate`.
    pub reason: Cow<'static, str>,
}

impl Outcome {
    /// Any ending, for a reason that is known only at run time.
    pub fn new(winner: Option<Seat>, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { winner, reason: reason.into() }
    }

    /// A win for `seat`.
    pub const fn win(seat: Seat, reason: &'static str) -> Self {
        Self { winner: Some(seat), reason: Cow::Borrowed(reason) }
    }

    /// An ending with no winner.
    pub const fn draw(reason: &'static str) -> Self {
        Self { winner: None, reason: Cow::Borrowed(reason) }
    }
}
