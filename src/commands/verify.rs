//! `arbiter verify`: replaying a run's every game.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_core::{Folder, Inert, verify};
use clap::Args;

use crate::arguments::rules_of_run;
use crate::report::words::games;
use crate::terminal::{RED, print, warn};

/// Replay every recorded game of a run, and name the first thing that is wrong
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter verify arbiter-runs/2026-03-02-hex")]
pub(crate) struct Verify {
    /// The run's folder
    dir: PathBuf,

    /// The rules program, for a game that is not built in
    #[arg(long, value_name = "PATH")]
    rules: Option<String>,
}

impl Verify {
    pub(super) fn run(self) -> Result<ExitCode> {
        let folder = Folder::open(&self.dir)?;
        let rules =
            rules_of_run(&folder.manifest().settings.game, self.rules.as_deref(), ".".as_ref())?;
        if let Some(change) = folder.manifest().settings.change_of_rules(&*rules) {
            let change = Inert(&change);
            warn(&format!(
                "this is not the rules program that the run was played with, or it has changed{change}"
            ));
        }
        let found = verify(&folder, &rules)?;
        if found.lacks_openings {
            warn("the run's copy of its openings is gone, so the games' starts are not checked");
        }
        if let Some(problem) = &found.problem {
            print(format_args!("{RED}Wrong:{RED:#} {}", Inert(problem)))?;
            return Ok(ExitCode::FAILURE);
        }
        print(format_args!(
            "Verified {} ({} moves): nothing is wrong.",
            games(found.games),
            found.moves
        ))?;
        Ok(ExitCode::SUCCESS)
    }
}
