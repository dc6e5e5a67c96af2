//! A game whose rules are a program of the user's, behind the same [`Rules`] as a built-in game.
//!
//! The program keeps nothing between requests, so any of its processes can answer any of them, and
//! a position is only its last answer. Whatever it does wrong is the host's failure.

mod answer;
mod client;
mod openspiel;
mod position;
mod wire;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use bot_arbiter_games::{Options, Position, Rules, RulesError, Trait};
use serde_json::Value;

use self::client::Client;
pub use self::openspiel::OPENSPIEL;
use self::position::{Manner, ProgramPosition};
use self::wire::{Description, PROTOCOL, Reply, Request};
use crate::config::Limits;
use crate::entrant::Source;
use crate::error::Error;
use crate::process::Host;
use crate::text::excerpt;

/// The built-in game that `text` names, or OpenSpiel's if it is `openspiel:NAME`, or else the rules
/// program at that path from `dir`, which is found and built as an engine is. `host` is not called
/// for a built-in game.
pub fn find_rules(
    text: &str,
    dir: &Path,
    host: impl FnOnce() -> Result<Host, Error>,
) -> Result<Arc<dyn Rules>, Error> {
    if let Some(name) = text.strip_prefix(OPENSPIEL) {
        return Ok(Arc::new(ProgramRules(Arc::new(openspiel::describe(name, dir, host()?)?))));
    }
    match bot_arbiter_games::find(text) {
        Ok(rules) => Ok(rules),
        Err(unknown) if text.is_empty() || !dir.join(text).exists() => Err(Error::User(format!(
            "{unknown}.\nA game can also be the path of a rules program, or {OPENSPIEL}NAME."
        ))),
        Err(_) => {
            let host = host()?;
            let source = Source::find(text, dir, &(), &Limits::default(), &host)?;
            Ok(Arc::new(ProgramRules(Arc::new(RulesProgram::describe(source, host)?))))
        }
    }
}

struct ProgramRules(Arc<RulesProgram>);

/// A rules program, with its description of its game.
struct RulesProgram {
    client: Client,
    game: Description,
    version: String,
    files: BTreeMap<String, String>,
}

impl RulesProgram {
    fn describe(source: Source, host: Host) -> Result<Self, Error> {
        let (version, files) = (source.version.clone(), source.file_hashes()?);
        let client = Client::new(source, host);
        let game = client.ask(&Request::Describe { protocol: PROTOCOL }, |reply| match reply {
            Reply::Game(game) => Ok(Ok(*game)),
            Reply::Refused(why) => Ok(Err(why)),
            _ => Err("it must answer describe with the type game".into()),
        })?;
        let game = game.map_err(Error::User)?;
        game.check()
            .map_err(|why| Error::User(format!("the rules program cannot be used: {why}")))?;
        Ok(Self { client, game, version, files })
    }

    /// Every option, with those that are `given` in place of the defaults.
    fn options(&self, given: &Options) -> Result<Options, RulesError> {
        let Description { name, options, .. } = &self.game;
        let Some(key) = given.keys().find(|key| !options.contains_key(*key)) else {
            return Ok(options.clone().into_iter().chain(given.clone()).collect());
        };
        let known: Vec<&str> = options.keys().map(String::as_str).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        let key = excerpt(key, 100);
        Err(RulesError::Options(format!("{name} has no option {key}; it has {known}")))
    }
}

impl Rules for ProgramRules {
    fn name(&self) -> &str {
        &self.0.game.name
    }

    fn seats(&self) -> [&str; 2] {
        self.0.game.seats.each_ref().map(String::as_str)
    }

    fn traits(&self) -> &[Trait] {
        &self.0.game.traits
    }

    fn description(&self) -> Option<&str> {
        self.0.game.rules.as_str()
    }

    fn version(&self) -> Option<&str> {
        Some(&self.0.version)
    }

    fn file_hashes(&self) -> Option<BTreeMap<String, String>> {
        Some(self.0.files.clone())
    }

    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError> {
        let options = self.0.options(options)?;
        let request =
            Request::Start { options: &options, seed: Some(seed), state: None, picture: None };
        ProgramPosition::begin(&self.0, &options, &request, None)?.map_err(RulesError::Options)
    }

    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError> {
        self.load_in(Manner::default(), options, state)
    }

    fn load_guess(
        &self,
        options: &Options,
        state: &Value,
        deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        self.load_in(Manner::exploring(deadline), options, state)
    }
}

impl ProgramRules {
    fn load_in(
        &self,
        Manner { picture, deadline }: Manner,
        options: &Options,
        state: &Value,
    ) -> Result<Box<dyn Position>, RulesError> {
        if !state.is_object() {
            return Err(RulesError::State("a state is a JSON object".into()));
        }
        let options = self.0.options(options)?;
        let request = Request::Start { options: &options, seed: None, state: Some(state), picture };
        ProgramPosition::begin(&self.0, &options, &request, deadline)?.map_err(RulesError::State)
    }
}
