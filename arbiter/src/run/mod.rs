//! Runs: admitting a tournament's engines, and playing games on several threads, each from the
//! schedule through the referee to the journal.

mod crowding;
mod jobs;
mod ladder;
mod plan;
mod queue;
mod scheduled;
mod tournament;
mod worker;

use std::num::NonZero;
use std::path::{Path, PathBuf};

pub(crate) use self::ladder::Ladder;
pub use self::plan::Plan;
pub use self::queue::{OnScored, Progress};
use self::scheduled::ScheduledRun;
pub use self::tournament::Forecast;
use crate::config::Format;
use crate::entrant::make_names_distinct;
use crate::error::Error;
use crate::game::Observers;
use crate::process::Host;
use crate::record::{Destination, Folder, Manifest, Writer};
use crate::schedule::Shard;
use crate::standings::Standings;

/// How to go about playing. None of it changes a result, so it may differ each time.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Execution<'a> {
    /// The games to play at once. By default, as many as there are cores for.
    pub jobs: Option<NonZero<usize>>,
    /// Whether to keep every engine's logs, and not only those of one that faults.
    pub keep_logs: bool,
    /// Who watches the games.
    pub observers: Option<&'a Observers>,
}

/// A run with its folder open.
pub struct Run {
    path: PathBuf,
    manifest: Manifest,
    /// How far the run had got when it was opened.
    opened_at: Progress,
    scheduled: u64,
    renamed: Vec<[String; 2]>,
    kind: Kind,
}

/// Where a run's games come from.
enum Kind {
    Scheduled(Box<ScheduledRun>),
    Ladder(Box<Ladder>),
}

impl Run {
    /// Checks the plan, opens the folder, and counts the games that it already holds.
    pub fn open(plan: Plan, destination: &Destination) -> Result<Self, Error> {
        let game = plan.rules.name().to_owned();
        Self::in_folder(plan, || Writer::open(destination, &game))
    }

    /// Opens a run, calling `open` for its folder only once the plan has proved sound.
    pub(crate) fn in_folder(
        mut plan: Plan,
        open: impl FnOnce() -> Result<Writer, Error>,
    ) -> Result<Self, Error> {
        let staff = plan.entrants.iter().filter(|entrant| entrant.entry.staff).count();
        plan.settings.check()?;
        plan.settings.check_entrants(plan.entrants.len(), staff)?;
        plan.openings.mark_states(&*plan.rules)?;
        plan.fill_in_settings();
        plan.entrants.iter_mut().for_each(|entrant| entrant.enter(plan.rules.name()));
        let renamed = make_names_distinct(&mut plan.entrants);
        if let Some(anchor) =
            plan.settings.anchor.as_ref().filter(|_| plan.settings.format != Format::Ladder)
        {
            anchor.check_plays(&Vec::from_iter(plan.entrants.iter().map(|it| &*it.entry.name)))?;
        }
        plan.settings.grading.check_staff(plan.entrants.iter().map(|entrant| &entrant.entry))?;
        plan.starts(plan.seed.unwrap_or_default()).check()?;

        let writer = open()?;
        if plan.settings.format == Format::Ladder {
            return Ok(Self { renamed, ..Self::of_ladder(Ladder::open(plan, writer)?) });
        }
        let entries = plan.entrants.iter().map(|entrant| entrant.entry.clone()).collect();
        let manifest = plan.manifest(&writer, entries)?;
        let run = ScheduledRun::open(plan, &manifest, writer, None)?;
        let starts = run.plan.starts(manifest.seed);
        starts.check_and_save(&run.writer.path)?;
        // A sequential test whose book has been mended may be past the first openings already.
        if starts.needs_whole_book(run.results.len() as u64) {
            starts.openings.save_in(&run.writer.path)?;
        }
        run.writer.write_manifest(&manifest)?;
        Ok(Self { renamed, ..Self::new(manifest, run) })
    }

    fn new(manifest: Manifest, run: ScheduledRun) -> Self {
        let ((opened_at, scheduled), path) = (run.extent(&manifest), run.writer.path.clone());
        let kind = Kind::Scheduled(Box::new(run));
        Self { path, manifest, opened_at, scheduled, renamed: Vec::new(), kind }
    }

    fn of_ladder(ladder: Ladder) -> Self {
        let ((manifest, opened_at, scheduled), path) =
            (ladder.extent(), ladder.folder.path.clone());
        let kind = Kind::Ladder(Box::new(ladder));
        Self { path, manifest, opened_at, scheduled, renamed: Vec::new(), kind }
    }

    /// Its ladder, if it is one, to be kept going for as long as versions come.
    pub(crate) fn into_ladder(self) -> Option<Ladder> {
        match self.kind {
            Kind::Ladder(ladder) => Some(*ladder),
            Kind::Scheduled(_) => None,
        }
    }

    /// The run's folder.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The settings, the seed and the entrants.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// How far the run had got when it was opened.
    pub fn progress(&self) -> &Progress {
        &self.opened_at
    }

    /// How many games its journal had when it was opened, whether or not they count.
    #[doc(hidden)]
    pub fn stored(&self) -> u64 {
        match &self.kind {
            Kind::Scheduled(run) => run.results.len() as u64,
            Kind::Ladder(_) => self.opened_at.games,
        }
    }

    /// The old and the new name of each entrant whose name was taken.
    #[doc(hidden)]
    pub fn renamed(&self) -> &[[String; 2]] {
        &self.renamed
    }

    /// The shard that is being played, unless the whole run is.
    #[doc(hidden)]
    pub fn shard(&self) -> Option<Shard> {
        match &self.kind {
            Kind::Scheduled(run) => run.shard,
            Kind::Ladder(_) => None,
        }
    }

    /// Leaves the folder prepared, for shards to play.
    #[doc(hidden)]
    pub fn leave_prepared(self) {
        if let Kind::Scheduled(mut run) = self.kind {
            run.writer.keep_folder();
        }
    }

    /// The number of games in the schedule or the shard, if no series ends early.
    pub fn scheduled(&self) -> u64 {
        self.scheduled
    }

    /// Plays the games that are missing. Whatever stops it, those that have ended are in the journal.
    pub fn play(
        self,
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<Standings, Error> {
        self.play_into_folder(host, execution, on_scored).map(|(standings, _)| standings)
    }

    /// As [`play`](Self::play), and also returns the folder, which need not count its games again.
    #[doc(hidden)]
    pub fn play_into_folder(
        self,
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<(Standings, Folder), Error> {
        let left = self.scheduled.saturating_sub(self.opened_at.games);
        match self.kind {
            Kind::Scheduled(run) => {
                run.play(&self.manifest, (self.opened_at, left), host, execution, on_scored)
            }
            Kind::Ladder(ladder) => {
                ladder.play(Some(left), host, execution, on_scored)?;
                Ok((ladder.standings(), Folder::open(&self.path)?))
            }
        }
    }
}
