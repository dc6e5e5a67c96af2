//! A finished game as one of its seats saw it.

use bot_arbiter_games::{Seat, Trait};
use serde_json::json;

use super::Record;
use crate::game::{UNSEEN, Viewer};

impl Record {
    /// This game with nothing of its luck, and with only the states, moves and pictures that `seat`
    /// was shown. It can still be played back, under its own [`rules`](Self::rules).
    #[must_use]
    #[doc(hidden)]
    pub fn as_seen_by(mut self, seat: Seat) -> Self {
        if self.traits.contains(&Trait::Hidden) {
            let table = self.table(&self.rules(), usize::MAX).ok();
            let view = table.as_ref().map(|table| table.view(Viewer::Seat(seat)));
            let count = self.moves.len();
            self.start = view.map_or(json!({}), |view| view.start());
            self.moves = view.map(|view| view.moves().to_vec()).unwrap_or_default();
            let is_seen = |ply: usize| {
                table.as_ref().is_some_and(|table| table.moves().get(ply) == self.moves.get(ply))
            };
            let frames = self.frames.drain(..).zip(0_usize..);
            self.frames = frames
                .filter_map(|(frame, ply)| frame.of_seat(seat, ply > 0 && is_seen(ply - 1)))
                .collect();
            self.moves.resize(count, UNSEEN.into());
            self.traits.retain(|&it| it != Trait::Hidden);
        }
        // An opponent's scores would tell what it knew.
        Self { seeds: Vec::new(), info: Vec::new(), ..self }
    }
}
