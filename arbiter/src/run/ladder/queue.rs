//! Handing out a ladder's games: those that are paired and not played, and then new pairs.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Ladder, LadderState};
use crate::entrant::{Entrant, Needs, RunCopy, isolate};
use crate::error::Error;
use crate::process::{Host, Log};
use crate::record::{LadderEvent, Record};
use crate::run::queue::{Assignment, KeepLog, OnScored, Progress, Queue};
use crate::schedule::{Place, ScheduledGame};
use crate::sync::lock;
use crate::text::Inert;
use crate::text::first_line;

/// A player gets no new pair while it is the challenger in this many games that have not ended, so
/// that its next opponent is chosen by some results, and it never has every job.
const GAMES_AT_ONCE: usize = 3;
/// A version's logs are kept of its first games, and of its first faults.
const LOGGED_GAMES: u64 = 4;
const LOGGED_FAULTS: u64 = 6;
/// Beyond this many, the submissions that are ready are forgotten, and found again when they play.
const MAX_READY: usize = 500;
/// A game that fails waits this long, and twice as long after each further failure, up to an hour.
const RETRY_AFTER: Duration = Duration::from_secs(5);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(3600);
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct LadderQueue<'a, 'b> {
    ladder: &'a Ladder,
    /// Whether it goes on until it is interrupted.
    is_endless: bool,
    keep_logs: bool,
    /// The numbers of the games that are being played.
    taken: Mutex<HashSet<u64>>,
    /// By number, the games that have failed: when each did, and how long it waits.
    failed: Mutex<HashMap<u64, (Instant, Duration)>>,
    reporting: Mutex<(Progress, &'a mut OnScored<'b>)>,
}

impl<'a, 'b> LadderQueue<'a, 'b> {
    pub(super) fn new(
        ladder: &'a Ladder,
        is_endless: bool,
        keep_logs: bool,
        on_scored: &'a mut OnScored<'b>,
    ) -> Self {
        let reporting = Mutex::new((ladder.progress(), on_scored));
        let (taken, failed) = Default::default();
        Self { ladder, is_endless, keep_logs, taken, failed, reporting }
    }

    /// Takes a game that is due, having paired one if need be. One that has failed comes last, so
    /// that games which always fail hold up nobody else.
    fn take(&self, state: &mut LadderState) -> Result<Option<ScheduledGame>, Error> {
        let (mut taken, failed) = (lock(&self.taken), lock(&self.failed));
        let can_play = |game: &&ScheduledGame| !game.seats.iter().any(|&it| state.is_absent(it));
        let (history, missing) =
            (&state.board.history, state.board.missing.values().filter(can_play));
        let mut waiting = missing.clone().filter(|game| !taken.contains(&game.number)).copied();
        let mut due = waiting.clone().find(|game| !failed.contains_key(&game.number));
        if due.is_none() {
            let retry = waiting.find(|game| {
                failed.get(&game.number).is_some_and(|(since, wait)| since.elapsed() >= *wait)
            });
            let challenger =
                |game: &ScheduledGame| history.owners[history.pairings[game.place.series][0]];
            let busy: Vec<usize> = missing.map(challenger).collect();
            let is_free = |player| busy.iter().filter(|&&it| it == player).count() < GAMES_AT_ONCE;
            let next = state.matchmaker.next(&state.board.ratings, is_free);
            due = next.map(|sides| self.pair(sides, state)).transpose()?.or(retry);
        }
        taken.extend(due.map(|game| game.number));
        Ok(due)
    }

    /// Stores a pairing, and returns its first game.
    fn pair(&self, sides: [usize; 2], state: &mut LadderState) -> Result<ScheduledGame, Error> {
        let history = &state.board.history;
        let (series, entrants) =
            (history.pairings.len(), sides.map(|it| history.keys[it].to_string()));
        self.ladder.record(state, LadderEvent::Paired { pair: series as u64 + 1, entrants })?;
        state.matchmaker.add_pair(sides);
        let games = state.board.games_of_pair(series);
        state.board.missing.extend(games.map(|game| (game.number, game)));
        Ok(games[0])
    }

