//! What one seat, or a spectator, is shown of a game.
//!
//! Requests to engines, the terminal's board, the pages, feedback and exports all take their moves,
//! states and pictures from [`Table::view`], so that what may be seen is decided in one place.

use bot_arbiter_games::{Picture, Position, Seat, Status};
use serde_json::{Value, json};

use super::clock::Clock;
use super::table::Table;

/// How a move appears to somebody who may know nothing of it.
pub(crate) const UNSEEN: &str = "?";

/// Whom a game is shown to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    /// The player in this seat.
    Seat(Seat),
    /// Somebody who has no seat, and may know everything: the organiser, or anybody afterwards.
    Spectator,
    /// Somebody who has no seat, and could tell a player what they see.
    Watcher,
}

/// What each seat has seen of a game with secrets.
pub(super) struct Secrets {
    starts: [Value; 2],
    moves: [Vec<String>; 2],
    /// As many moves, each [`UNSEEN`].
    unseen: Vec<String>,
}

impl Secrets {
    pub(super) fn new(start: &dyn Position) -> Self {
        let starts = Seat::BOTH.map(|seat| state_for(start, Some(seat)));
        Self { starts, moves: Default::default(), unseen: Vec::new() }
    }

    /// Adds the move `text` of `mover`, which led to the position `after`. If it `completes` a pair
    /// of simultaneous moves, the rules now tell how each seat sees the other's.
    pub(super) fn add(&mut self, mover: Seat, text: &str, after: &dyn Position, completes: bool) {
        let (own, other) = (after.seen(mover), after.seen(mover.other()));
        match self.moves[mover].last_mut().filter(|_| completes) {
            Some(earlier) => {
                *earlier = own.unwrap_or(UNSEEN.into());
                self.moves[mover].push(text.into());
            }
            None => self.moves[mover].push(own.unwrap_or(text.into())),
        }
        self.moves[mover.other()].push(other.unwrap_or(UNSEEN.into()));
        self.unseen.push(UNSEEN.into());
    }
}

/// What `seat` may see of a position with secrets. With no view, that is only who moves.
fn state_for(position: &dyn Position, seat: Option<Seat>) -> Value {
    let view = seat.and_then(|seat| position.view(seat));
    view.unwrap_or_else(|| json!({"to_move": position.state()["to_move"]}))
}

/// A game as one [`Viewer`] sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    table: &'a Table,
    viewer: Viewer,
}

impl Table {
    /// The game as `viewer` may see it.
    #[doc(hidden)]
    pub fn view(&self, viewer: Viewer) -> View<'_> {
        View { table: self, viewer }
    }
}

impl<'a> View<'a> {
    fn seat(self) -> Option<Seat> {
        if let Viewer::Seat(seat) = self.viewer { Some(seat) } else { None }
    }

    /// The game's secrets, if it has any from this viewer.
    fn secrets(self) -> Option<&'a Secrets> {
        self.table.secrets.as_ref().filter(|_| self.viewer != Viewer::Spectator)
    }

    /// Whether the last move is one of two that are made at once, and is still kept from this viewer.
    fn is_sealed(self) -> bool {
        self.table.sealed.is_some() && self.viewer != Viewer::Spectator
    }

    /// The position that this viewer's moves would be played in. It has secrets, but no sealed move.
    pub(crate) fn position(self) -> &'a dyn Position {
        match &self.table.other_first {
            Some(position) if self.is_sealed() => &**position,
            Some(position)
                if self.seat().is_some_and(|seat| position.status() == Status::ToMove(seat))
                    && self.table.sealed.is_none() =>
            {
                &**position
            }
            _ => self.table.position(),
        }
    }

    /// The state before any move.
    pub fn start(self) -> Value {
        match (self.secrets(), self.seat()) {
            (None, _) => self.table.start().clone(),
            (Some(secrets), Some(seat)) => secrets.starts[seat].clone(),
            (Some(_), None) => json!({"to_move": self.table.start()["to_move"]}),
        }
    }

    /// The moves so far.
    pub fn moves(self) -> &'a [String] {
        let all = match (self.secrets(), self.seat()) {
            (None, _) => self.table.moves(),
            (Some(secrets), Some(seat)) => &secrets.moves[seat],
            (Some(secrets), None) => &secrets.unseen,
        };
        &all[..all.len() - usize::from(self.is_sealed())]
    }

    /// The clock of `seat`, which does not show a sealed move.
    pub fn clock(self, seat: Seat) -> &'a Clock {
        let sealed =
            self.table.sealed.as_ref().filter(|(mover, _)| *mover == seat && self.is_sealed());
        sealed.map_or(self.table.clock(seat), |(_, before)| before)
    }

    /// The current state.
    pub fn state(self) -> Value {
        match self.secrets() {
            None => self.position().state(),
            Some(_) => state_for(self.position(), self.seat()),
        }
    }

    /// How the current position looks, if the game can say.
    pub fn picture(self) -> Option<Picture> {
        match self.secrets() {
            None => self.position().picture(),
            Some(_) => self.position().picture_for(self.seat()?),
        }
    }

    /// Each seat's score, if the game has scores. With secrets they may be one, until it is over.
    pub fn scores(self) -> Option<[f64; 2]> {
        let is_over = matches!(self.table.status(), Status::Over(_));
        self.position().scores().filter(|_| is_over || self.secrets().is_none())
    }

    /// The cells that the last move touched, on a table that [keeps](Table::with_touches) them.
    pub fn touched(self) -> &'a [String] {
        self.table.touched.as_deref().filter(|_| self.sees_last_move()).unwrap_or_default()
    }

    /// The last move as people write it, on such a table, if that is not as engines do.
    pub fn notation(self) -> Option<&'a str> {
        self.table.notation.as_deref().filter(|_| self.sees_last_move())
    }

    fn sees_last_move(self) -> bool {
        !self.is_sealed() && self.moves().last() == self.table.moves().last()
    }

    /// A copy of the position in which to try moves, unless that would give something away.
    pub fn fork(self) -> Option<Box<dyn Position>> {
        self.secrets().is_none().then(|| self.position().fork())
    }

    /// The viewer's legal moves, of which there are none unless it is to move.
    pub fn legal(self) -> Vec<String> {
        let is_to_move = |seat| self.position().status() == Status::ToMove(seat);
        match self.table.status() {
            Status::ToMove(_) if self.seat().is_some_and(is_to_move) => self.position().legal(),
            _ => Vec::new(),
        }
    }

    /// The cells that the legal move `text` would touch.
    pub fn touches(self, text: &str) -> Vec<String> {
        self.position().touches(text)
    }

    /// How the position would look after the legal move `text`, unless that would give something away.
    pub fn picture_after(self, text: &str) -> Option<Picture> {
        let mut after = (!self.table.has_unknowns()).then(|| self.position().fork())?;
        after.play(text).ok().and_then(|_| after.picture())
    }
}
