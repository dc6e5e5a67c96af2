//! Text as the viewer's pages show it.

use bot_arbiter_core::internal::show_duration;
use bot_arbiter_core::{Inert, Settings, TimeControl};
use serde_json::{Value, json};

use crate::report::words::title;

/// `text` with its control characters and direction marks spelt out.
pub(super) fn shown(text: &str) -> String {
    Inert(text).to_string()
}

/// Like [`shown`], but newlines stay.
pub(super) fn lines_shown(text: &str) -> String {
    text.lines().map(shown).collect::<Vec<_>>().join("\n")
}

/// A run's name, game and seats, which even a single game's page shows.
pub(crate) fn heading(event: &str, settings: &Settings) -> Value {
    let title = title(&settings.game);
    json!({"name": shown(event), "game": shown(title), "seats": settings.seats().map(shown)})
}

/// A time control in words.
pub(super) fn time_control(time: &TimeControl) -> String {
    let clock = time.clock.map(|clock| match time.increment.is_zero() {
        true => format!("{} a game", show_duration(clock)),
        false => format!("{} + {}", show_duration(clock), show_duration(time.increment)),
    });
    let each = time.move_time.map(|limit| format!("{} a move", show_duration(limit)));
    let parts: Vec<String> = clock.into_iter().chain(each).collect();
    if parts.is_empty() { "untimed".into() } else { parts.join(", ") }
}
