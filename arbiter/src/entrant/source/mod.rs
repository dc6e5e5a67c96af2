//! From what a user typed for an engine or an observer to a program that can be started.
//!
//! Whatever can be known to fail is refused here, with its cause and fix, before any game.

mod binary;
mod build;
mod build_advice;
mod build_step;
mod candidates;
mod choice;
mod command_line;
mod csharp;
mod dependencies;
mod entry_point;
mod file;
mod fingerprint;
mod foreign;
mod kotlin;
mod project;
mod python_package;
mod recipe;
mod toolchain;
mod tree;
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use self::choice::{is_old, require_code};
use self::command_line::Command;
use self::dependencies::Shortfall;
pub(crate) use self::fingerprint::{version_of, version_of_text};
pub(crate) use self::toolchain::public_java_class;
pub(crate) use self::tree::{CACHE_MARKS, Tree, has_extension};
pub(crate) use self::watch::Watch;
use super::confine::EnginePaths;
use super::language::Language;
use crate::config::Limits;
use crate::error::Error;
use crate::monitor::Monitor;
use crate::process::{Host, Program};

/// The note that marks a copy of a submission as one whose entry point is chosen by contents too.
pub(super) const CHOICE_NOTE: &str = "chosen-by-contents";

/// The engines that ship with the command. This library knows none of them.
pub trait Bundled {
    /// The engine that `words` name, such as `["builtin:random"]`, or `None` if they are not
    /// about a bundled engine at all.
    fn find(&self, words: &[String]) -> Option<Result<Bundle, Error>>;

    /// The path and the text of each file of the starter in this language, if there is one.
    fn starter(&self, _language: &str) -> &'static [(&'static str, &'static str)] {
        &[]
    }
}

/// A bundled engine.
#[derive(Clone, Debug)]
pub struct Bundle {
    source: Source,
    /// The command that a bridge starts. It is empty for any other engine.
    bridged: Vec<String>,
}

impl Bundle {
    /// An engine that is complete in itself.
    pub fn engine(source: Source) -> Self {
        Self::bridge(source, Vec::new())
    }

    /// An engine that starts `command`, and no other process. The command is found like any
    /// other, and appended to the bridge's arguments.
    pub fn bridge(source: Source, command: Vec<String>) -> Self {
        Self { source, bridged: command }
    }

    /// The engine's source. For a bridge, `find` resolves the command that it starts.
    fn into_source(
        self,
        find: impl FnOnce(&[String]) -> Result<Source, Error>,
    ) -> Result<Source, Error> {
        if self.bridged.is_empty() {
            return Ok(self.source);
        }
        let bridged = find(&self.bridged)?;
        let mut program = self.source.program;
        program.args.push(bridged.program.path.clone().into());
        program.args.extend_from_slice(&bridged.program.args);
        program.dir.clone_from(&bridged.program.dir);
        let own = EnginePaths {
            paths: [self.source.own.paths, bridged.own.paths].concat(),
            bridged: Some(bridged.program.path),
            ..bridged.own
        };
        let version = format!("{} {}", bridged.version, self.source.version);
        Ok(Source {
            long_name: bridged.long_name.clone(),
            own,
            ..Source::versioned(program, &bridged.name, &version)
        })
    }
}

/// No bundled engines.
impl Bundled for () {
    fn find(&self, _: &[String]) -> Option<Result<Bundle, Error>> {
        None
    }
}

/// A program, and what is known of where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) program: Program,
    /// The engine's name, unless the user gives one.
    pub(crate) name: String,
    /// A longer name, for when the short one is taken.
    pub(crate) long_name: Option<String>,
    /// As in [`Entry::version`](crate::Entry::version).
    pub(crate) version: String,
    /// The games in which it has another version, and that version.
    pub(crate) game_versions: &'static [(&'static str, &'static str)],
    pub(crate) language: Option<&'static Language>,
    /// The command that was worked out for a folder, which its user did not type.
    pub(crate) inferred: Option<String>,
    /// The file that was chosen to run, if its folder has several that could be the program.
    pub(crate) entry_point: Option<PathBuf>,
    /// The packages that its files list, and that it has not been given.
    pub(crate) shortfall: Option<Shortfall>,
    pub(crate) own: EnginePaths,
    /// The files that its version is a hash of.
    hashed: Vec<PathBuf>,
}

