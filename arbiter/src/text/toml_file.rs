//! Reading a TOML file that a person wrote, and pointing at what is wrong in it.

use std::fmt;
use std::path::Path;

use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue};

use super::inert::excerpt;
use super::text_file::read_text;
use crate::error::Error;
use crate::monitor::Monitor;

/// A file's text, kept so that a value that proves wrong later can still be given its line.
pub(crate) struct TomlFile {
    name: String,
    text: String,
}

impl TomlFile {
    /// Reads the file at `path`, which messages call `name`.
    pub(crate) fn read(path: &Path, name: &str, monitor: &dyn Monitor) -> Result<Self, Error> {
        Ok(Self { name: name.into(), text: read_text(path, monitor)? })
    }

    /// This file, with each string of a top-level key or array, quotes and all, replaced as `rewrite`
    /// says. The strings need not be valid.
    pub(crate) fn with_strings(self, rewrite: impl Fn(&str) -> Option<String>) -> Self {
        let table = DeTable::parse_recoverable(&self.text).0;
        let values = table.get_ref().values().flat_map(|value| match value.get_ref() {
            DeValue::Array(items) => items.iter().collect(),
            _ => vec![value],
        });
        let mut spans: Vec<_> =
            values.filter(|it| it.get_ref().is_str()).map(toml::Spanned::span).collect();
        spans.sort_by_key(|span| span.start);
        let mut text = self.text.clone();
        for span in spans.into_iter().rev() {
            if let Some(string) = text.get(span.clone()).and_then(&rewrite) {
                text.replace_range(span, &string);
            }
        }
        Self { name: self.name.clone(), text }
    }

    /// The file's keys and values, each with its place.
    pub(crate) fn table(&self) -> Result<toml::Spanned<DeTable<'_>>, Error> {
        DeTable::parse(&self.text).map_err(|error| self.locate(&error, &[]))
    }

    /// A table or value of this file as a `T`. An unknown key may be a misspelling of one of the
    /// `removed` keys, which the caller has read itself.
    pub(crate) fn convert<'a, T: Deserialize<'a>>(
        &self,
        part: impl IntoDeserializer<'a, toml::de::Error>,
        removed: &[&str],
    ) -> Result<T, Error> {
        T::deserialize(part.into_deserializer()).map_err(|error| self.locate(&error, removed))
    }

    /// Reads these `keys` as a `T`, and removes them from the `table`.
    pub(crate) fn take<'a, T: Deserialize<'a>>(
        &self,
        table: &mut toml::Spanned<DeTable<'a>>,
        keys: &[&str],
    ) -> Result<T, Error> {
        let own = keys.iter().filter_map(|key| table.get_mut().remove_entry(*key)).collect();
        self.convert(toml::Spanned::<DeTable<'a>>::new(table.span(), own), &[])
    }

    fn locate(&self, error: &toml::de::Error, more_keys: &[&str]) -> Error {
        let mut problem = reword(error.message(), more_keys);
        let Some(span) = error.span().filter(|span| *span != (0..0)) else {
            return self.about(Error::User(problem));
        };
        // A key that is added at the end of a file joins the last table.
        let mut above = self.text.get(..span.start).unwrap_or_default().split_inclusive('\n');
        if error.message().starts_with("unknown field")
            && above.any(|it| it.starts_with('[') && it.ends_with('\n'))
        {
            problem += "\nA key of the whole file must stand above the first [table].";
        }
        self.at(span.start, Error::User(problem))
    }

    /// Applies `read` to a value, and adds the value's line to any error.
    pub(crate) fn check<T, U>(
        &self,
        value: &toml::Spanned<T>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<U, Error> {
        read(value.get_ref()).map_err(|error| self.at(value.span().start, error))
    }

    /// The same for a key that may be absent.
    pub(crate) fn check_key<T, U>(
        &self,
        key: &Option<toml::Spanned<T>>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<Option<U>, Error> {
        key.as_ref().map(|value| self.check(value, read)).transpose()
    }

    pub(crate) fn about(&self, error: Error) -> Error {
        error.about(&self.name)
    }

    /// Adds to `error` the file's name, and the line that holds the byte at `offset`.
    pub(crate) fn at(&self, offset: usize, error: Error) -> Error {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let index = memchr::memchr_iter(b'\n', before).count();
        let line = self.text.lines().nth(index).unwrap_or_default();
        let (advice, line) = (lookalike_advice(line), excerpt(line.trim(), 200));
        match error.about(format_args!("{}, line {}", self.name, index + 1)) {
            Error::User(text) => Error::User(format!("{text}\nThe line is: {line}{advice}")),
            other => other,
        }
    }
}

/// A line of advice for an error about `text`, if that has a character which a word processor or a
/// web page puts in place of a quote or a space. An apostrophe inside a word is no quote.
pub(crate) fn lookalike_advice(text: &str) -> &'static str {
    let opens_with_apostrophe = text.split([' ', '=', '[']).any(|word| word.starts_with('’'));
    if text.contains(['“', '”', '„', '‘', '‚']) || opens_with_apostrophe {
        "\nIt has curly quotes, as a word processor writes them. Retype them as straight ones: \""
    } else if text.contains(['\u{a0}', '\u{2007}', '\u{202f}']) {
        "\nIt has a no-break space, as text copied from a web page may. Retype its spaces."
    } else {
        ""
    }
}

/// Puts serde's complaint about a name in a user's words, with the nearest valid one.
fn reword(message: &str, more_keys: &[&str]) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let kind = match message.split('`').next() {
        Some("unknown field ") => "key",
        Some("unknown variant ") => "value",
        Some("missing field ") => {
            return format!("the key {} is missing", quoted.next().unwrap_or_default());
        }
        _ => return without_type_names(message.trim()),
    };
    let typed = quoted.next().unwrap_or_default();
    let valid: Vec<&str> =
        quoted.chain(more_keys.iter().copied().filter(|_| kind == "key")).collect();
    let similarity = |name: &str| strsim::jaro_winkler(&typed.to_lowercase(), name);
    let nearest = valid.iter().max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
    let hint = nearest.map(|name| format!(" The nearest is {name}.")).unwrap_or_default();
    format!(
        "there is no {kind} {}.{hint}\nThe {kind}s are: {}",
        excerpt(typed, 100),
        valid.join(", ")
    )
}

/// Puts the Rust type at the end of serde's `message`, if it has one, in a user's words.
fn without_type_names(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else { return message.into() };
    let expected = match expected {
        "u32" | "u64" => "a whole number, 0 or more",
        "a nonzero u16" => "a whole number from 1 to 65535",
        "f64" => "a number without quotes, such as 0.6",
        "a boolean" => "true or false",
        "a sequence" => "an array, or tables in double brackets",
        other => other,
    };
    format!("{found}, expected {expected}")
}

/// A command as a file gives it: one line, or an array of words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CommandText {
    Line(String),
    Words(Vec<String>),
}

impl CommandText {
    /// The command as one line, which splits back into the same words.
    pub(crate) fn line(&self) -> String {
        match self {
            Self::Line(line) => line.clone(),
            Self::Words(words) => {
                shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
            }
        }
    }
}

impl<'de> Deserialize<'de> for CommandText {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct CommandVisitor;

        impl<'de> Visitor<'de> for CommandVisitor {
            type Value = CommandText;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a command line in quotes, or an array of words")
            }

            fn visit_str<E: de::Error>(self, line: &str) -> Result<CommandText, E> {
                Ok(CommandText::Line(line.into()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, words: A) -> Result<CommandText, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(words))
                    .map(CommandText::Words)
            }
        }

        from.deserialize_any(CommandVisitor)
    }
}
