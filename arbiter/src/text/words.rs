//! Small pieces of messages.

use std::fmt::Display;

use serde_json::Value;

use super::inert::Inert;

/// A `number` of things, as in "1 game" or "2 games".
pub fn count<N: Display + From<u8> + PartialEq>(number: N, noun: &str) -> String {
    format!("{number} {noun}{}", if number == N::from(1) { "" } else { "s" })
}

/// The first line of a stranger's text, fit for a terminal.
pub(crate) fn first_line(text: &str) -> Inert<'_> {
    Inert(text.lines().next().unwrap_or_default())
}

/// A JSON value as the command line would give it: a string has no quotes.
pub fn plain_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

/// The [`plain_text`] of a value, or of each of an array of them.
pub(crate) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        other => vec![plain_text(other)],
    }
}
