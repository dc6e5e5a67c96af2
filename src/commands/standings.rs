//! `arbiter standings`: a run's results, worked out again from its folder.

use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::Folder;
use clap::Args;

use crate::report::Reporter;

/// Work out a run's standings from its folder, even while it is being played
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter standings results --without broken-bot")]
pub(crate) struct Standings {
    /// The run's folder
    dir: PathBuf,

    /// Leave out this entrant and all its games; repeatable
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Standings {
    pub(super) fn run(self) -> Result<()> {
        let folder = Folder::open(&self.dir)?;
        let standings = folder.standings(&self.without)?;
        let (manifest, json) = (folder.manifest().clone(), self.json);
        Ok(Reporter { manifest, folder: self.dir, json }.print_standings(&standings, 0)?)
    }
}
