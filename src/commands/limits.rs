//! The limits on engines: the flags for all of them, and the keys that one may have of its own.

use std::path::Path;

use bot_arbiter_core::internal::{Limit, parse_duration};
use bot_arbiter_core::{Entrant, Error, Host, Limits};
use clap::Args;

use crate::bundled;
use crate::human::{HUMAN, Human};
use crate::terminal::{self, Console};

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub(super) struct LimitArguments {
    /// The limit on each move, or none [default: 1s; none with --clock, --nodes or --depth]
    #[arg(long, value_name = "TIME")]
    move_time: Option<String>,

    /// Each engine's time for a whole game, and what is added after each move, as in 60s+1s; or
    /// its time for every so many moves, as in 40/5m
    #[arg(long, value_name = "[MOVES/]TIME[+TIME]")]
    clock: Option<String>,

    /// Ask each engine to search no more than this many positions for a move
    #[arg(long, value_name = "N")]
    nodes: Option<String>,

    /// Ask each engine to search no more than this many plies ahead
    #[arg(long, value_name = "N")]
    depth: Option<String>,

    /// Give a uci: engine its clock as it is, with no reserve and no `stop`
    #[arg(long)]
    true_clock: bool,

    /// How far a move may run over its limit; engines are not told [default: 20ms]
    #[arg(long, value_name = "TIME")]
    margin: Option<String>,

    /// The time to answer `start`, off the game clock, or none [default: 10s]
    #[arg(long, value_name = "TIME")]
    startup: Option<String>,

    /// Build and run engines where they can reach only their own files, and only on their turn
    #[arg(long)]
    pub(super) sandbox: bool,

    /// The memory that each engine may hold, or none [default: none; 512MB in the sandbox]
    #[arg(long, value_name = "SIZE")]
    memory: Option<String>,

    /// The cores that each engine's threads share; --jobs follows it [default: 1 in the sandbox]
    #[arg(long, value_name = "N")]
    cores: Option<String>,

    /// The time for building an engine whose sources have changed [default: 5m]
    #[arg(long, value_name = "TIME")]
    pub(super) build_time: Option<String>,
}

impl LimitArguments {
    pub(super) fn host(&self, console: Console) -> anyhow::Result<Host> {
        let Some(text) = &self.build_time else { return terminal::host(console) };
        let build_limit = parse_duration(text).map_err(|e| e.about("--build-time"))?;
        Ok(terminal::host(console)?.with_build_limit(build_limit))
    }

    /// The engine, built, with the `keys` that `flag` gave it.
    pub(super) fn entrant(
        &self,
        engine: &str,
        flag: &str,
        keys: &[(String, String)],
        host: &Host,
    ) -> Result<Entrant, Error> {
        let (limits, interrupt) = (self.of_engine(flag, keys)?, host.interrupt().clone());
        let mut entrant = match engine {
            HUMAN => Entrant::in_process(HUMAN, move || Box::new(Human::new(interrupt.clone()))),
            _ => bundled::entrant(engine, limits, host)?,
        };
        if let Some((_, name)) = keys.iter().rfind(|(key, _)| key == "name") {
            entrant.rename(name).map_err(|e| e.about(format_args!("{flag} name")))?;
        }
        Ok(entrant)
    }

    /// The limits of an engine with the `keys` that `flag` gave it.
    pub(super) fn of_engine(&self, flag: &str, keys: &[(String, String)]) -> Result<Limits, Error> {
        Ok(Limits::resolve(self.sandbox, &self.given(flag, keys)?))
    }

    /// The limits that the flags give, and then those among the `keys` of `flag`.
    pub(super) fn given(&self, flag: &str, keys: &[(String, String)]) -> Result<Vec<Limit>, Error> {
        Ok([self.shared()?, read_keys(flag, keys)?].concat())
    }

    /// The limits that the flags give every engine.
    pub(super) fn shared(&self) -> Result<Vec<Limit>, Error> {
        let flags = [
            ("clock", &self.clock),
            ("move_time", &self.move_time),
            ("margin", &self.margin),
            ("startup", &self.startup),
            ("memory", &self.memory),
            ("cores", &self.cores),
            ("nodes", &self.nodes),
            ("depth", &self.depth),
            ("true_clock", &self.true_clock.then(|| "true".into())),
        ];
        let read = |(key, text): (&str, &Option<String>)| {
            Some(parse(key, text.as_ref()?, format!("--{}", key.replace('_', "-"))))
        };
        flags.into_iter().filter_map(read).collect()
    }
}

/// The limits among the `keys` that `flag` was given.
pub(super) fn read_keys(flag: &str, keys: &[(String, String)]) -> Result<Vec<Limit>, Error> {
    let read = |(key, text): &(String, String)| {
        if let Some((table @ ("env" | "option"), name)) = key.split_once('.') {
            return parse(table, &format!("{name}={text}"), format!("{flag} {table}"));
        }
        let key = key.replace('-', "_");
        if !Limit::keys().contains(&key.as_str()) {
            let all = Limit::keys().join(", ");
            return Err(Error::User(format!(
                "{flag} has no key {key}. Its keys are: name, {all}\nFor an engine's own option, write option.{key}"
            )));
        }
        parse(&key, text, format!("{flag} {key}"))
    };
    keys.iter().filter(|(key, _)| key != "name").map(read).collect()
}

fn parse(key: &str, text: &str, flag: String) -> Result<Limit, Error> {
    Limit::parse(key, text, Path::new(".")).map_err(|error| error.about(flag))
}
