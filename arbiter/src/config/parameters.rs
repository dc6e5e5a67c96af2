//! An engine's own options: one that a user sets, and those that a run tunes.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::{Error, refuse};
use crate::text::excerpt;
use crate::text::plain_text;

const MAX_NAME_BYTES: usize = 200;
const MAX_TUNED: usize = 10_000;
/// The largest magnitude of a parameter, which is stored to twelve digits.
const MAX_MAGNITUDE: f64 = 1e12;

/// Reads `NAME=VALUE`. The value is a number or a boolean if JSON spells one just so.
pub(super) fn parse_option(text: &str) -> Result<(String, Value), Error> {
    let Some((name, value)) = text.split_once('=').filter(|_| !text.contains(char::is_control))
    else {
        refuse!("write option.NAME=VALUE, on one line; not {:?}", excerpt(text, 100));
    };
    let (name, value) = (name.trim(), value.trim());
    check_name(name)?;
    let typed = serde_json::from_str::<Value>(value).ok();
    let typed = typed.filter(|it| (it.is_number() || it.is_boolean()) && plain_text(it) == value);
    Ok((name.into(), typed.unwrap_or(value.into())))
}

/// An option as [`parse_option`] reads it.
pub(super) fn spell_option((name, value): (&String, &Value)) -> String {
    format!("{name}={}", plain_text(value))
}

fn check_name(name: &str) -> Result<(), Error> {
    let is_bad = |letter: char| letter == '=' || letter.is_control();
    if !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.contains(is_bad) {
        refuse!(
            "an option's name has from 1 to {MAX_NAME_BYTES} bytes, on one line and with no =; not {:?}",
            excerpt(name, 100)
        );
    }
    Ok(())
}

/// A numeric option that a run tunes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// The option's name.
    pub name: String,
    /// Its value before the first game.
    pub start: f64,
    /// The least value that is ever tried.
    pub min: f64,
    /// The greatest value that is ever tried.
    pub max: f64,
    /// How far either side of its present value it is tried, by the end of the run.
    pub step: f64,
    /// The share of `step` by which one net win moves it, by the end of the run.
    pub rate: f64,
    /// Whether the engine is given only whole numbers.
    pub whole: bool,
}

impl Parameter {
    /// `value` as the engine is given it.
    pub fn as_option(&self, value: f64) -> Value {
        match self.whole {
            true => (value.round() as i64).into(),
            // Six significant digits, which is more than any run can tell.
            false => {
                format!("{value:.5e}").parse().unwrap_or(value).clamp(self.min, self.max).into()
            }
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let Self { start, min, max, step, rate, .. } = *self;
        check_name(&self.name)?;
        if !(-MAX_MAGNITUDE <= min && min < max && max <= MAX_MAGNITUDE) {
            refuse!("min must be below max, and both within {MAX_MAGNITUDE:e} of 0");
        } else if !(min..=max).contains(&start) {
            refuse!("start must be from min to max, and {start} is not");
        } else if !(step > 0.0 && step <= max - min) {
            refuse!("step must be above 0, and no more than max less min");
        } else if !(rate > 0.0 && rate <= 1.0) {
            refuse!("rate must be above 0, and no more than 1");
        }
        Ok(())
    }

    pub(super) fn check_all(all: &[Self]) -> Result<(), Error> {
        let mut seen = HashSet::new();
        if all.len() > MAX_TUNED {
            refuse!("a run tunes at most {MAX_TUNED} parameters");
        } else if let Some(twice) =
            all.iter().find(|parameter| !seen.insert(parameter.name.to_lowercase()))
        {
            refuse!("the parameter {} is listed twice", excerpt(&twice.name, 100));
        }
        all.iter().try_for_each(Self::check)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_keeps_its_spelling_and_is_a_number_where_it_can_be() {
        for (text, value) in [
            ("16", json!(16)),
            ("-0.5", json!(-0.5)),
            ("true", json!(true)),
            ("007", json!("007")),
            ("1.50", json!("1.50")),
            ("null", json!("null")),
            ("a=b c", json!("a=b c")),
            ("", json!("")),
        ] {
            assert_eq!(parse_option(&format!("My Name = {text}")), Ok(("My Name".into(), value)));
        }
        assert!(["x", "=1", "a=1\nquit"].iter().all(|text| parse_option(text).is_err()));
    }
}
