//! `arbiter export`: a run's games or standings, for another program.

use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::GameRef;
use clap::Args;

use crate::export::{self, Format, Target};

/// Write a run's games as PGN or SGF, its standings as CSV, or both as a web page
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter export results --to standings.csv")]
pub(crate) struct Export {
    /// The run's folder
    dir: PathBuf,

    /// The file to write, or - for stdout; for a site, its folder
    #[arg(long, value_name = "FILE")]
    to: PathBuf,

    /// What to write [default: what the file's extension says]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// Only the game with this number or id
    #[arg(long, value_name = "N")]
    game: Option<GameRef>,

    /// Make the game fit to hand to this entrant: with its own log and evidence, and nobody else's
    #[arg(long = "for", value_name = "NAME", requires = "game", allow_hyphen_values = true)]
    recipient: Option<String>,
}

impl Export {
    pub(super) fn run(self) -> Result<()> {
        let format = self.format.or_else(|| Format::of_file(&self.to)).ok_or_else(|| {
            let (to, formats) = (self.to.display(), Format::list(|_| true));
            Error::User(format!("--to {to} does not tell the format. Add --format {formats}."))
        })?;
        if format == Format::Site && self.game.is_none() {
            return export::site::write(&self.dir, &self.to);
        }
        let export = export::Export::new(&self.dir, format, self.game, self.recipient.as_deref())?;
        Target::new(&self.to, &self.dir)?.fill(|out| export.write(out))
    }
}
