//! What the dialog for a new game offers (`Setup` in `pages/play-types.js`).

use std::time::Duration;

use bot_arbiter_games::{About, Options, Rules};
use serde_json::{Value, json};

use super::room::Room;

pub(super) fn setup(room: &Room) -> Value {
    let players = room.roster.choices.iter().map(|choice| {
        json!({ "id": choice.id, "label": choice.label, "person": choice.engine.is_none() })
    });
    let defaults = &room.defaults;
    let clock = |clock: Duration| {
        format!("{}s+{}s", clock.as_secs_f64(), defaults.time.increment.as_secs_f64())
    };
    let program = defaults.rules.as_deref().filter(|rules| rules.version().is_some());
    let games = program.map(program_choice).into_iter();
    json!({
        "games": games.chain(bot_arbiter_games::all().map(game_choice)).collect::<Value>(),
        "players": players.collect::<Value>(),
        "game": defaults.rules.as_ref().map(|rules| rules.name()),
        "opponent": if program.is_some() { "random" } else { "medium" },
        "options": defaults.options,
        "clock": defaults.time.clock.map(clock),
    })
}

fn game_choice(about: &About) -> Value {
    let options = about.options.iter().map(|option| {
        json!({
            "name": option.name,
            "default": option.default,
            "choices": option.choices,
            "meaning": option.meaning,
        })
    });
    json!({
        "name": about.name,
        "title": about.title,
        "summary": about.summary,
        "rules": about.rules,
        "seats": about.seats,
        "options": options.collect::<Value>(),
    })
}

/// A rules program tells only its name, its rules, its seats and its options' defaults.
fn program_choice(rules: &dyn Rules) -> Value {
    let options = rules.start(&Options::new(), 0).map(|start| start.options()).unwrap_or_default();
    let options = options.iter().map(|(name, default)| {
        let usual = default.as_str().map_or_else(|| default.to_string(), Into::into);
        json!({ "name": name, "default": usual, "choices": format!("usually {usual}"), "meaning": "" })
    });
    json!({
        "name": rules.name(),
        "title": rules.name(),
        "summary": "The game of your rules program.",
        "rules": rules.description().unwrap_or_default(),
        "seats": rules.seats(),
        "options": options.collect::<Value>(),
    })
}
