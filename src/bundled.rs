//! Tells the library how to start a bundled engine: as this same executable, run again.

use std::path::Path;

use bot_arbiter_core::internal::{Bundle, Bundled, Source};
use bot_arbiter_core::{Entrant, Error, Host, Limits, Program};
use bot_arbiter_engines::Builtin;
use bot_arbiter_engines::internal::{BridgeCommand, Starter};

use crate::os::this_executable;

pub(crate) struct Engines;

impl Bundled for Engines {
    fn find(&self, words: &[String]) -> Option<Result<Bundle, Error>> {
        Some(builtin(words).or_else(|| bridge(words))?.map_err(Error::User))
    }

    fn starter(&self, language: &str) -> &'static [(&'static str, &'static str)] {
        Starter::find(language).map_or(&[], |starter| starter.files)
    }
}

fn builtin(words: &[String]) -> Option<Result<Bundle, String>> {
    let (first, arguments) = words.split_first()?;
    let name = first.strip_prefix("builtin:")?;
    let words: Vec<&str> = [name].into_iter().chain(arguments.iter().map(String::as_str)).collect();
    Some(Builtin::from_words(&words).map(|engine| {
        let version = [&[engine.version()], &words[1..]].concat().join(" ");
        let source = Source::versioned(program(&words), engine.name(), &version);
        Bundle::engine(source.with_game_versions(engine.game_versions()))
    }))
}

fn bridge(words: &[String]) -> Option<Result<Bundle, String>> {
    Some(BridgeCommand::parse(words)?.map(|BridgeCommand { bridge, version, command, .. }| {
        Bundle::bridge(Source::versioned(program(&bridge), &bridge[0], &version), command)
    }))
}

fn program(words: &[impl AsRef<str>]) -> Program {
    Program::new(this_executable(), ["engine"].into_iter().chain(words.iter().map(AsRef::as_ref)))
}

/// The engine that `text` names on the command line.
pub(crate) fn entrant(text: &str, limits: Limits, host: &Host) -> Result<Entrant, Error> {
    Entrant::find_among(text, Path::new("."), &Engines, limits, host)
}
