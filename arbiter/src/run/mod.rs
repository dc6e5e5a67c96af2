//! Runs: admitting a tournament's engines, and playing games on several threads, each from the
//! schedule through the referee to the journal.

mod crowding;
mod jobs;
mod plan;
mod state;
mod tournament;
mod worker;

use std::num::NonZero;
use std::path::Path;
use std::sync::{Condvar, Mutex};
use std::thread;

use self::crowding::{Crowding, Slots};
pub use self::plan::Plan;
use self::state::RunState;
pub use self::state::{OnScored, Progress};
pub use self::tournament::Forecast;
use self::worker::{Shared, Worker};
use crate::entrant::make_names_distinct;
use crate::error::Error;
use crate::game::Observers;
use crate::process::Host;
use crate::record::{Destination, Manifest, Writer};
use crate::schedule::{Dispatch, GameResults, Shard, Tally};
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
    plan: Plan,
    manifest: Manifest,
    writer: Writer,
    results: GameResults,
    /// How far the run had got when it was opened.
    opened_at: Progress,
    scheduled: u64,
    renamed: Vec<[String; 2]>,
    shard: Option<Shard>,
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
        let renamed = make_names_distinct(&mut plan.entrants);
        plan.settings.grading.check_staff(plan.entrants.iter().map(|entrant| &entrant.entry))?;
        plan.starts(plan.seed.unwrap_or_default()).check()?;

        let mut writer = open()?;
        let entries = plan.entrants.iter().map(|entrant| entrant.entry.clone()).collect();
        let mut manifest =
            writer.propose(plan.seed, plan.settings.clone(), entries, &*plan.rules)?;
        manifest.title.clone_from(&plan.title);
        manifest.rules.clone_from(&plan.rules_path);
        manifest.set_aside.clone_from(&plan.set_aside);
        manifest.roster.clone_from(&plan.roster);
        manifest.file.clone_from(&plan.file);
        let results = writer.read_results(&manifest.settings)?;
        plan.openings.save_in(&writer.path)?;
        writer.write_manifest(&manifest)?;
        Ok(Self { renamed, ..Self::new(plan, manifest, writer, results, None) })
    }

    fn new(
        plan: Plan,
        manifest: Manifest,
        writer: Writer,
        results: GameResults,
        shard: Option<Shard>,
    ) -> Self {
        let Manifest { settings, entrants, .. } = &manifest;
        let mut state = manifest.schedule_state();
        state.advance_to_end(&results);
        let mut tallies = vec![Tally::default(); entrants.len()];
        let is_own = |series: usize| shard.is_none_or(|shard| shard.has(series));
        for series in state.series.iter().filter(|series| is_own(series.index)) {
            (0..2).for_each(|side| tallies[series.entrants[side]] += series.tally(side));
        }
        let games = tallies.iter().map(Tally::games).sum::<u64>() / 2;
        let own_series = (0..state.schedule.pairings.len()).filter(|&series| is_own(series));
        let scheduled = match shard {
            Some(_) => own_series.count() as u64 * settings.longest_series(),
            None => {
                settings.most_games(entrants.len(), entrants.iter().filter(|e| e.staff).count())
            }
        };
        let opened_at = Progress { games, tallies, llr: None };
        Self { plan, manifest, writer, results, opened_at, scheduled, renamed: Vec::new(), shard }
    }

    /// The run's folder.
    pub fn path(&self) -> &Path {
        &self.writer.path
    }

    /// The settings, the seed and the entrants.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// How far the run had got when it was opened.
    pub fn progress(&self) -> &Progress {
        &self.opened_at
    }

    /// The old and the new name of each entrant whose name was taken.
    #[doc(hidden)]
    pub fn renamed(&self) -> &[[String; 2]] {
        &self.renamed
    }

    /// The shard that is being played, unless the whole run is.
    #[doc(hidden)]
    pub fn shard(&self) -> Option<Shard> {
        self.shard
    }

    /// Leaves the folder prepared, for shards to play.
    #[doc(hidden)]
    pub fn leave_prepared(mut self) {
        self.writer.keep_folder();
    }

    /// The number of games in the schedule or the shard, if no series ends early.
    pub fn scheduled(&self) -> u64 {
        self.scheduled
    }

    /// Plays the games that are missing. Whatever stops it, those that have ended are in the journal.
    pub fn play(
        mut self,
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<Standings, Error> {
        let mut state = self.manifest.schedule_state();
        state.advance(&self.results);
        let to_play = if state.is_complete() { 0 } else { self.scheduled() - self.opened_at.games };
        let jobs = jobs::allocate(&self.manifest, execution.jobs, to_play, &*host.monitor)?;
        if to_play > 1 && self.plan.can_remember_luck() {
            host.monitor.warning(
                "the two games of a pair share their dice and deal, and outside the sandbox an engine \
                 can keep them in a file.\n  Use the sandbox for engines that you do not trust.",
            );
        }
        let files = self.plan.entrants.iter().flat_map(|entrant| &entrant.source.own.paths);
        let rivals = files.chain(&self.plan.originals).map(AsRef::as_ref);
        let host = host.for_game().with_secrets(rivals, Some(self.path()));
        let shared = Shared {
            starts: self.plan.starts(self.manifest.seed),
            seeds: self.manifest.engine_seeds(),
            entrants: &self.plan.entrants,
            absent: &self.plan.absent,
            host,
            keep_logs: execution.keep_logs,
            observers: execution.observers,
            wakeup: Condvar::new(),
            slots: Slots::new(jobs.len()),
            state: Mutex::new(RunState {
                writer: &mut self.writer,
                results: &mut self.results,
                schedule_state: state,
                dispatch: Dispatch::new(self.shard),
                progress: self.opened_at,
                crowding: Crowding::default(),
                on_scored,
                failure: None,
            }),
        };
        thread::scope(|scope| {
            for job in &jobs {
                let work = || Worker::run(&shared, job);
                if let Err(error) =
                    thread::Builder::new().name("game".into()).spawn_scoped(scope, work)
                {
                    shared.fail(Error::host("start a thread", &error));
                }
            }
        });
        let mut state = shared.finish()?;
        self.writer.require_intact()?;
        state.advance_to_end(&self.results);
        Ok(Standings::new(&self.manifest.entrants, &state, &[]))
    }
}
