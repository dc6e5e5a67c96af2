//! The queue of a run whose games follow from its settings and its results, as all but a ladder's do.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, OnceLock, PoisonError};

use serde_json::Value;

use super::queue::{Assignment, KeepLog, OnScored, Progress, Queue};
use super::worker::Crew;
use super::{Execution, Plan, jobs};
use crate::entrant::Entrant;
use crate::error::Error;
use crate::process::{Host, Log};
use crate::record::{Folder, Manifest, Record, Writer};
use crate::schedule::{
    Dispatch, GameResults, Next, Place, ScheduleState, ScheduledGame, Shard, Starts, Tally,
};
use crate::standings::Standings;
use crate::sync::lock;
use crate::text::first_line;

/// Such a run, or one shard of it, with its folder open.
pub(super) struct ScheduledRun {
    pub(super) plan: Plan,
    pub(super) writer: Writer,
    pub(super) results: GameResults,
    /// Counted up to the first game that has not been played.
    schedule: ScheduleState,
    pub(super) shard: Option<Shard>,
}

impl ScheduledRun {
    /// Reads and counts the games that the folder of the `writer` holds.
    pub(super) fn open(
        plan: Plan,
        manifest: &Manifest,
        mut writer: Writer,
        shard: Option<Shard>,
    ) -> Result<Self, Error> {
        let results = writer.read_results(&manifest.settings)?;
        let mut schedule = manifest.schedule_state();
        schedule.advance(&results);
        Ok(Self { plan, writer, results, schedule, shard })
    }

    /// How far it has got, and how many games it has if no series ends early.
    pub(super) fn extent(&self, manifest: &Manifest) -> (Progress, u64) {
        let Manifest { settings, entrants, .. } = manifest;
        let mut state = self.schedule.clone();
        state.advance_to_end(&self.results);
        let mut tallies = vec![Tally::default(); entrants.len()];
        let is_own = |series: usize| self.shard.is_none_or(|shard| shard.has(series));
        for series in state.series.iter().filter(|series| is_own(series.index)) {
            (0..2).for_each(|side| tallies[series.entrants[side]] += series.tally(side));
        }
        let games = tallies.iter().map(Tally::games).sum::<u64>() / 2;
        let own_series = (0..state.schedule.pairings.len()).filter(|&series| is_own(series));
        let scheduled = match self.shard {
            Some(_) => own_series.count() as u64 * settings.longest_series(),
            None => {
                settings.most_games(entrants.len(), entrants.iter().filter(|e| e.staff).count())
            }
        };
        let mut progress = Progress { games, tallies, ..Progress::default() };
        progress.follow(&state);
        (progress, scheduled)
    }

