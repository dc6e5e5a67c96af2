//! The keys of a tournament file for a knockout.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::format_keys::FormatKeys;
use crate::config::settings::Format;
use crate::error::{Error, refuse};
use crate::text::TomlFile;

pub(super) const KEYS: [&str; 2] = ["seeding", "top"];

/// Who plays in a knockout, and in what order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Seeding {
    /// The run whose ranking gives the order.
    pub(crate) run: Option<PathBuf>,
    /// How many of the best seeds play.
    pub(crate) top: Option<usize>,
}

#[derive(Deserialize)]
pub(super) struct KnockoutKeys {
    seeding: Option<Spanned<PathBuf>>,
    top: Option<Spanned<usize>>,
}

impl KnockoutKeys {
    /// Checks the keys of a file in `dir` that has this `format`.
    pub(super) fn read(
        &self,
        text: &TomlFile,
        dir: &Path,
        format: Format,
    ) -> Result<Seeding, Error> {
        let knockout = FormatKeys { text, name: "knockout", applies: format == Format::Knockout };
        Ok(Seeding {
            run: knockout.read(&self.seeding, |run| Ok(dir.join(run)))?,
            top: knockout.read(&self.top, |&count| match count {
                2.. => Ok(count),
                _ => refuse!("a knockout needs 2 entrants or more"),
            })?,
        })
    }
}
