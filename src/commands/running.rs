//! What `match`, `tournament` and `tune` share: playing a plan into a folder, and reporting on it.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::{Source, Tournament};
use bot_arbiter_core::{
    Destination, Error, Execution, Folder, Host, Limits, Observers, Run, Standings,
};
use clap::Args;

use crate::report::ProgressReport;
use crate::terminal::{self, Console};

/// The parent folder of runs that have no `--out`.
pub(super) const RUNS: &str = "arbiter-runs";

/// Commands, and the folder in which they run.
type Commands<'a> = (&'a [String], &'a Path);

#[derive(Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunArguments {
    /// How many games to play at once [default: as many as there are cores for]
    #[arg(long, value_name = "N", value_parser = jobs, alias = "concurrency")]
    pub(super) jobs: Option<NonZero<usize>>,

    /// The run's folder; one that holds a run is continued [default: a new one in arbiter-runs/]
    #[arg(long, value_name = "DIR")]
    pub(super) out: Option<PathBuf>,

    /// Print the result as one JSON object
    #[arg(long)]
    pub(super) json: bool,

    /// Show every line to and from the engines, as it passes
    #[arg(long)]
    pub(super) verbose: bool,

    /// Keep the engines' logs of every game, not only those of a fault
    #[arg(long)]
    pub(super) keep_logs: bool,

    /// Send every event, as a line of JSON, to this command's stdin
    #[arg(long = "observer", value_name = "COMMAND")]
    pub(super) observers: Vec<String>,
}

pub(super) fn jobs(text: &str) -> Result<NonZero<usize>, &'static str> {
    text.parse::<NonZero<u16>>().map(Into::into).map_err(|_| "give a number from 1 to 65535")
}

impl RunArguments {
    pub(super) fn destination(&self) -> Destination {
        self.out.clone().map_or(Destination::Under(RUNS.into()), Destination::Folder)
    }

    /// Takes from a `tournament`'s file whatever these flags leave unsaid, and gives it their jobs
    /// and their folder. Returns the host to play it on.
    pub(super) fn combine_with(&mut self, tournament: &mut Tournament) -> Result<Host> {
        self.jobs = self.jobs.or(tournament.jobs);
        self.out = self.out.take().or(tournament.out.clone());
        (tournament.jobs, tournament.out) = (self.jobs, self.out.clone());
        self.json |= tournament.json;
        self.verbose |= tournament.verbose;
        self.keep_logs |= tournament.keep_logs;
        let host = terminal::host(Console::verbose_if(self.verbose))?;
        Ok(tournament.host_for_builds(host))
    }

    /// Each `--observer` and then each command in `more`, with the folder in which it runs.
    pub(super) fn observers<'a>(
        &'a self,
        (more, dir): Commands<'a>,
    ) -> impl Iterator<Item = (&'a String, &'a Path)> {
        let own = self.observers.iter().map(|command| (command, Path::new(".")));
        own.chain(more.iter().map(move |command| (command, dir)))
    }

    /// Plays `run`, watched also by the `more` observers.
    pub(super) fn play(
        &self,
        run: Run,
        more: Commands<'_>,
        host: &Host,
    ) -> Result<(Standings, Folder)> {
        let observers = start_observers(self.observers(more), host)?;
        let mut execution = Execution::default();
        // Two conversations at once could not be followed.
        execution.jobs = self.jobs.or(self.verbose.then_some(NonZero::<usize>::MIN));
        execution.keep_logs = self.keep_logs;
        execution.observers = Some(&observers);
        let mut report = ProgressReport::begin(&run, self.json)?;
        let played = run.play_into_folder(host, execution, &mut |record, progress| {
            report.game(record, progress)
        });
        drop(observers);
        report.end(played.as_ref().map(|(standings, _)| standings), self.out.is_some())?;
        Ok(played?)
    }
}

/// Finds the program of each of the observers' `commands`, from its folder.
pub(super) fn find_observers<'a>(
    commands: impl Iterator<Item = (&'a String, &'a Path)>,
    host: &Host,
) -> Result<Vec<(&'a String, Source)>, Error> {
    let find = |(command, dir): (&'a String, &Path)| {
        let source = Source::find(command, dir, &(), &Limits::default(), host);
        Ok((command, source.map_err(|error| error.about("--observer"))?))
    };
    commands.map(find).collect()
}

/// Starts them, once all are found.
pub(super) fn start_observers<'a>(
    commands: impl Iterator<Item = (&'a String, &'a Path)>,
    host: &Host,
) -> Result<Observers, Error> {
    let mut observers = Observers::new(host);
    for (command, source) in find_observers(commands, host)? {
        observers.add_program(command, source.program())?;
    }
    Ok(observers)
}
