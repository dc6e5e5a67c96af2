//! The keys of a tournament file for a term's ladder.

use std::num::NonZero;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::format_keys::FormatKeys;
use crate::config::settings::{Format, Settings};
use crate::config::time::{Time, parse_time};
use crate::error::{Error, refuse};
use crate::text::{TomlFile, excerpt};

pub(super) const KEYS: [&str; 5] =
    ["deadline", "upload_size", "uploads_per_hour", "upload_space", "final_games"];
/// The games of each new version, unless the file says.
pub(super) const LADDER_GAMES: u64 = 20;
/// The games against each of the staff in the gauntlet that ends a ladder, unless the file says.
const FINAL_GAMES: u64 = 100;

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

/// What a ladder needs of its file, beside its settings.
#[derive(Clone, Debug, Default)]
pub(crate) struct LadderRules {
    pub(crate) deadline: Option<Time>,
    pub(crate) uploads: UploadLimits,
}

#[derive(Deserialize)]
pub(super) struct LadderKeys {
    deadline: Option<Spanned<toml::Value>>,
    upload_size: Option<Spanned<String>>,
    uploads_per_hour: Option<Spanned<NonZero<usize>>>,
    upload_space: Option<Spanned<String>>,
    final_games: Option<Spanned<NonZero<u64>>>,
}

impl LadderKeys {
    /// The gauntlet that ends a `ladder`.
    pub(super) fn final_of(&self, ladder: &Settings) -> Settings {
        let games = self.final_games.as_ref().map_or(FINAL_GAMES, |games| games.get_ref().get());
        Settings { format: Format::Gauntlet, games, anchor: None, ..ladder.clone() }
    }

    /// Checks the keys of a file that has this `format`.
    pub(super) fn read(&self, text: &TomlFile, format: Format) -> Result<LadderRules, Error> {
        let ladder = FormatKeys { text, name: "ladder", applies: format == Format::Ladder };
        ladder.read(&self.final_games, |_| Ok(()))?;
        let usual = UploadLimits::default();
        Ok(LadderRules {
            deadline: ladder.read(&self.deadline, |value| {
                parse_time(&value.as_str().map_or_else(|| value.to_string(), Into::into))
            })?,
            uploads: UploadLimits {
                size: ladder.read(&self.upload_size, |it| parse_size(it))?.unwrap_or(usual.size),
                per_hour: (ladder.read(&self.uploads_per_hour, |count| Ok(count.get()))?)
                    .unwrap_or(usual.per_hour),
                space: ladder.read(&self.upload_space, |it| parse_size(it))?.unwrap_or(usual.space),
            },
        })
    }
}

fn parse_size(text: &str) -> Result<u64, Error> {
    match crate::config::limits::parse_bytes(text)? {
        Some(bytes @ 1024..) => Ok(bytes),
        _ => refuse!("give a size of at least 1KB, such as 16MB, not {:?}", excerpt(text, 100)),
    }
}