    /// Plays the games that are missing, of which there are at most `left`.
    pub(super) fn play(
        self,
        manifest: &Manifest,
        (progress, left): (Progress, u64),
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<(Standings, Folder), Error> {
        let Self { mut plan, writer, results, schedule, shard } = self;
        let to_play = if schedule.is_complete() { 0 } else { left };
        let jobs = jobs::allocate(manifest, execution.jobs, to_play, &*host.monitor)?;
        let host = plan.host_for_games(host, &writer.path, to_play);
        let entrants = plan.entrants.drain(..).map(Arc::new).collect();
        let (starts, monitor) = (plan.starts(manifest.seed), Arc::clone(&host.monitor));
        let coverage = starts.coverage_warning(manifest.settings.longest_series().div_ceil(2));
        coverage.iter().for_each(|warning| monitor.warning(warning));
        let dispatch = Dispatch::new(shard, &schedule);
        let queue = ScheduledQueue {
            entrants,
            absent: &plan.absent,
            starts,
            whole_book: OnceLock::new(),
            logs: if execution.keep_logs { KeepLog::Always } else { KeepLog::AtFault },
            state: Mutex::new(State { writer, results, schedule, dispatch, progress, on_scored }),
            wakeup: Condvar::new(),
        };
        Crew::play(&queue, &plan, manifest, &jobs, host, execution)?;
        let State { writer, results, mut schedule, .. } =
            queue.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        writer.require_intact()?;
        schedule.advance_to_end(&results);
        // Only now is it known how much of the book a sequential test needed.
        if let Some(test) = schedule.sprt.as_ref().filter(|_| coverage.is_none()) {
            starts.coverage_warning(test.pairs()).iter().for_each(|it| monitor.warning(it));
        }
        let standings = Standings::new(&manifest.entrants, &schedule, &[]);
        Ok((
            standings,
            Folder::with_manifest(&writer.path, manifest.clone()).with_count((results, schedule)),
        ))
    }
}

struct ScheduledQueue<'a, 'b> {
    entrants: Vec<Arc<Entrant>>,
    /// The entrants whose games are left unplayed.
    absent: &'a [usize],
    starts: Starts<'a>,
    /// What came of saving the whole of a large book, once a game has needed it.
    whole_book: OnceLock<Result<(), Error>>,
    logs: KeepLog,
    state: Mutex<State<'a, 'b>>,
    /// Wakes the jobs that wait for a round to end.
    wakeup: Condvar,
}

struct State<'a, 'b> {
    writer: Writer,
    results: GameResults,
    schedule: ScheduleState,
    dispatch: Dispatch,
    progress: Progress,
    on_scored: &'a mut OnScored<'b>,
}

impl ScheduledQueue<'_, '_> {
    /// A bad line is only warned of now, since the test may end before it comes to that line.
    fn save_whole_book(&self, folder: &Path, host: &Host) -> Result<(), Error> {
        if let Err(error) = self.starts.check_whole_book() {
            let advice = "The test stops if it comes to that line. Put a good opening in its place, and the \
                 same command continues the test.";
            host.monitor.warning(&format!("{}\n  {advice}", first_line(&error.to_string())));
        }
        self.starts.openings.save_in(folder)
    }
}

impl Queue for ScheduledQueue<'_, '_> {
    fn next(&self, mut last: Option<Place>, host: &Host) -> Result<Option<Assignment>, Error> {
        let mut state = lock(&self.state);
        loop {
            let State { dispatch, schedule, results, writer, .. } = &mut *state;
            match dispatch.next(last.take(), schedule, results) {
                Next::Play(game) if game.seats.iter().any(|it| self.absent.contains(it)) => {}
                Next::Play(game) => {
                    if self.starts.needs_whole_book(game.pair) {
                        let keep = || self.save_whole_book(&writer.path, host);
                        self.whole_book.get_or_init(keep).clone()?;
                    }
                    let entrants = game.seats.map(|index| {
                        let mut entrant = Arc::clone(&self.entrants[index]);
                        if let Some(tuner) = &schedule.tuner {
                            let limits = &mut Arc::make_mut(&mut entrant).entry.limits;
                            limits.parameters.extend(tuner.options(game.pair, index));
                        }
                        entrant
                    });
                    return Ok(Some(Assignment { game, entrants, logs: [self.logs; 2] }));
                }
                Next::Wait if host.interrupt.is_raised() => return Err(Error::Interrupted),
                Next::Wait => {
                    state = self.wakeup.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
                Next::Done => return Ok(None),
            }
        }
    }

    fn store(
        &self,
        game: ScheduledGame,
        mut record: Record,
        logs: &[(&str, &Log)],
    ) -> Result<(), Error> {
        let State { writer, results, schedule, progress, on_scored, .. } = &mut *lock(&self.state);
        let result = writer.append(&mut record, logs)?;
        results.insert(game.id, result);
        schedule.advance(results);
        self.wakeup.notify_all();
        progress.add_game(game.seats, result);
        progress.follow(schedule);
        on_scored(&record, progress)
    }

    fn note_void(&self, entry: &Value) {
        lock(&self.state).writer.append_void(entry);
    }

    fn wake(&self) {
        let _no_job_is_about_to_wait = lock(&self.state);
        self.wakeup.notify_all();
    }
}
