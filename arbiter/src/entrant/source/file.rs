//! How to run one file: as a binary, by its `#!` line, or by its extension.

use std::env::{self, consts::ARCH};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::binary::Target;
use crate::entrant::language::{self, Language};
use crate::error::{Error, refuse};
use crate::process::{Program, is_executable, on_path, os};

/// The command that runs the file at `path`, which the user called `shown`, and its language.
pub(super) fn program(
    path: &Path,
    shown: &str,
    dir: &Path,
) -> Result<(Program, Option<&'static Language>), Error> {
    let in_dir = |program| Program { dir: dir.into(), ..program };
    let head = head(path, shown)?;
    if os::is_batch_file(path) || is_native_binary(&head, shown)? {
        if !is_executable(path) {
            let quoted = crate::text::posix_word(path);
            refuse!("{shown} has lost its execute permission.\nRestore it: chmod +x {quoted}");
        }
        return Ok((in_dir(Program::new(path, [""; 0])), None));
    }
    // The arbiter starts a script's interpreter itself, so that neither the execute permission nor
    // a carriage return on the first line matters.
    let by_extension = Language::of_file(path);
    let declared = interpreter_line(&head);
    let usual = by_extension.map_or(&[][..], |language| language.interpreter);
    let usual = usual.iter().map(|&word| word.to_owned()).collect();
    let Some((interpreter, words)) = [&declared, &usual].into_iter().find_map(|words| {
        let first = Path::new(words.first()?);
        let found = on_path(&words[0]).or_else(|| is_executable(first).then(|| first.into()))?;
        Some((found, &words[1..]))
    }) else {
        return Err(no_interpreter(shown, declared.first().or(usual.first())));
    };
    let language = Language::of_interpreter(&interpreter).or(by_extension);
    language.map(|language| check_line_ends(path, shown, language)).transpose()?;
    let mut program = Program::new(interpreter, words);
    program.args.extend(path.extension().is_some_and(|e| e == "jar").then(|| "-jar".into()));
    program.args.push(path.into());
    Ok((in_dir(program), language))
}

/// Refuses a shell script with Windows line ends. Other interpreters cope with them.
pub(super) fn check_line_ends(path: &Path, shown: &str, language: &Language) -> Result<(), Error> {
    if *language == language::SHELL && head(path, shown)?.windows(2).any(|pair| pair == b"\r\n") {
        refuse!(
            "{shown} has Windows line ends (CRLF), which a shell cannot read.\n\
             Save it with LF line ends, or run: perl -pi -e 's/\\r$//' {}",
            crate::text::posix_word(path)
        );
    }
    Ok(())
}

fn head(path: &Path, shown: &str) -> Result<Vec<u8>, Error> {
    if !path.is_file() {
        refuse!("{shown} is not an ordinary file, so it cannot be run");
    }
    let mut head = Vec::new();
    match File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head)) {
        Ok(_) => Ok(head),
        Err(error) => refuse!("cannot read {shown}: {error}\nCheck its permissions."),
    }
}

/// Whether `head` begins a binary for this machine. One for another machine is refused.
fn is_native_binary(head: &[u8], shown: &str) -> Result<bool, Error> {
    let Some(target) = Target::of(head) else { return Ok(false) };
    if let Some(built_for) = target.mismatch() {
        refuse!(
            "{shown} was built for another machine ({built_for}); this one is {} on {ARCH}.\n\
             Build it again here from its source.",
            env::consts::OS
        );
    }
    Ok(true)
}

/// The words of a `#!` line, without a leading `env` that only looks up the next one.
fn interpreter_line(head: &[u8]) -> Vec<String> {
    let head = String::from_utf8_lossy(head);
    let line = head.trim_start_matches('\u{feff}').lines().next().unwrap_or_default();
    let words = line.strip_prefix("#!").and_then(|l| shlex::split(l.trim())).unwrap_or_default();
    let is_program = |word: &String| !word.starts_with('-') && !word.contains('=');
    match &words[..] {
        [env, next, ..] if env.ends_with("/env") && is_program(next) => words[1..].to_vec(),
        _ => words,
    }
}

fn no_interpreter(shown: &str, wanted: Option<&String>) -> Error {
    Error::User(match wanted {
        None if shown.ends_with(".zip") => format!("{shown} is an archive. Unpack it first."),
        Some(wanted) => format!(
            "{shown} needs the interpreter {wanted}, which is not installed here.\n\
             Install it, or name one that is: \"INTERPRETER {shown}\"."
        ),
        None => format!(
            "{shown} is not a program: it is no binary, and has no #! line to name its interpreter.\n\
             Begin it with a line such as #!/usr/bin/env python3, or name the interpreter: \
             \"INTERPRETER {shown}\"."
        ),
    })
}
