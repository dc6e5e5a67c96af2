//! Arguments that several subcommands share.

use std::path::Path;
use std::sync::Arc;

use bot_arbiter_core::{Error, read_state};
use bot_arbiter_games::{Options, Rules};
use clap::Args;
use serde_json::Value;

/// A game, its options and where it starts.
#[derive(Args)]
pub(crate) struct GameArguments {
    /// The game: chat-noir, hex, santorini, chess or antichess (MIT's, not the Lichess game)
    game: String,

    /// Set one of the game's options; `arbiter games GAME` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    options: Vec<(String, String)>,

    /// Start from this state: JSON, a FEN, or a file of either
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,
}

impl GameArguments {
    pub(crate) fn rules(&self) -> Result<Arc<dyn Rules>, Error> {
        Ok(bot_arbiter_games::find(&self.game)?)
    }

    /// A value is JSON if it can be, and otherwise a string.
    pub(crate) fn options(&self) -> Options {
        let value = |text: &str| serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
        self.options.iter().map(|(key, text)| (key.clone(), value(text))).collect()
    }

    pub(crate) fn start(&self, rules: &dyn Rules) -> Result<Option<Value>, Error> {
        self.start.as_ref().map(|text| read_state(rules, text, Path::new("."))).transpose()
    }
}

pub(crate) fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}
