//! `arbiter tournament`: many engines, as a file describes.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use bot_arbiter_core::internal::{self, Forecast, Shard, show_duration};
use bot_arbiter_core::{Error, Folder};
use clap::Args;

use super::running::{RunArguments, find_observers};
use crate::bundled::Engines;
use crate::report::words::{games, show_path};
use crate::report::{Reporter, commands, describe_limits};
use crate::terminal::{self, Console, print};

const EXAMPLE: &str = r#"Example:
  arbiter tournament league.toml --out results

where league.toml is:
  game = "hex"
  move_time = "100ms"
  [[engine]]
  run = "./mybot"
  [[engine]]
  run = "builtin:greedy""#;

/// Play a round robin, a gauntlet, a Swiss, a ladder or a knockout
#[derive(Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Tournament {
    /// The tournament file, in TOML
    pub(super) file: PathBuf,

    /// Say how many games it is and how long they may take, and play none
    #[arg(long)]
    dry_run: bool,

    /// Play on, to at most N games, each pairing whose goal is still doubtful. The run remembers it;
    /// 0 takes it back
    #[arg(long, value_name = "N", conflicts_with = "shard")]
    settle: Option<u64>,

    /// End the term of the ladder in DIR, whose file this is: play the staff against the versions
    /// that stood at the deadline, as a gauntlet with a fresh seed
    #[arg(long, value_name = "DIR", conflicts_with = "slurm")]
    final_of: Option<PathBuf>,

    /// Unpack and build every entrant and fix the seed, and play nothing
    #[arg(long, help_heading = "Many machines", conflicts_with_all = ["shard", "slurm"])]
    prepare: bool,

    /// Play the Kth of N shares of the pairings, from 1, into a prepared --out
    #[arg(long, value_name = "K/N", help_heading = "Many machines", conflicts_with = "slurm")]
    shard: Option<Shard>,

    /// Prepare, and submit the shards that are missing as a Slurm job array
    #[arg(long, help_heading = "Many machines")]
    slurm: bool,

    /// How many shards --slurm makes [default: one for each 100 games, from 4 to 1,000]
    #[arg(long, value_name = "N", help_heading = "Many machines", requires = "slurm")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    pub(super) shards: Option<u64>,

    /// Options for sbatch, as in -- --partition=short --time=2:00:00
    #[arg(last = true, value_name = "SBATCH OPTIONS", requires = "slurm")]
    pub(super) sbatch_options: Vec<String>,

    #[command(flatten)]
    pub(super) running: RunArguments,
}

impl Tournament {
    pub(super) fn run(mut self) -> Result<()> {
        let host = terminal::host(Console::Plain)?;
        let mut tournament = match &self.final_of {
            Some(ladder) => internal::Tournament::read_final(&self.file, ladder, &host)?,
            None => internal::Tournament::read(&self.file, &host)?,
        };
        let running = &mut self.running;
        let host = running.combine_with(&mut tournament)?;
        tournament.settle = self.settle;
        if self.dry_run {
            let forecast = tournament.forecast()?;
            return Ok(print(if running.json {
                serde_json::to_string(&forecast)?
            } else {
                describe(&forecast)
            })?);
        }
        let observers = (&tournament.observers[..], &*tournament.dir);
        if let Some(shard) = self.shard {
            tournament.require_shardable()?;
            let out = running.out.as_ref().ok_or_else(|| {
                Error::User("--shard needs the --out that was given to --prepare".into())
            })?;
            let run = tournament.open_shard(out, shard, &Engines, &host)?;
            return running.play(run, observers, &host).map(drop);
        } else if self.slurm {
            tournament.require_shardable()?;
            // Or else every task would fail, long after this command had succeeded.
            find_observers(running.observers(observers), &host)?;
        }

        let run = tournament.open(&running.destination(), &Engines, &host)?;
        let (folder, games) = (run.path().to_owned(), run.scheduled());
        let reporter = Reporter::of(&run, running.json);
        reporter.admissions(tournament.has_submissions())?;
        let (standings, played) = if self.prepare || self.slurm {
            run.leave_prepared();
            reporter.differing_limits()?;
            let prepared = Folder::open(&folder)?;
            (prepared.standings(&[])?, prepared)
        } else {
            running.play(run, observers, &host)?
        };
        let feedback = played.write_feedback(&standings, &Console::Plain)?;
        if self.slurm {
            self.submit(&folder, games)
        } else if self.prepare {
            Ok(reporter.prepared(games)?)
        } else {
            reporter.say(format_args!("Each entrant's feedback is in {}", show_path(&feedback)))?;
            if !reporter.manifest.settings.grading.goals.is_empty() {
                reporter.say(format_args!("For the marks: {}", commands::grade(&folder)))?;
            }
            Ok(())
        }
    }
}

fn describe(forecast: &Forecast) -> String {
    let Forecast { entrants, jobs, moves_a_game, .. } = forecast;
    let time = match forecast.hours {
        Some(hours) => {
            let seconds = Duration::try_from_secs_f64((hours * 3600.0).ceil());
            let time = match seconds {
                Ok(time) if hours < 1.0 => show_duration(time),
                _ => format!("{hours:.1} hours"),
            };
            format!(
                "About {time}, if the engines use all their time and a game is {moves_a_game} \
                 moves, as a random one is."
            )
        }
        None => "There is no telling the hours, since an engine is untimed.".into(),
    };
    let size = format!("{entrants} entrants, {}, {jobs} at a time.", games(forecast.games));
    let lines = [size, time].into_iter().chain(describe_limits(&forecast.differing_limits));
    lines.collect::<Vec<_>>().join("\n")
}
