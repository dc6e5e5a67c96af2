//! The keys of a tournament file for a term's ladder, and for the knockout that may end it.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::config::settings::{Anchor, Format, Settings};
use crate::config::time::{Time, parse_time};
use crate::error::{Error, refuse};
use crate::text::{TomlFile, excerpt};

#[rustfmt::skip]
pub(super) const KEYS: [&str; 9] = [
    "anchor", "anchor_elo", "deadline", "upload_size", "uploads_per_hour", "upload_space", "final_games",
    "seeding", "top",
];
/// The games of each new version, unless the file says.
pub(super) const LADDER_GAMES: u64 = 20;
/// The games against each of the staff in the gauntlet that ends a ladder, unless the file says.
const FINAL_GAMES: u64 = 100;
const MAX_ANCHOR_ELO: f64 = 1e6;

/// What one student may upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UploadLimits {
    /// The size of one upload, in bytes.
    pub size: u64,
    /// The uploads in any hour.
    pub per_hour: usize,
    /// The size of all their uploads, with what is unpacked and built from them, in bytes.
    pub space: u64,
}

impl Default for UploadLimits {
    fn default() -> Self {
        Self { size: 16 << 20, per_hour: 60, space: 1 << 30 }
    }
}

/// What a ladder or a knockout needs of its file, beside its settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct Term {
    pub(crate) deadline: Option<Time>,
    pub(crate) uploads: UploadLimits,
    /// The run whose ranking seeds a knockout.
    pub(crate) seeding: Option<PathBuf>,
    /// How many of the best seeds play in it.
    pub(crate) top: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct TermKeys {
    anchor: Option<Spanned<String>>,
    anchor_elo: Option<Spanned<f64>>,
    deadline: Option<Spanned<toml::Value>>,
    upload_size: Option<Spanned<String>>,
    uploads_per_hour: Option<Spanned<NonZero<usize>>>,
    upload_space: Option<Spanned<String>>,
    final_games: Option<Spanned<NonZero<u64>>>,
    seeding: Option<Spanned<PathBuf>>,
    top: Option<Spanned<usize>>,
}

impl TermKeys {
    /// The gauntlet that ends a `ladder`.
    pub(super) fn final_of(&self, ladder: &Settings) -> Settings {
        let games = self.final_games.as_ref().map_or(FINAL_GAMES, |games| games.get_ref().get());
        Settings { format: Format::Gauntlet, games, anchor: None, ..ladder.clone() }
    }

    /// Checks the keys, and adds the anchor to `settings`. `staff` has the names of the staff, if
    /// all are known before any engine is found.
    pub(super) fn apply(
        &self,
        text: &TomlFile,
        dir: &Path,
        settings: &mut Settings,
        staff: Option<&[&str]>,
    ) -> Result<Term, Error> {
        let [ladder, knockout] = [(Format::Ladder, "ladder"), (Format::Knockout, "knockout")]
            .map(|(format, name)| KeysOf { text, name, applies: settings.format == format });
        ladder.read(&self.final_games, |_| Ok(()))?;
        let any = KeysOf { applies: true, ..ladder };
        settings.anchor = any.read(&self.anchor, |name| {
            let (anchor, staff) =
                (Anchor { name: name.clone(), elo: 0.0 }, staff.filter(|_| ladder.applies));
            staff.map_or(Ok(()), |staff| anchor.check(staff)).map(|()| anchor)
        })?;
        any.read(&self.anchor_elo, |&elo| match &mut settings.anchor {
            None => refuse!("anchor_elo is the rating of the anchor, so name that too"),
            Some(anchor) if elo.abs() <= MAX_ANCHOR_ELO => {
                Ok(std::mem::replace(&mut anchor.elo, elo))
            }
            Some(_) => refuse!("give a rating within {MAX_ANCHOR_ELO} of 0"),
        })?;
        let usual = UploadLimits::default();
        Ok(Term {
            deadline: ladder.read(&self.deadline, |value| {
                parse_time(&value.as_str().map_or_else(|| value.to_string(), Into::into))
            })?,
            uploads: UploadLimits {
                size: ladder.read(&self.upload_size, |it| parse_size(it))?.unwrap_or(usual.size),
                per_hour: (ladder.read(&self.uploads_per_hour, |count| Ok(count.get()))?)
                    .unwrap_or(usual.per_hour),
                space: ladder.read(&self.upload_space, |it| parse_size(it))?.unwrap_or(usual.space),
            },
            seeding: knockout.read(&self.seeding, |run| Ok(dir.join(run)))?,
            top: knockout.read(&self.top, |&count| match count {
                2.. => Ok(count),
                _ => refuse!("a knockout needs 2 entrants or more"),
            })?,
        })
    }
}

/// Reads the keys that only one format takes.
struct KeysOf<'a> {
    text: &'a TomlFile,
    name: &'a str,
    /// Whether the file has that format.
    applies: bool,
}

impl KeysOf<'_> {
    fn read<T, U>(
        &self,
        key: &Option<Spanned<T>>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<Option<U>, Error> {
        let read = |value: &T| match self.applies {
            true => read(value),
            false => refuse!("only format = \"{}\" takes this key", self.name),
        };
        key.as_ref().map(|value| self.text.check(value, read)).transpose()
    }
}

impl Anchor {
    /// Checks that it is one of the `staff`.
    pub(crate) fn check(&self, staff: &[&str]) -> Result<(), Error> {
        if !staff.contains(&&*self.name) {
            let (name, staff) = (excerpt(&self.name, 200), staff.join(", "));
            refuse!("the anchor {name} is no staff engine; the staff are: {staff}");
        }
        Ok(())
    }

    /// Checks that it is one of the `entrants`.
    pub(crate) fn check_plays(&self, entrants: &[&str]) -> Result<(), Error> {
        if !entrants.contains(&&*self.name) {
            let (name, all) = (excerpt(&self.name, 200), excerpt(entrants.join(", "), 500));
            refuse!("the anchor {name} does not play; the entrants are: {all}");
        }
        Ok(())
    }
}

fn parse_size(text: &str) -> Result<u64, Error> {
    match crate::config::limits::parse_bytes(text)? {
        Some(bytes @ 1024..) => Ok(bytes),
        _ => refuse!("give a size of at least 1KB, such as 16MB, not {:?}", excerpt(text, 100)),
    }
}
