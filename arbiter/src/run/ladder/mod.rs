//! A ladder with its folder open: versions come, are paired, and play.
//!
//! All that happens is first an event in the folder, and only then a change to the state in memory.
//! So after any stop, opening the folder gives the same state again.

mod enrol;
mod open;
mod queue;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::queue::LadderQueue;
use super::queue::{OnScored, Progress};
use super::worker::Crew;
use super::{Execution, Plan, jobs};
use crate::config::Entry;
use crate::entrant::Entrant;
use crate::error::Error;
use crate::process::Host;
use crate::record::{EventLog, Folder, LadderEvent, Manifest, Members, Writer};
use crate::schedule::Matchmaker;
use crate::standings::{Scoreboard, Standings};
use crate::sync::lock;
use crate::text::Inert;

pub(crate) struct Ladder {
    /// Its entrants are those that were at hand when the ladder was opened.
    plan: Plan,
    /// The folder as `run.json` alone describes it.
    pub(crate) folder: Folder,
    pub(crate) members: Mutex<Members>,
    writer: Mutex<Writer>,
    state: Mutex<LadderState>,
    /// Wakes whoever waits for the state to change.
    changed: Condvar,
}

pub(crate) struct LadderState {
    pub(crate) board: Scoreboard,
    pub(crate) matchmaker: Matchmaker,
    events: EventLog,
    /// Grows with every event and game.
    pub(crate) revision: u64,
    /// What last went wrong with the machine or the staff's engines, unless work has gone on since.
    pub(crate) problem: Option<String>,
    /// By index, the entrants that are ready to play, or that cannot be made so.
    ready: HashMap<usize, Option<Arc<Entrant>>>,
}

impl Ladder {
    pub(crate) fn state(&self) -> MutexGuard<'_, LadderState> {
        lock(&self.state)
    }

    /// Lets go of the `state` until it may have changed, or for at most this long.
    pub(crate) fn wait<'a>(
        &self,
        state: MutexGuard<'a, LadderState>,
        most: Duration,
    ) -> MutexGuard<'a, LadderState> {
        self.changed.wait_timeout(state, most).unwrap_or_else(PoisonError::into_inner).0
    }

    /// Stores an event, and brings the `state` up to it.
    pub(crate) fn record(&self, state: &mut LadderState, event: LadderEvent) -> Result<(), Error> {
        let is_pairing = matches!(event, LadderEvent::Paired { .. });
        state.events.append(event, &mut state.board.history)?;
        if !is_pairing {
            let new = state.board.add_new_entrants();
            state.add_versions(new);
            state.update_active_versions();
        }
        state.revision += 1;
        self.changed.notify_all();
        Ok(())
    }

    /// Warns of a failure that the ladder outlives, unless it is the same as the last.
    pub(crate) fn report(&self, error: &Error, host: &Host) {
        let text = error.to_string();
        if self.state().problem.replace(text.clone()).as_ref() != Some(&text) {
            let lines: Vec<_> = text.lines().map(|line| Inert(line).to_string()).collect();
            host.monitor.warning(&lines.join("\n  "));
        }
    }

    fn progress(&self) -> Progress {
        let board = &self.state().board;
        let tallies = (0..board.history.entrants.len()).map(|it| board.tally(it)).collect();
        Progress { games: board.games() as u64, tallies, ..Progress::default() }
    }

    /// The manifest with every version, the games so far, and how many there will be.
    pub(super) fn extent(&self) -> (Manifest, Progress, u64) {
        let (progress, run) = (self.progress(), self.folder.manifest());
        let board = &self.state().board;
        let left = board.missing.len() as u64 + board.games_to_pair(run.settings.games);
        (run.with_history(&board.history), progress, board.games() as u64 + left)
    }

    /// The standings. The ratings are fitted on a copy, so that games and uploads go on meanwhile.
    pub(crate) fn standings(&self) -> Standings {
        let mut ratings = self.state().board.ratings.clone();
        ratings.fit();
        self.state().board.standings(&ratings.leads(), self.folder.manifest().settings.games, &[])
    }

    /// The `host` for anything of a student's, which can read nothing else of the ladder.
    pub(crate) fn host_for_uploads(&self, host: &Host) -> Host {
        self.plan.host_for_games(host, &self.folder.path, 0)
    }

    /// Plays the games that are `left`. With no such number it plays whatever comes, and outlives
    /// failures, until it is interrupted.
    pub(crate) fn play(
        &self,
        left: Option<u64>,
        host: &Host,
        execution: Execution<'_>,
        on_scored: &mut OnScored<'_>,
    ) -> Result<(), Error> {
        let (games, mut manifest) = (left.unwrap_or(u64::MAX), self.folder.manifest().clone());
        // Jobs must have room for students who have yet to come.
        let student = manifest.entrants.first().cloned().zip(self.plan.limits.clone());
        manifest.entrants.extend(student.map(|(any, limits)| Entry {
            limits,
            staff: false,
            ..any
        }));
        let jobs = jobs::allocate(&manifest, execution.jobs, games, &*host.monitor)?;
        let host = self.plan.host_for_games(host, &self.folder.path, games);
        let queue = LadderQueue::new(self, left.is_none(), execution.keep_logs, on_scored);
        Crew::play(&queue, &self.plan, &manifest, &jobs, host, execution)?;
        lock(&self.writer).require_intact()
    }
}

impl LadderState {
    /// Tells the matchmaker of the entrants with these indices.
    fn add_versions(&mut self, entrants: Range<usize>) {
        let history = &self.board.history;
        for entrant in entrants {
            let (is_staff, is_anchor) =
                (history.entrants[entrant].staff, self.board.is_anchor(entrant));
            self.matchmaker.add_version(history.owners[entrant], is_staff, is_anchor);
            if history.is_retired(entrant) {
                self.matchmaker.withdraw(entrant);
            }
        }
    }

    /// Tells the matchmaker which version stands for each player.
    fn update_active_versions(&mut self) {
        for player in 0..self.board.history.players.len() {
            let standing = self.board.history.active_version(player).map(|(_, entrant)| entrant);
            self.matchmaker.set_active_version(player, standing.filter(|&it| !self.is_absent(it)));
        }
    }

    /// Whether the entrant has been found unable to start, since the ladder was opened.
    fn is_absent(&self, entrant: usize) -> bool {
        self.ready.get(&entrant).is_some_and(Option::is_none)
    }
}
