//! The role that a link gives whoever opens it: whom it moves for, and what it may see.

use bot_arbiter_core::internal::Viewer;
use bot_arbiter_games::{Seat, Trait};
use serde::Deserialize;

use super::live::{Ending, LiveGame, State};
use super::roster::Side;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Makes games, and moves for every person.
    Host,
    /// Moves for the person in one seat.
    Seat(Seat),
    Watcher,
}

/// A request's query, which asks to see the game as one seat does.
#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct WantedView {
    seat: Option<usize>,
    /// The game that `seat` is meant for, so that a stream does not show that seat's next hand.
    game: Option<u64>,
}

impl LiveGame {
    /// Whether `role` moves for `seat`.
    pub(super) fn plays(&self, role: Role, seat: Seat) -> bool {
        self.sides[seat].is_person() && (role == Role::Host || role == Role::Seat(seat))
    }

    /// The seats that `role` moves for.
    pub(super) fn seats_of(&self, role: Role) -> Vec<Seat> {
        Seat::BOTH.into_iter().filter(|&seat| self.plays(role, seat)).collect()
    }

    /// Whether somebody who opens the link of `role` is taken for the person in `seat`. The host of
    /// two people may be neither, if others can reach the server.
    pub(super) fn brings(&self, role: Role, seat: Seat, is_local: bool) -> bool {
        self.plays(role, seat) && (is_local || self.seats_of(role).len() == 1)
    }

    pub(super) fn may_pause(&self, role: Role) -> bool {
        role == Role::Host || !self.seats_of(role).is_empty()
    }

    /// Whether nothing is kept from `role`: the game has a result, or it is the host of two engines.
    pub(super) fn may_see_all(&self, state: &State, role: Role) -> bool {
        matches!(state.ending, Some(Ending::Result(..)))
            || (role == Role::Host && !self.sides.iter().any(Side::is_person))
    }

    /// A saved game must hold every secret, or it could not go on.
    pub(super) fn may_save(&self, state: &State, role: Role) -> bool {
        !self.has(Trait::Hidden) || self.may_see_all(state, role)
    }

    /// Whose view `role` is sent, on every route. A wanted view that it may not have is ignored.
    pub(super) fn viewer(&self, state: &State, role: Role, wanted: WantedView) -> Viewer {
        let seat = wanted.seat.filter(|_| wanted.game.is_none_or(|id| id == self.id));
        match (seat.and_then(|seat| Seat::BOTH.get(seat)), &self.seats_of(role)[..]) {
            (seat, _) if self.may_see_all(state, role) => {
                seat.map_or(Viewer::Spectator, |&seat| Viewer::Seat(seat))
            }
            (_, [seat]) | (Some(seat), [_, _]) => Viewer::Seat(*seat),
            _ => Viewer::Watcher,
        }
    }
}
