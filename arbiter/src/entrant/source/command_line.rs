//! Splitting a command line as a shell would, and finding the program and script that it names.

use std::path::{Path, PathBuf, is_separator};

use super::file;
use crate::config::Limits;
use crate::entrant::confine::granted_program;
use crate::entrant::language::Language;
use crate::error::{Error, refuse};
use crate::process::{Program, is_executable, on_path, os};
use crate::text::lookalike_advice;

const SHELL_OPERATORS: [&str; 9] = ["|", "||", "&&", "&", "<", ">", ">>", "2>", "2>&1"];

/// The words of `text`: at least one.
pub(super) fn split(text: &str) -> Result<Vec<String>, Error> {
    let Some(words) = shlex::split(&os::in_posix_quoting(text)) else {
        refuse!("there is no file {text}, and as a command line it has a quote that never closes");
    };
    if words.first().is_none_or(String::is_empty) {
        refuse!("an engine cannot be empty. Give a file, a command line or builtin:random");
    }
    let is_bare = |word: &&String| text.split_whitespace().any(|bare| bare == *word);
    let mut operators = words.iter().filter(|word| SHELL_OPERATORS.contains(&word.as_str()));
    if let Some(operator) = operators.find(is_bare) {
        refuse!(
            "{operator} needs a shell, and commands are run without one.\n\
             To have one, make this the command: sh -c {}",
            shlex::try_quote(text).unwrap_or_default()
        );
    }
    Ok(words)
}

/// A command whose files have been found.
pub(super) struct Command {
    pub(super) program: Program,
    pub(super) language: Option<&'static Language>,
    /// The file that the first word names, unless that is only an interpreter.
    pub(super) own_file: Option<PathBuf>,
    /// The file to name it after: an interpreter's script, or else the program.
    pub(super) main_file: PathBuf,
}

/// The command that `words`, of which there is at least one, make in `dir`.
pub(super) fn resolve(words: &[String], dir: &Path) -> Result<Command, Error> {
    resolve_at(&find_program(words, dir)?, words, dir)
}

/// As [`resolve`], looking first in any PATH that `limits` set.
pub(super) fn resolve_under(
    limits: &Limits,
    words: &[String],
    dir: &Path,
) -> Result<Command, Error> {
    granted_program(&words[0], limits)
        .map_or_else(|| resolve(words, dir), |path| resolve_at(&path, words, dir))
}

/// As [`resolve`], where the first word is the file at `path`, even if the PATH has a namesake.
pub(super) fn resolve_at(path: &Path, words: &[String], dir: &Path) -> Result<Command, Error> {
    if path.is_dir() {
        refuse!("{} is a folder, which takes no arguments. Put them in its engine.toml.", words[0]);
    }
    let path: PathBuf = path.components().collect();
    let interpreter = Language::of_interpreter(&path);
    let script = interpreter.map(|language| find_script(language, words, dir)).transpose()?;
    let (mut program, language) = match interpreter {
        // It may be a version manager's script, which must stay recognisable as an interpreter.
        Some(_) if is_executable(&path) => {
            (Program { dir: dir.into(), ..Program::new(&path, [""; 0]) }, None)
        }
        _ => file::program(&path, &words[0], dir)?,
    };
    program.args.extend(words[1..].iter().map(Into::into));
    Ok(Command {
        program,
        language: interpreter.or(language),
        own_file: interpreter.is_none().then(|| path.clone()),
        main_file: script.flatten().unwrap_or(path),
    })
}

/// The file that the first of `words` names: a path from `dir`, or a program on the PATH.
fn find_program(words: &[String], dir: &Path) -> Result<PathBuf, Error> {
    let word = &words[0];
    let mut local = [dir.join(word)].into_iter().chain(os::candidates(word, &[dir.into()]));
    if let Some(path) = on_path(word).or_else(|| local.find(|path| path.exists())) {
        return Ok(path);
    }
    let advice = lookalike_advice(&words.join(" "));
    if !advice.is_empty() {
        refuse!("there is no program or file {word}.{advice}");
    } else if word.split_once('=').is_some_and(|(name, _)| !name.contains('/')) {
        let line = words.join(" ");
        refuse!("commands are run without a shell. To set a variable, write: env {line}");
    } else if word.contains(is_separator) || Language::of_file(word.as_ref()).is_some() {
        return Err(no_such_file(word, dir));
    }
    refuse!(
        "{word} is neither a file in {} nor a program on the PATH.\n\
         Check the spelling, install it, or give its path. An engine is a file, a folder, a \
         command line or builtin:NAME.",
        dir.display()
    )
}

/// The source file among an interpreter's arguments. A missing one would otherwise show only as
/// a crash, and be scored.
fn find_script(
    language: &'static Language,
    words: &[String],
    dir: &Path,
) -> Result<Option<PathBuf>, Error> {
    let gives_code = |word: &&String| ["-c", "-e", "-m", "-cp"].contains(&word.as_str());
    let mut arguments = words[1..].iter().take_while(|word| !gives_code(word));
    let Some(word) = arguments.find(|word| !word.starts_with('-')) else { return Ok(None) };
    let path = dir.join(word);
    if path.is_file() {
        file::check_line_ends(&path, word, language)?;
        Ok(Some(path))
    } else if Language::of_file(&path) == Some(language) {
        Err(no_such_file(word, dir))
    } else {
        Ok(None)
    }
}

fn no_such_file(word: &str, dir: &Path) -> Error {
    let place = match Path::new(word).is_absolute() {
        true => String::new(),
        false => format!(" in {}", dir.display()),
    };
    Error::User(format!(
        "there is no file {word}{place}.\nCheck the path, and build the program if it needs building."
    ))
}
