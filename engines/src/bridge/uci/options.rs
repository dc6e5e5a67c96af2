//! The options that a UCI program declares, and the user's settings checked against them.
//!
//! UCI has no way to refuse a setting, so a mistyped one would silently change a match.

use std::collections::HashMap;

use crate::bridge::Setting;

/// Declarations beyond this many bytes are forgotten.
const MAX_BYTES: usize = 16 << 20;
/// How many options an error lists.
const MAX_LISTED: usize = 60;

#[derive(Default)]
pub(super) struct Options {
    declared: Vec<(String, Kind)>,
    /// The index of each, by its name in small letters.
    places: HashMap<String, usize>,
    bytes: usize,
}

enum Kind {
    Button,
    Number { min: i64, max: i64 },
    OneOf(Vec<String>),
    Text,
}

impl Options {
    /// Notes the `words` after `option name`. They replace any earlier ones of that name.
    pub(super) fn declare(&mut self, words: &[&str]) {
        let Some(end) = words.iter().position(|&word| word == "type") else { return };
        self.bytes += words.iter().map(|word| word.len()).sum::<usize>();
        if self.bytes <= MAX_BYTES {
            let option = (words[..end].join(" "), Kind::read(&words[end + 1..]));
            let place = *self.places.entry(option.0.to_lowercase()).or_insert(self.declared.len());
            match self.declared.get_mut(place) {
                Some(earlier) => *earlier = option,
                None => self.declared.push(option),
            }
        }
    }

    /// The command that applies `setting`, or what is wrong with it.
    pub(super) fn command(&self, setting: &Setting) -> Result<String, String> {
        let wanted = setting.name.as_str();
        let found = self.places.get(&wanted.to_lowercase()).map(|&place| &self.declared[place]);
        let Some((name, kind)) = found else {
            let mut names: Vec<&str> = self.declared.iter().map(|it| it.0.as_str()).collect();
            if names.len() > MAX_LISTED {
                names.splice(MAX_LISTED.., ["..."]);
            }
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(format!("the program has no option {wanted}. Its options: {names}"));
        };
        let given = setting.value.as_str();
        if name == "UCI_Chess960" && given.eq_ignore_ascii_case("true") {
            return Err("Chess960 is not played here, so leave UCI_Chess960 off".into());
        }
        let refusal = |takes: String| format!("the option {name} takes {takes}, not {given:?}");
        let value = match kind {
            Kind::Button => return Ok(format!("setoption name {name}")),
            Kind::Number { min, max }
                if !given.parse().is_ok_and(|n| (*min..=*max).contains(&n)) =>
            {
                return Err(refusal(format!("a whole number from {min} to {max}")));
            }
            Kind::OneOf(choices) => choices
                .iter()
                .find(|choice| choice.eq_ignore_ascii_case(given))
                .ok_or_else(|| refusal(choices.join(" or ")))?,
            Kind::Text if given.is_empty() => "<empty>",
            Kind::Number { .. } | Kind::Text => given,
        };
        Ok(format!("setoption name {name} value {value}"))
    }
}

impl Kind {
    /// Reads the `words` after `type`.
    fn read(words: &[&str]) -> Self {
        let number = |key: &str| words.iter().skip_while(|&&w| w != key).nth(1)?.parse().ok();
        match (words.first().copied(), number("min"), number("max")) {
            (Some("button"), ..) => Self::Button,
            (Some("check"), ..) => Self::OneOf(vec!["true".into(), "false".into()]),
            (Some("spin"), Some(min), Some(max)) => Self::Number { min, max },
            (Some("combo"), ..) if words.contains(&"var") => {
                Self::OneOf(words.split(|&w| w == "var").skip(1).map(|w| w.join(" ")).collect())
            }
            _ => Self::Text,
        }
    }
}
