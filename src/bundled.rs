//! Tells the library how to start a bundled engine: as this same executable, run again.

use std::path::Path;

use bot_arbiter_core::{Bundled, Entrant, Error, Host, Limits, Program, Source};
use bot_arbiter_engines::Builtin;

/// Unlike the path that this process was started from, it survives a rebuild in mid-run.
const THIS_EXECUTABLE: &str = "/proc/self/exe";

struct Engines;

impl Bundled for Engines {
    fn find(&self, words: &[String]) -> Option<Result<Source, Error>> {
        let (first, arguments) = words.split_first()?;
        let name = first.strip_prefix("builtin:")?;
        let words: Vec<&str> =
            [name].into_iter().chain(arguments.iter().map(String::as_str)).collect();
        Some(Builtin::from_words(&words).map_err(Error::User).map(|engine| {
            let program = Program::new(THIS_EXECUTABLE, ["engine"].iter().chain(&words));
            let version = [&[engine.version()], &words[1..]].concat().join(" ");
            Source::versioned(program, engine.name(), &version)
        }))
    }
}

/// The engine that `text` names on the command line.
pub(crate) fn entrant(text: &str, limits: Limits, host: &Host) -> Result<Entrant, Error> {
    Entrant::find(text, Path::new("."), &Engines, limits, host)
}
