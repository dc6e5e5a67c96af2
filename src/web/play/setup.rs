//! What the dialog for a new game offers (`Setup` in `pages/play-types.js`).

use std::time::Duration;

use bot_arbiter_core::internal::plain_text;
use bot_arbiter_core::{Error, Table, TimeControl};
use bot_arbiter_games::{About, Options, Rules};
use serde::Serialize;
use serde_json::{Value, json};

use super::room::Room;

#[derive(Clone, Serialize)]
pub(super) struct GameChoice {
    pub(super) name: String,
    title: String,
    summary: &'static str,
    rules: String,
    seats: [String; 2],
    options: Value,
}

impl Room {
    pub(super) fn setup(&self) -> Value {
        let players = self.roster.choices.iter().map(|choice| {
            json!({ "id": choice.id, "label": choice.label, "person": choice.engine.is_none() })
        });
        let (defaults, program) = (&self.defaults, self.program());
        let named = defaults.game.as_ref().map(|(_, rules)| rules.name());
        let games = program
            .clone()
            .into_iter()
            .chain(bot_arbiter_games::all().map(GameChoice::of_built_in));
        json!({
            "games": games.collect::<Vec<_>>(),
            "players": players.collect::<Value>(),
            "game": program.as_ref().map(|program| &*program.name).or(named),
            "opponent": if program.is_some() { "random" } else { "medium" },
            "options": defaults.options,
            "clock": clock_text(&defaults.time),
        })
    }

    /// The ids of the players, less the bundled engines that decline `game`.
    pub(super) fn willing_players(&self, game: &str) -> Result<Vec<String>, Error> {
        let rules = self.rules(game)?;
        let is_named = self.defaults.game.as_ref().is_some_and(|(_, named)| named.name() == game);
        let options = if is_named { self.defaults.options.clone() } else { Options::new() };
        let start = rules.start(&options, 0)?;
        let table = Table::new(rules, start, Default::default());
        let willing =
            self.roster.choices.iter().filter(|it| it.require_willing(&table, &self.host).is_ok());
        Ok(willing.map(|choice| choice.id.clone()).collect())
    }
}

/// A game clock as a person would type it, such as `5m+3s`.
pub(super) fn clock_text(time: &TimeControl) -> Option<String> {
    let text = |time: Duration| match time.as_nanos() % 60_000_000_000 {
        0 => format!("{}m", time.as_secs() / 60),
        _ => format!("{}s", time.as_secs_f64()),
    };
    time.spell_clock(text)
}

impl GameChoice {
    fn of_built_in(about: &About) -> Self {
        let options = about.options.iter().map(|option| {
            json!({
                "name": option.name,
                "default": option.default,
                "choices": option.choices,
                "meaning": option.meaning,
            })
        });
        Self {
            name: about.name.into(),
            title: about.title.into(),
            summary: about.summary,
            rules: about.rules.into(),
            seats: about.seats.map(Into::into),
            options: options.collect(),
        }
    }

    /// A rules program tells only its name, its rules, its seats and its options' defaults.
    pub(super) fn of_program(rules: &dyn Rules) -> Self {
        let options =
            rules.start(&Options::new(), 0).map(|start| start.options()).unwrap_or_default();
        let options = options.iter().map(|(name, default)| {
            let usual = plain_text(default);
            json!({ "name": name, "default": usual, "choices": format!("usually {usual}"), "meaning": "" })
        });
        Self {
            name: rules.name().into(),
            title: rules.name().into(),
            summary: "The game of your rules program.",
            rules: rules.description().unwrap_or_default().into(),
            seats: rules.seats().map(Into::into),
            options: options.collect(),
        }
    }
}