    /// The game with its entrants, unless one of them can no longer start.
    fn assign(&self, game: ScheduledGame, host: &Host) -> Result<Option<Assignment>, Error> {
        let [first, second] = game.seats;
        let (Some(first), Some(second)) = (self.entrant(first, host)?, self.entrant(second, host)?)
        else {
            lock(&self.taken).remove(&game.number);
            return Ok(None);
        };
        let board = &self.ladder.state().board;
        let logs = game.seats.map(|entrant| match board.tally(entrant) {
            so_far if self.keep_logs || so_far.games() < LOGGED_GAMES => KeepLog::Always,
            so_far if so_far.faults < LOGGED_FAULTS || board.history.entrants[entrant].staff => {
                KeepLog::AtFault
            }
            _ => KeepLog::Never,
        });
        Ok(Some(Assignment { game, entrants: [first, second], logs }))
    }

    /// The entrant with this index, from its copy if it is not at hand.
    fn entrant(&self, index: usize, host: &Host) -> Result<Option<Arc<Entrant>>, Error> {
        let state = self.ladder.state();
        if let Some(ready) = state.ready.get(&index) {
            return Ok(ready.clone());
        }
        let (entry, run) = (state.board.history.entrants[index].clone(), &self.ladder.folder.path);
        drop(state);
        let copy = RunCopy::of(&entry);
        let needs = Needs { host, limits: &entry.limits, folder: Some(run) };
        let found = isolate(needs, || copy.entrant(run, &entry.limits, host))?;
        let mut state = self.ladder.state();
        if let Err(why) = &found {
            let (name, why) = (Inert(&entry.name), first_line(why));
            host.monitor.warning(&format!(
                "a version of {name} can no longer play, so its games are left missing: {why}"
            ));
            state.matchmaker.withdraw(index);
        }
        if state.ready.len() > MAX_READY {
            state.ready.retain(|_, ready| ready.as_ref().is_none_or(|it| !it.entry.submission));
        }
        let ready = found.ok().map(|mut entrant| {
            entrant.entry = entry;
            Arc::new(entrant.admitted())
        });
        state.ready.insert(index, ready.clone());
        Ok(ready)
    }

    /// Reports an error and goes on, if the ladder is to report_or_fail it.
    fn report_or_fail(&self, error: Error, host: &Host) -> Result<(), Error> {
        if !self.is_endless || error == Error::Interrupted {
            return Err(error);
        }
        self.ladder.report(&error, host);
        std::thread::sleep(POLL_INTERVAL);
        Ok(())
    }
}

impl Queue for LadderQueue<'_, '_> {
    fn next(&self, _: Option<Place>, host: &Host) -> Result<Option<Assignment>, Error> {
        while !host.interrupt.is_raised() {
            let mut state = self.ladder.state();
            let taken = self.take(&mut state);
            if let Ok(None) = taken {
                if !self.is_endless && lock(&self.taken).is_empty() {
                    return Ok(None);
                }
                state = self.ladder.wait(state, POLL_INTERVAL);
            }
            drop(state);
            match taken.transpose() {
                None => {}
                Some(Err(error)) => self.report_or_fail(error, host)?,
                Some(Ok(game)) => match self.assign(game, host) {
                    Ok(None) => {}
                    Err(error) => self.recover(game, error, host)?,
                    assigned => return assigned,
                },
            }
        }
        Err(Error::Interrupted)
    }

    fn store(
        &self,
        game: ScheduledGame,
        mut record: Record,
        logs: &[(&str, &Log)],
    ) -> Result<(), Error> {
        let result = lock(&self.ladder.writer).append(&mut record, logs)?;
        let mut state = self.ladder.state();
        state.board.add_game(game, result);
        state.board.ratings.fit_if_stale();
        (state.revision, state.problem) = (state.revision + 1, None);
        lock(&self.taken).remove(&game.number);
        lock(&self.failed).remove(&game.number);
        let entrants = state.board.history.entrants.len();
        drop(state);
        self.wake();

        let (progress, on_scored) = &mut *lock(&self.reporting);
        progress.tallies.resize(progress.tallies.len().max(entrants), Default::default());
        progress.add_game(game.seats, result);
        on_scored(&record, progress)
    }

    fn note_void(&self, entry: &Value) {
        lock(&self.ladder.writer).append_void(entry);
    }

    fn recover(&self, game: ScheduledGame, error: Error, host: &Host) -> Result<(), Error> {
        let before = lock(&self.failed).get(&game.number).map(|&(_, wait)| wait);
        let wait = before.map_or(RETRY_AFTER, |wait| MAX_RETRY_AFTER.min(2 * wait));
        lock(&self.failed).insert(game.number, (Instant::now(), wait));
        lock(&self.taken).remove(&game.number);
        self.report_or_fail(error, host)
    }

    fn wake(&self) {
        self.ladder.changed.notify_all();
    }
}
