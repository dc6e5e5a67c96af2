//! Draws and takebacks: what one person offers, and the other agrees to.

use bot_arbiter_core::internal::{SavedGame, Viewer};
use bot_arbiter_core::{Error, reason};
use bot_arbiter_games::{Outcome, Seat, Trait};
use serde::{Deserialize, Serialize};

use super::live::{Ending, LiveGame, State};
use super::role::Role;
use super::roster::Side;
use crate::web::refusal::{Refusal, conflict, forbidden};

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum OfferKind {
    Draw,
    /// Going back to before the last move of the seat that asks.
    Takeback,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offer {
    pub(super) seat: Seat,
    pub(super) kind: OfferKind,
}

impl Offer {
    /// Whether the offer still stands once `mover` has moved.
    pub(super) fn outlasts(self, mover: Seat) -> bool {
        self == Self { seat: mover, kind: OfferKind::Draw }
    }
}

impl LiveGame {
    /// Why `offer` cannot be made now, if it cannot.
    pub(super) fn obstacle(&self, state: &State, offer: Offer) -> Option<&'static str> {
        let has_unknowns =
            [Trait::Chance, Trait::Hidden, Trait::Simultaneous].map(|it| self.has(it));
        match offer.kind {
            _ if state.ending.is_some() => Some("The game is over."),
            OfferKind::Draw if !self.sides.iter().all(Side::is_person) => {
                Some("Only two people can agree to a draw.")
            }
            OfferKind::Takeback if has_unknowns.contains(&true) => {
                Some("No move is taken back in a game with dice, secrets or simultaneous moves.")
            }
            OfferKind::Takeback if last_move(state, offer.seat).is_none() => {
                Some("That seat has no move to take back.")
            }
            _ => None,
        }
    }

    /// Makes an offer. It is agreed at once if the other seat is an engine's, or `role`'s own too.
    /// For a takeback that is agreed, returns the game to go on with.
    pub(super) fn propose(&self, role: Role, offer: Offer) -> Result<Option<SavedGame>, Refusal> {
        if !self.plays(role, offer.seat) {
            return Err(forbidden("This link cannot speak for that seat."));
        }
        let other = offer.seat.other();
        self.change(|state| {
            let crosses = offer.kind == OfferKind::Draw
                && state.offer == Some(Offer { seat: other, ..offer });
            if let Some(why) = self.obstacle(state, offer) {
                Err(conflict(why))
            } else if crosses || self.plays(role, other) || !self.sides[other].is_person() {
                Ok(self.agree(state, offer))
            } else {
                state.offer = Some(offer);
                Ok(None)
            }
        })
    }

    /// Answers the standing offer, which is of this `kind`. Either side may decline it.
    pub(super) fn answer(
        &self,
        role: Role,
        kind: OfferKind,
        accepts: bool,
    ) -> Result<Option<SavedGame>, Refusal> {
        self.change(|state| {
            let offer = state.offer.filter(|offer| offer.kind == kind);
            let offer = offer.ok_or_else(|| conflict("That offer no longer stands."))?;
            if !self.plays(role, offer.seat.other()) && (accepts || !self.plays(role, offer.seat)) {
                return Err(forbidden("That offer was not made to this link."));
            }
            state.offer = None;
            Ok(accepts.then(|| self.agree(state, offer)).flatten())
        })
    }

    /// Gives `next`, which goes on from an earlier move of this game, all that a takeback keeps.
    pub(super) fn hand_over(&self, next: &mut State) -> Result<(), Error> {
        let state = self.state();
        if state.ending.is_some() {
            return Err(Error::User("The game ended before the move could be taken back.".into()));
        }
        (next.paused, next.absent) = (state.paused, state.absent);
        next.chosen_options.clone_from(&state.chosen_options);
        Ok(())
    }

    fn agree(&self, state: &mut State, offer: Offer) -> Option<SavedGame> {
        match offer.kind {
            OfferKind::Draw => {
                state.end(Ending::Result(Outcome::draw(reason::AGREEMENT), Vec::new()));
                self.host.interrupt().raise();
                None
            }
            OfferKind::Takeback => {
                Some(state.board.saved.clone().truncated(last_move(state, offer.seat)?))
            }
        }
    }
}

/// The number of moves before the last that `seat` chose.
fn last_move(state: &State, seat: Seat) -> Option<usize> {
    let moves = &state.history.seen_by(Viewer::Spectator).moves;
    moves.iter().rposition(|it| it.seat == seat).filter(|&ply| ply >= state.board.saved.forced())
}
