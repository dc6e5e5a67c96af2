//! The queue of a run whose games follow from its settings and its results, as all but a ladder's do.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use bot_arbiter_games::Seat;
use serde_json::Value;

use super::queue::{Assignment, KeepLog, OnScored, Progress, Queue, lock};
use super::worker::Crew;
use super::{Execution, Plan, jobs};
use crate::entrant::Entrant;
use crate::error::Error;
use crate::process::{Host, Log};
use crate::record::{Manifest, Record, Writer};
use crate::schedule::{
    Dispatch, GameResults, Next, Place, ScheduleState, ScheduledGame, Shard, Tally,
};
use crate::standings::Standings;

/// Such a run, or one shard of it, with its folder open.
pub(super) struct ScheduledRun {
    pub(super) plan: Plan,
    pub(super) writer: Writer,
    pub(super) results: GameResults,
    pub(super) shard: Option<Shard>,
}

impl ScheduledRun {
    /// How far it has got, and how many games it has if no series ends early.
    pub(super) fn extent(&self, manifest: &Manifest) -> (Progress, u64) {
        let Manifest { settings, entrants, .. } = manifest;
        let mut state = manifest.schedule_state();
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
    ) -> Result<Standings, Error> {
        let Self { mut plan, writer, results, shard } = self;
        let mut schedule = manifest.schedule_state();
        schedule.advance(&results);
        let to_play = if schedule.is_complete() { 0 } else { left };
        let jobs = jobs::allocate(manifest, execution.jobs, to_play, &*host.monitor)?;
        let host = plan.host_for_games(host, &writer.path, to_play);
        let sliver =
            plan.starts(manifest.seed).sliver(manifest.settings.longest_series().div_ceil(2));
        sliver.iter().for_each(|warning| host.monitor.warning(warning));
        let (dispatch, monitor) = (Dispatch::new(shard), Arc::clone(&host.monitor));
        let queue = ScheduledQueue {
            entrants: plan.entrants.drain(..).map(Arc::new).collect(),
            absent: &plan.absent,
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
        let pairs =
            schedule.sprt.as_ref().filter(|_| sliver.is_none()).map_or(0, |test| test.pairs());
        plan.starts(manifest.seed)
            .sliver(pairs)
            .iter()
            .for_each(|warning| monitor.warning(warning));
        Ok(Standings::new(&manifest.entrants, &schedule, &[]))
    }
}

struct ScheduledQueue<'a, 'b> {
    entrants: Vec<Arc<Entrant>>,
    /// The entrants whose games are left unplayed.
    absent: &'a [usize],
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

impl Queue for ScheduledQueue<'_, '_> {
    fn next(&self, mut last: Option<Place>, host: &Host) -> Result<Option<Assignment>, Error> {
        let mut state = lock(&self.state);
        loop {
            let State { dispatch, schedule, results, .. } = &mut *state;
            match dispatch.next(last.take(), schedule, results) {
                Next::Play(game) if game.seats.iter().any(|it| self.absent.contains(it)) => {}
                Next::Play(game) => {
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
        progress.games += 1;
        for seat in Seat::BOTH {
            progress.tallies[game.seats[seat]] += result.tally(seat);
        }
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
