//! Puts a search's questions to the arbiter, for as long as there is time to wait for an answer.

use std::time::{Duration, Instant};

use bot_arbiter_protocol::{Ask, Node, Part};

use crate::budget::Budget;

/// One of the two seats, as the searching engine sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Own,
    Opponent,
}

/// What an answer says of a position.
pub(super) enum Position {
    /// This side has these moves, at least one.
    ToMove(Side, Vec<String>),
    /// This side has won, or neither.
    Over(Option<Side>),
}

/// The search must end, and play the best move that it has found.
#[derive(Debug)]
pub(super) struct Stopped;

/// The rules, during one turn.
pub(crate) struct Explorer<'a> {
    ask: &'a mut dyn FnMut(Ask) -> Result<Node, String>,
    turn_id: u64,
    seat: &'a str,
    budget: Budget,
    /// The longest that an answer has taken. A rules program may be slow, and cannot be interrupted.
    slowest: Duration,
    /// Why a question was refused, as it is when the rules program fails.
    pub(super) refusal: Option<String>,
    /// In a game of chance, the seed of the next questions.
    pub(super) luck: Option<u64>,
    /// Whether the move in the last answer's position is one of two that are made at once.
    pub(super) is_simultaneous: bool,
}

impl<'a> Explorer<'a> {
    pub(super) fn new(
        ask: &'a mut dyn FnMut(Ask) -> Result<Node, String>,
        turn_id: u64,
        seat: &'a str,
        budget: Budget,
    ) -> Self {
        Self {
            ask,
            turn_id,
            seat,
            budget,
            slowest: Duration::ZERO,
            refusal: None,
            luck: None,
            is_simultaneous: false,
        }
    }

    /// The position after `line`. It is quickest if only its last move is new since the last call.
    pub(super) fn after(&mut self, line: &[String]) -> Result<Position, Stopped> {
        if self.refusal.is_some() || !self.budget.has_room_for(self.slowest) {
            return Err(Stopped);
        }
        let asked = Instant::now();
        let mut question = Ask::after(self.turn_id, line).without(Part::State);
        question.seed = self.luck;
        let answer = (self.ask)(question);
        self.is_simultaneous = answer.as_ref().is_ok_and(|node| node.simultaneous);
        self.slowest = self.slowest.max(asked.elapsed());
        answer.and_then(|node| self.read(node)).map_err(|why| {
            self.refusal = Some(why);
            Stopped
        })
    }

    fn read(&self, node: Node) -> Result<Position, String> {
        let side = |seat: String| if seat == self.seat { Side::Own } else { Side::Opponent };
        match (node.to_move, node.legal) {
            (None, _) => Ok(Position::Over(node.ending.and_then(|end| end.winner).map(side))),
            (Some(seat), Some(legal)) if !legal.is_empty() => {
                Ok(Position::ToMove(side(seat), legal))
            }
            _ => Err("an answer lists no legal move".into()),
        }
    }
}
