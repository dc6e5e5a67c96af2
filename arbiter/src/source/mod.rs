//! From what a user typed for an engine or an observer to a program that can be started.
//!
//! Whatever can be known to fail is refused here, with its cause and fix, before any game.

mod command_line;
mod file;
mod fingerprint;

use std::path::{Path, PathBuf};

use crate::error::{Error, refuse};
use crate::language::Language;
use crate::program::Program;

/// The engines that ship with the command. This library knows none of them.
pub trait Bundled {
    /// The engine that `words` name, such as `["builtin:random"]`, or `None` if they are not
    /// about a bundled engine at all.
    fn find(&self, words: &[String]) -> Option<Result<Source, Error>>;
}

/// No bundled engines.
impl Bundled for () {
    fn find(&self, _: &[String]) -> Option<Result<Source, Error>> {
        None
    }
}

/// A program, and what is known of where it came from.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) program: Program,
    /// A name for it, for want of a better one.
    pub(crate) name: String,
    /// A longer name, for when the short one is taken.
    pub(crate) long_name: Option<String>,
    /// As in [`Entry::version`](crate::Entry::version).
    pub(crate) version: String,
    pub(crate) language: Option<&'static Language>,
}

impl Source {
    /// A program that declares its own version, which must change whenever its play does, and so
    /// covers its arguments.
    pub fn versioned(program: Program, name: &str, version: &str) -> Self {
        Self {
            program,
            name: name.into(),
            long_name: None,
            version: version.into(),
            language: None,
        }
    }

    /// Finds what `text` names: an existing file, a bundled engine, or else a command line.
    /// Paths are relative to `dir`, and the program runs there.
    pub fn find(text: &str, dir: &Path, bundled: &dyn Bundled) -> Result<Self, Error> {
        let dir = std::path::absolute(dir).map_err(|e| Error::host("find the folder", &e))?;
        if !text.is_empty() && dir.join(text).exists() {
            return Self::from_words(&[text.into()], dir.join(text), &dir);
        }
        let words = command_line::split(text)?;
        if let Some(found) = bundled.find(&words) {
            return found;
        }
        let path = command_line::find_program(text, &words, &dir)?;
        Self::from_words(&words, path, &dir)
    }

    /// The program, ready to start.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// `path` is the file that the first of `words` names.
    fn from_words(words: &[String], path: PathBuf, dir: &Path) -> Result<Self, Error> {
        if path.is_dir() {
            refuse!("{} is a folder. Name the program inside it.", words[0]);
        }
        let path: PathBuf = path.components().collect();
        let interpreter = Language::of_interpreter(&path);
        let script = interpreter.map(|l| command_line::find_script(l, words, dir)).transpose()?;
        let (mut program, language) = file::program(&path, &words[0], dir)?;
        program.args.extend(words[1..].iter().map(Into::into));
        let arguments = words[1..].iter().map(|word| (word.as_str(), dir.join(word)));
        let own = interpreter.is_none().then(|| ("", path.clone()));
        let main = script.flatten().unwrap_or(path);
        let name = main.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let folder = main.parent().filter(|parent| *parent != dir).and_then(Path::file_name);
        Ok(Self {
            long_name: folder.map(|folder| format!("{}/{name}", folder.display())),
            name,
            version: fingerprint::of_words(own.into_iter().chain(arguments))?,
            language: interpreter.or(language),
            program,
        })
    }
}
