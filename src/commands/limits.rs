//! The limits of a match: the flags for both engines, and `--a` and `--b` for one.

use bot_arbiter_core::{Entrant, Error, Limits, parse_duration};
use clap::Args;

use crate::arguments::key_and_value;
use crate::bundled;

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

    /// Set one of A's own keys: name, move_time, clock or cores
    #[arg(long = "a", value_name = "KEY=VALUE", value_parser = key_and_value)]
    a_keys: Vec<(String, String)>,

    /// Set one of B's own keys
    #[arg(long = "b", value_name = "KEY=VALUE", value_parser = key_and_value)]
    b_keys: Vec<(String, String)>,
}

impl LimitArguments {
    /// The two engines, each under its own limits.
    pub(super) fn entrants(&self, a: &str, b: &str) -> Result<Vec<Entrant>, Error> {
        Ok(vec![self.entrant(a, "--a", &self.a_keys)?, self.entrant(b, "--b", &self.b_keys)?])
    }

    fn entrant(
        &self,
        engine: &str,
        flag: &str,
        keys: &[(String, String)],
    ) -> Result<Entrant, Error> {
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
        let mut entrant = bundled::entrant(engine, limits)?;
        if let Some((name, flag)) = given("name", None) {
            entrant.rename(&name).map_err(|e| e.about(flag))?;
        }
        Ok(entrant)
    }
}
