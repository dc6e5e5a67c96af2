//! Reads a user's JSON into a game's typed options and state, or says what is wrong with it.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{About, Game, Options, RulesError};

/// How many characters of a user's text a message repeats.
const QUOTED_CHARS: usize = 40;
/// How many characters of a JSON error are kept: it may quote a string of any length.
const ERROR_CHARS: usize = 160;

/// Checks the names and types of `given`. Ranges are the game's to check.
pub(crate) fn options<G: Game>(given: &Options) -> Result<G::Options, RulesError> {
    for (name, value) in given {
        let known = G::ABOUT.options.iter().any(|option| option.name == name);
        if !known || G::Options::deserialize(&json!({ name: value })).is_err() {
            return Err(bad_option(G::ABOUT, name, value));
        }
    }
    G::Options::deserialize(given).map_err(|error| RulesError::Options(error.to_string()))
}

/// The refusal of `value` for the option `name`, with the valid choices.
pub(crate) fn bad_option(about: &About, name: &str, value: impl Display) -> RulesError {
    let game = about.name;
    let text = match about.options.iter().find(|option| option.name == name) {
        Some(option) => {
            let value = excerpt(&value.to_string(), QUOTED_CHARS);
            format!("{game}'s option {name} cannot be {value}: it takes {}", option.choices)
        }
        None if about.options.is_empty() => {
            format!("{game} has no options, so {} cannot be set", quoted(name))
        }
        None => {
            let hint = suggestion(name, about.options.iter().map(|option| option.name));
            let described = |o: &crate::AboutOption| format!("{} ({})", o.name, o.choices);
            let valid: Vec<String> = about.options.iter().map(described).collect();
            format!("{game} has no option {}{hint}; it has {}", quoted(name), valid.join(", "))
        }
    };
    RulesError::Options(text)
}

/// Validates `state`. A refusal shows a valid one.
pub(crate) fn game<G: Game>(options: &G::Options, state: &Value) -> Result<G, RulesError> {
    let loaded = typed_state::<G>(state).and_then(|state| G::from_state(options, &state));
    loaded.map_err(|error| {
        let RulesError::State(problem) = error else { return error };
        let mut text = format!("not a valid {} state: {problem}", G::ABOUT.name);
        if let Ok(example) = G::new(options, 0).or_else(|_| G::new(&G::Options::default(), 0)) {
            text += &format!("\nA valid one: {}", json!(example.state()));
        }
        RulesError::State(text)
    })
}

fn typed_state<G: Game>(state: &Value) -> Result<G::State, RulesError> {
    if !state.is_object() {
        return Err(RulesError::State("it must be a JSON object".to_owned()));
    }
    serde_path_to_error::deserialize(state)
        .map_err(|error| RulesError::State(excerpt(&error.to_string(), ERROR_CHARS)))
}

/// ` (did you mean hex?)` if one of `names` is near to `typed`, and otherwise nothing.
pub(crate) fn suggestion<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> String {
    let typed = excerpt(typed, QUOTED_CHARS).to_lowercase();
    names
        .map(|name| (strsim::jaro(&typed, name), name))
        .filter(|&(similarity, _)| similarity > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(String::new, |(_, name)| format!(" (did you mean {name}?)"))
}

/// A user's text in quotes, shortened and escaped.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text, QUOTED_CHARS))
}

/// The first `limit` characters of `text`, with all but printable ASCII escaped.
fn excerpt(text: &str, limit: usize) -> String {
    let mut shown = String::new();
    let mut characters = text.chars();
    for character in characters.by_ref().take(limit) {
        match character {
            ' '..='~' => shown.push(character),
            _ => shown.extend(character.escape_default()),
        }
    }
    if characters.next().is_some() {
        shown.push_str("...");
    }
    shown
}
