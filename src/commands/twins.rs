//! `arbiter twins`: the pairs of entrants that choose far more alike than their class does.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::Folder;
use bot_arbiter_core::internal::TwinSearch;
use clap::Args;

use crate::arguments::rules_of_run;
use crate::bundled::Engines;
use crate::report::twins::describe;
use crate::terminal::{self, Bar, Console, print};

/// Run a class's engines on the same positions, and name the pairs that are worth a look
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter twins results --positions 40")]
pub(crate) struct Twins {
    /// The run's folder. Its engines are run, under the limits that they played under
    dir: PathBuf,

    /// How many positions to put to each engine
    #[arg(long, value_name = "N", default_value_t = 200)]
    #[arg(value_parser = clap::value_parser!(u16).range(20..=10_000))]
    positions: u16,

    /// An engine that you handed out to begin from, whose choices are no evidence; repeatable
    #[arg(long = "starter", value_name = "ENGINE")]
    starters: Vec<String>,

    /// The rules program, for a game that is not built in
    #[arg(long, value_name = "PATH")]
    rules: Option<String>,

    /// How many engines to run at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = super::running::jobs)]
    jobs: Option<NonZero<usize>>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Twins {
    pub(super) fn run(self) -> Result<()> {
        let folder = Folder::open(&self.dir)?;
        let game = &folder.manifest().settings.game;
        let rules = rules_of_run(game, self.rules.as_deref(), ".".as_ref())?;
        let Self { positions, starters, jobs, .. } = self;
        let search = TwinSearch { positions: positions.into(), starters, jobs };
        let (host, bar) = (terminal::host(Console::Plain)?, Bar::show(0, Some(positions.into())));
        let twins = search.run(&folder, &rules, &Engines, &host, &|| bar.advance(String::new))?;
        drop(bar);
        Ok(print(if self.json { serde_json::to_string(&twins)? } else { describe(&twins) })?)
    }
}
