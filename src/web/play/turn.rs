//! One seat's part in the move that is being chosen. When both move at once, each has its own.

use std::fmt::Display;

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::stopwatch::Stopwatch;
use crate::web::refusal::Refusal;

#[derive(Default)]
pub(super) struct Turn {
    /// Whether the seat has been asked, and has not answered.
    pub(super) asked: bool,
    pub(super) thinking: Stopwatch,
    /// A person's move that the referee has yet to take.
    pub(super) submitted: Option<String>,
    /// A person's move, from when it is submitted until it is refused or everybody sees it.
    pub(super) chosen: Option<String>,
    /// Tells the page that submitted a move what became of it.
    pub(super) reply_to: Option<oneshot::Sender<Result<(), Refusal>>>,
    /// Why a move was refused, if it was submitted before the referee asked and no page was waiting.
    pub(super) refusal: Option<String>,
}

impl Turn {
    /// Starts the seat's time, unless its move is already waiting.
    pub(super) fn ask(&mut self) {
        self.asked = self.submitted.is_none();
    }

    pub(super) fn submit(&mut self, text: &str) {
        (self.submitted, self.chosen) = (Some(text.into()), Some(text.into()));
        (self.asked, self.refusal) = (false, None);
    }

    pub(super) fn refuse(&mut self, why: impl Display) {
        self.chosen = None;
        self.refusal = self.reply_to.is_none().then(|| not_legal(&why));
        self.answer(Err(illegal(why)));
    }

    pub(super) fn answer(&mut self, answer: Result<(), Refusal>) {
        if let Some(reply_to) = self.reply_to.take() {
            // The page may have gone.
            let _ = reply_to.send(answer);
        }
    }
}

pub(super) fn illegal(why: impl Display) -> Refusal {
    Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, not_legal(why))
}

fn not_legal(why: impl Display) -> String {
    format!("That move is not legal: {why}.")
}
