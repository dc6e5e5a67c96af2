//! The role that a link gives whoever opens it.

use bot_arbiter_games::Seat;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Makes games, and moves for every person.
    Host,
    /// Moves for the person in one seat.
    Seat(Seat),
    Watcher,
}
