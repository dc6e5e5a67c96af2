//! The limits on engines: the flags for all of them, and the keys that one may have of its own.

use bot_arbiter_core::{Entrant, Error, Host, Limits, parse_duration};
use clap::Args;

use crate::bundled;
use crate::terminal::{self, Conversation};

const KEYS: [&str; 4] = ["name", "move_time", "clock", "cores"];
const MAX_CORES: u32 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArguments {
    /// The limit on each move, or none [default: 1s; none if only --clock is given]
    #[arg(long, value_name = "TIME")]
    move_time: Option<String>,

    /// Each engine's time for a whole game, and what is added after each move, as in 60s+1s
    #[arg(long, value_name = "TIME[+TIME]")]
    clock: Option<String>,

    /// How far a move may run over its limit; engines are not told
    #[arg(long, value_name = "TIME", default_value = "20ms")]
    margin: String,

    /// The time to answer `start`, off the game clock, or none
    #[arg(long, value_name = "TIME", default_value = "10s")]
    startup: String,

    /// The cores for each game; engines are told, and --pin and --jobs follow it
    #[arg(long, value_name = "N")]
    cores: Option<String>,

    /// The time for building an engine whose sources have changed
    #[arg(long, value_name = "TIME", default_value = "5m")]
    build_time: String,
}

impl LimitArguments {
    pub(super) fn host(&self, conversation: Conversation) -> anyhow::Result<Host> {
        let build_limit = parse_duration(&self.build_time).map_err(|e| e.about("--build-time"))?;
        Ok(terminal::host(conversation)?.with_build_limit(build_limit))
    }

    /// The engine, built, with the `keys` that `flag` gave it.
    pub(super) fn entrant(
        &self,
        engine: &str,
        flag: &str,
        keys: &[(String, String)],
        host: &Host,
    ) -> Result<Entrant, Error> {
        let mut entrant = bundled::entrant(engine, self.of_engine(flag, keys)?, host)?;
        if let Some((_, name)) = keys.iter().rfind(|(key, _)| key == "name") {
            entrant.rename(name).map_err(|e| e.about(format_args!("{flag} name")))?;
        }
        Ok(entrant)
    }

    /// The limits of an engine with the `keys` that `flag` gave it.
    pub(super) fn of_engine(&self, flag: &str, keys: &[(String, String)]) -> Result<Limits, Error> {
        let keys: Vec<_> = keys.iter().map(|(key, value)| (key.replace('-', "_"), value)).collect();
        if let Some((key, _)) = keys.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
            return Err(Error::User(format!(
                "{flag} has no key {key}. Its keys are: {}",
                KEYS.join(", ")
            )));
        }
        // The engine's own value or else the shared one, and the flag that gave it.
        let given = |key: &str, shared: Option<&String>| {
            let own = keys.iter().rfind(|(name, _)| name == key);
            let own = own.map(|(_, value)| ((*value).clone(), format!("{flag} {key}")));
            own.or(shared.map(|value| (value.clone(), format!("--{}", key.replace('_', "-")))))
        };
        let mut limits = Limits::default();
        limits.time.margin = parse_duration(&self.margin).map_err(|e| e.about("--margin"))?;
        limits.set_startup(&self.startup).map_err(|e| e.about("--startup"))?;
        if let Some((text, flag)) = given("clock", self.clock.as_ref()) {
            limits.time.set_clock(&text).map_err(|e| e.about(flag))?;
            limits.time.move_time = limits.time.move_time.filter(|_| limits.time.clock.is_none());
        }
        if let Some((text, flag)) = given("move_time", self.move_time.as_ref()) {
            limits.time.set_move_time(&text).map_err(|e| e.about(flag))?;
        }
        if let Some((text, flag)) = given("cores", self.cores.as_ref()) {
            let cores = text.parse().ok().filter(|cores| (1..=MAX_CORES).contains(cores));
            let refusal = || {
                Error::User(format!("{flag}: give a number from 1 to {MAX_CORES}, not {text:?}"))
            };
            limits.cores = Some(cores.ok_or_else(refusal)?);
        }
        Ok(limits)
    }
}
