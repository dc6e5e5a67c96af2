//! How an engine is built and run, as its `engine.toml` says or as its files suggest.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::command_line;
use crate::entrant::language::Language;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::text::{CommandText, TomlFile};

pub(super) const ENGINE_TOML: &str = "engine.toml";

/// Commands to run in an engine's folder.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Recipe {
    /// The words of each command of the build, in order.
    pub(super) build: Vec<Vec<String>>,
    pub(super) run: Launch,
    pub(super) language: Option<&'static Language>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Launch {
    Words(Vec<String>),
    /// Whichever executable the build leaves under this path.
    Product(PathBuf),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EngineToml {
    build: Option<toml::Spanned<CommandText>>,
    run: toml::Spanned<CommandText>,
}

impl Recipe {
    /// Reads the `engine.toml` in `folder`.
    pub(super) fn read(folder: &Path, monitor: &dyn Monitor) -> Result<Self, Error> {
        let file = TomlFile::read(&folder.join(ENGINE_TOML), ENGINE_TOML, monitor)?;
        let EngineToml { build, run } = file.convert(file.table()?, &[])?;
        let split = |command: &toml::Spanned<CommandText>| {
            let line = command.get_ref().line();
            if !line.is_empty() && folder.join(&line).is_file() {
                return Ok(vec![line]);
            }
            command_line::split(&line).map_err(|error| file.at(command.span().start, error))
        };
        let build = match build.filter(|build| !build.get_ref().line().trim().is_empty()) {
            // `cc *.c` and `make && strip bot` mean what they do in a terminal.
            Some(build) if needs_shell(build.get_ref()) => {
                vec![words(["sh", "-c", &build.get_ref().line()])]
            }
            Some(build) => vec![split(&build)?],
            None => Vec::new(),
        };
        Ok(Self { build, run: Launch::Words(split(&run)?), language: None })
    }
}

fn needs_shell(command: &CommandText) -> bool {
    let CommandText::Line(line) = command else { return false };
    let sets_variable = line.split_whitespace().next().is_some_and(|word| word.contains('='));
    sets_variable || line.trim().contains(['*', '?', '&', '|', ';', '<', '>', '$', '`', '\n'])
}

pub(super) fn words<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(Into::into).collect()
}

/// A path within the folder as an argument, which no program can take for an option.
pub(super) fn argument(path: &Path) -> String {
    Path::new(".").join(path).to_string_lossy().into_owned()
}
