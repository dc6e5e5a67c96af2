//! Bridges: engines that pass each turn on to a program which speaks another protocol.
//!
//! A bridge starts one process, at the first game, and keeps it for every later one.

mod gtp;
mod move_time;
mod outputs;
mod program;
mod uci;

use std::ffi::OsString;
use std::str::FromStr;

use bot_arbiter_protocol::Start;
use clap::Args;
use serde_json::Value;

pub(crate) use self::gtp::Gtp;
pub(crate) use self::uci::Uci;

pub(crate) const NAMES: [&str; 2] = ["uci", "gtp"];
/// The bridges' version. It changes whenever a program would be sent other commands for a game.
pub(crate) const VERSION: &str = "1";

/// A program to put behind a bridge, and how to set it up.
#[derive(Args, Clone, Debug, PartialEq, Eq)]
pub struct Bridge {
    /// Set one of the program's options
    #[arg(long = "option", value_name = "NAME=VALUE")]
    settings: Vec<Setting>,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Bridge {
    /// The options that were written with the command, and then the `parameters` of a game.
    fn settings_for(&self, start: &Start) -> Result<Vec<Setting>, String> {
        let read = |(name, value): (&String, &Value)| {
            let value = value.as_str().map_or_else(|| value.to_string(), Into::into);
            format!("{name}={value}").parse().map_err(|why| format!("{name:?}: {why}"))
        };
        self.settings.iter().cloned().map(Ok).chain(start.parameters.iter().map(read)).collect()
    }
}

/// What a user wrote as `uci:COMMAND` or `gtp:COMMAND`, split between bridge and program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BridgeCommand {
    /// The bridge's arguments. The command is appended once its program has been found.
    pub bridge: Vec<String>,
    /// The bridge's version, which covers its options.
    pub version: String,
    /// The command: at least one word.
    pub command: Vec<String>,
}

impl BridgeCommand {
    /// Splits `words`, or gives `None` if they do not name a bridge.
    pub fn parse(words: &[String]) -> Option<Result<Self, String>> {
        let (first, rest) = words.split_first()?;
        let (name, first) = first.split_once(':').filter(|(name, _)| NAMES.contains(name))?;
        let first = Some(first).filter(|word| !word.is_empty());
        Some(Self::of(name, first.into_iter().chain(rest.iter().map(String::as_str))))
    }

    fn of<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> Result<Self, String> {
        let (mut bridge, mut command) = (vec![name.to_owned()], Vec::new());
        for word in words {
            if let Some(setting) = word.strip_prefix("option.") {
                setting.parse::<Setting>().map_err(|why| format!("{word:?}: {why}"))?;
                bridge.push(format!("--option={setting}"));
            } else {
                command.push(word.to_owned());
            }
        }
        if command.first().is_none_or(String::is_empty) {
            return Err(format!("{name}: needs a program to run. Write {name}:COMMAND"));
        }
        let version = format!("{VERSION} {}", bridge.join(" "));
        bridge.push("--".into());
        Ok(Self { bridge, version, command })
    }
}

/// One `option.NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Setting {
    name: String,
    value: String,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A line break would end the command that carries it, and begin another.
        if text.contains(char::is_control) {
            return Err("an option cannot hold a line break or another control character");
        }
        match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            None | Some(("", _)) => {
                Err("an option is written option.NAME=VALUE, in quotes if it has spaces")
            }
            Some((name, value)) => Ok(Self { name: name.into(), value: value.into() }),
        }
    }
}
