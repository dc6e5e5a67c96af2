//! `arbiter tune`: an engine against itself, to find better values for its numeric options.

use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::internal::Tournament;
use clap::Args;

use super::running::RunArguments;
use crate::bundled::Engines;
use crate::terminal::{self, Console};

const EXAMPLE: &str = r#"Example:
  arbiter tune tune.toml --out tuning

where tune.toml is:
  game = "antichess"
  nodes = 100
  games = 200
  reuse = true
  [[engine]]
  run = "builtin:alphabeta"
  [[parameter]]
  name = "pawn"
  start = 100
  min = -200
  max = 400"#;

/// Tune an engine's numeric options by playing it against itself (SPSA)
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Tune {
    #[arg(help = "A tournament file with one [[engine]], and a [[parameter]] for each option")]
    file: PathBuf,

    #[command(flatten)]
    running: RunArguments,
}

impl Tune {
    pub(super) fn run(mut self) -> Result<()> {
        let mut tuning = Tournament::read_to_tune(&self.file, &terminal::host(Console::Plain)?)?;
        let host = self.running.combine_with(&mut tuning)?;
        let run = tuning.open(&self.running.destination(), &Engines, &host)?;
        self.running.play(run, (&tuning.observers, &tuning.dir), &host).map(drop)
    }
}
