//! How an engine is built and run, as its `engine.toml` says or as its files suggest.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::tree::Tree;
use super::{command_line, foreign};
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
    /// A command that runs a Python module, whose package is in the folder `base`.
    Module {
        words: Vec<String>,
        base: PathBuf,
    },
    /// Whichever executable the build leaves under this path.
    Product(PathBuf),
}

impl Launch {
    /// The command's first word, if that is known before the build.
    pub(super) fn program(&self) -> Option<&str> {
        match self {
            Self::Words(words) | Self::Module { words, .. } => words.first().map(String::as_str),
            Self::Product(_) => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EngineToml {
    build: Option<toml::Spanned<CommandText>>,
    run: toml::Spanned<CommandText>,
}

impl Recipe {
    /// Reads the `engine.toml` in `tree`, if it has one. Windows ignores the case of that name, and
    /// Notepad adds `.txt` to it. A file that is only named alike is passed over if it is not valid.
    pub(super) fn find(tree: &Tree, monitor: &dyn Monitor) -> Result<Option<Self>, Error> {
        if tree.has(ENGINE_TOML) {
            return Self::read(&tree.root, ENGINE_TOML, monitor).map(Some);
        }
        let names = tree.files.iter().filter_map(|file| file.to_str());
        let mut alike =
            names.filter(|it| it.to_lowercase().trim_end_matches(".txt") == ENGINE_TOML);
        Ok(alike.find_map(|name| Self::read(&tree.root, name, monitor).ok()))
    }

    /// Reads the file `name` in `folder` as an `engine.toml`.
    pub(super) fn read(folder: &Path, name: &str, monitor: &dyn Monitor) -> Result<Self, Error> {
        let file = TomlFile::read(&folder.join(name), name, monitor)?
            .with_strings(|string| foreign::with_literal_backslashes(string, folder));
        let EngineToml { mut build, mut run } = file.convert(file.table()?, &[])?;
        for command in build.iter_mut().chain([&mut run]) {
            match command.get_mut() {
                CommandText::Line(line) => *line = foreign::line_with_slashes(line, folder),
                CommandText::Words(words) => *words = foreign::words_with_slashes(words, folder),
            }
        }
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

/// A word of a command as it is shown. One that is a Python script of the arbiter's is left out.
pub(super) fn shown_word(word: &str) -> &str {
    if word.starts_with("\"\"\"") { "..." } else { word }
}

/// A path within the folder as an argument, which no program can take for an option.
pub(super) fn argument(path: &Path) -> String {
    Path::new(".").join(path).to_string_lossy().into_owned()
}
