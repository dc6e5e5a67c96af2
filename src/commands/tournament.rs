//! `arbiter tournament`: many engines, as a file describes.

use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::{Forecast, show_duration};
use clap::Args;

use super::running::RunArguments;
use crate::bundled::Engines;
use crate::report::games;
use crate::terminal::{self, Conversation, print};

const EXAMPLE: &str = r#"Example:
  arbiter tournament league.toml --out results

where league.toml is:
  game = "hex"
  move_time = "100ms"
  [[engine]]
  run = "./mybot"
  [[engine]]
  run = "builtin:greedy""#;

/// Play a round robin, a gauntlet or a Swiss
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Tournament {
    /// The tournament file, in TOML
    file: PathBuf,

    /// Say how many games it is and how long they may take, and play none
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    running: RunArguments,
}

impl Tournament {
    pub(super) fn run(self) -> Result<()> {
        let mut tournament = bot_arbiter_core::Tournament::read(&self.file)?;
        let mut running = self.running;
        running.jobs = running.jobs.or(tournament.jobs);
        tournament.jobs = running.jobs;
        running.out = running.out.or(tournament.out.clone());
        running.json |= tournament.json;
        running.verbose |= tournament.verbose;
        running.keep_logs |= tournament.keep_logs;
        if self.dry_run {
            let forecast = tournament.forecast()?;
            return Ok(print(if running.json {
                serde_json::to_string(&forecast)?
            } else {
                describe(&forecast)
            })?);
        }
        let mut host = terminal::host(Conversation::aside_if(running.verbose))?;
        if let Some(limit) = tournament.build_time {
            host = host.with_build_limit(limit);
        }
        let plan = tournament.plan(&Engines, &host)?;
        running.play(plan, (&tournament.observers, &tournament.dir), &host)
    }
}

fn describe(forecast: &Forecast) -> String {
    let Forecast { entrants, jobs, moves_a_game, .. } = forecast;
    let time = match forecast.hours {
        Some(hours) => {
            let seconds = std::time::Duration::try_from_secs_f64((hours * 3600.0).ceil());
            let short = seconds
                .ok()
                .filter(|_| hours < 1.0)
                .map(|time| format!(" ({})", show_duration(time)));
            format!(
                "About {hours:.1} hours{}, if the engines use all their time and a game is \
                 {moves_a_game} moves, as a random one is.",
                short.unwrap_or_default()
            )
        }
        None => "There is no telling the hours, since an engine is untimed.".into(),
    };
    format!("{entrants} entrants, {}, {jobs} at a time.\n{time}", games(forecast.games))
}