impl Source {
    /// A program that declares its own version, which must change whenever its play does, and so
    /// covers its arguments.
    pub fn versioned(program: Program, name: &str, version: &str) -> Self {
        Self {
            own: EnginePaths { paths: vec![program.path.clone()], ..EnginePaths::default() },
            program,
            name: name.into(),
            long_name: None,
            version: version.into(),
            game_versions: &[],
            language: None,
            inferred: None,
            entry_point: None,
            shortfall: None,
            hashed: Vec::new(),
        }
    }

    /// This program, whose play has changed in some games alone. Its runs of the others still stand.
    #[must_use]
    pub fn with_game_versions(
        self,
        game_versions: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { game_versions, ..self }
    }

    /// Finds what `text` names: an existing file or folder, a bundled engine, or else a command
    /// line. Paths are relative to `dir`. Whatever needs building is built, under `limits`.
    pub fn find(
        text: &str,
        dir: &Path,
        bundled: &dyn Bundled,
        limits: &Limits,
        host: &Host,
    ) -> Result<Self, Error> {
        let dir = std::path::absolute(dir).map_err(|e| Error::host("find the folder", &e))?;
        let path = dir.join(text);
        if text.is_empty() || !path.exists() {
            let words = command_line::split(text)?;
            let Some(bundle) = bundled.find(&words) else { return Self::from_words(&words, &dir) };
            // The bridged command has been split already, perhaps at a space within a path.
            bundle?.into_source(|words| match dir.join(words.join(" ")).exists() {
                true => Self::find(&words.join(" "), &dir, &(), limits, host),
                false => Self::from_words(words, &dir),
            })
        } else if path.is_dir() {
            project::from_folder(&path, None, bundled, limits, host)
                .map_err(|error| error.about(text))
        } else if toolchain::compiled_language(&path).is_some() {
            project::from_file(&path, limits, host).map_err(|error| error.about(text))
        } else {
            Self::from_command(command_line::resolve_at(&path, &[text.into()], &dir)?, &[], &dir)
        }
    }

    /// The engine in a run's copy of a submission at `path`, built if need be. Notes on its build are
    /// kept in the folder `notes`.
    pub(super) fn of_copy(
        path: &Path,
        notes: &Path,
        bundled: &dyn Bundled,
        limits: &Limits,
        host: &Host,
    ) -> Result<Self, Error> {
        project::from_folder(path, Some(notes), bundled, limits, host)
    }

    /// A hash of each file that can change what the program does, by name.
    pub(crate) fn file_hashes(&self) -> Result<BTreeMap<String, String>, Error> {
        fingerprint::of_each(&self.program.dir, &self.hashed)
    }

    /// The program, ready to start.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Starts watching the engine's code for changes.
    pub(crate) fn watch(&self) -> Watch {
        Watch::new([&self.program.path].into_iter().chain(&self.own.bridged), &self.own.paths)
    }

    fn from_words(words: &[String], dir: &Path) -> Result<Self, Error> {
        Self::from_command(command_line::resolve(words, dir)?, &words[1..], dir)
    }

    fn from_command(command: Command, arguments: &[String], dir: &Path) -> Result<Self, Error> {
        let Command { program, language, own_file, main_file } = command;
        let arguments = arguments.iter().map(|word| (word.as_str(), dir.join(word)));
        let trusted = own_file.is_none();
        let words = own_file.map(|file| ("", file)).into_iter().chain(arguments);
        let version = fingerprint::of_words(words.clone())?;
        let paths: Vec<_> = words.map(|(_, path)| path).filter(|path| path.is_file()).collect();
        let hashed = paths.clone();
        let own = EnginePaths { paths, trusted, bridged: None };
        let name = tree::stem(&main_file);
        let folder = main_file.parent().filter(|parent| *parent != dir).and_then(Path::file_name);
        let long_name = folder.map(|folder| format!("{}/{name}", folder.display()));
        Ok(Self { long_name, language, own, hashed, ..Self::versioned(program, &name, &version) })
    }
}

/// Refuses a `folder` whose `engine.toml` cannot be read.
pub(super) fn check_recipe(folder: &Path, monitor: &dyn Monitor) -> Result<(), Error> {
    recipe::Recipe::read(folder, recipe::ENGINE_TOML, monitor).map(drop)
}
