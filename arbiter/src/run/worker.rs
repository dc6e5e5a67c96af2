//! One job of a run: a thread that takes the next game, referees it and has it recorded.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use bot_arbiter_games::Seat;
use serde_json::json;

use super::crowding::Slots;
use super::jobs::Job;
use super::state::RunState;
use crate::config::{Key, Limits};
use crate::engine::SeatedPlayer;
use crate::entrant::Entrant;
use crate::entrant::confine;
use crate::error::Error;
use crate::game::{Audience, Observers, referee};
use crate::process::{Host, backend};
use crate::record::{Participant, Record};
use crate::schedule::{EngineSeeds, Next, Place, ScheduleState, ScheduledGame, Starts};
use crate::text::Inert;

/// How often a game is tried before the host's failures stop the run.
const ATTEMPTS: u32 = 3;
const PAUSE_AFTER_VOID: Duration = Duration::from_millis(100);

pub(super) struct Shared<'a> {
    pub(super) starts: Starts<'a>,
    pub(super) seeds: EngineSeeds,
    pub(super) entrants: &'a [Entrant],
    pub(super) absent: &'a [usize],
    pub(super) host: Host,
    pub(super) keep_logs: bool,
    pub(super) observers: Option<&'a Observers>,
    pub(super) state: Mutex<RunState<'a>>,
    /// Wakes the jobs that wait for a round to end.
    pub(super) wakeup: Condvar,
    pub(super) slots: Slots,
}

impl<'a> Shared<'a> {
    fn state(&self) -> MutexGuard<'_, RunState<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops every job.
    pub(super) fn fail(&self, error: Error) {
        self.state().failure.get_or_insert(error);
        self.host.interrupt.raise();
        self.wakeup.notify_all();
    }

    /// The next game for a job that has just played `last`, once that is known.
    fn next(&self, last: Option<Place>) -> Option<ScheduledGame> {
        let mut state = self.state();
        while state.failure.is_none() {
            let RunState { dispatch, schedule_state, results, .. } = &mut *state;
            match dispatch.next(last, schedule_state, results) {
                Next::Play(scheduled) => return Some(scheduled),
                Next::Wait => {
                    state = self.wakeup.wait(state).unwrap_or_else(PoisonError::into_inner)
                }
                Next::Done => break,
            }
        }
        None
    }

    /// The schedule's state as the jobs have left it, or the error that stopped them.
    pub(super) fn finish(self) -> Result<ScheduleState, Error> {
        let state = self.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        state.failure.map_or(Ok(state.schedule_state), Err)
    }
}

pub(super) struct Worker<'a, 'run> {
    shared: &'a Shared<'run>,
    /// The players of the last game that can play another, and the entrants that they are.
    idle: Vec<(usize, SeatedPlayer)>,
    job: &'a Job,
    host: Host,
}

impl<'a, 'run> Worker<'a, 'run> {
    /// Plays games until none is left or the run stops.
    pub(super) fn run(shared: &'a Shared<'run>, job: &'a Job) {
        let mut host = shared.host.for_job(&job.cores.numbers);
        let is_read = shared.keep_logs || host.monitor.wants_lines();
        host.allows_fast_path = job.pinned && job.cores.numbers.len() == 1 && !is_read;
        let mut worker = Self { shared, idle: Vec::new(), job, host };
        if let Err(error) = worker.play_all() {
            shared.fail(error);
        }
        worker.dismiss_idle();
    }

    fn play_all(&mut self) -> Result<(), Error> {
        if self.job.pinned {
            self.job.cores.pin_this_thread()?;
        }
        let mut last = None;
        while let Some(scheduled) = self.shared.next(last) {
            if scheduled.seats.iter().any(|entrant| self.shared.absent.contains(entrant)) {
                last = None;
                continue;
            }
            last = Some(scheduled.place);
            let played = self.play_until_valid(scheduled);
            // Afterwards, since code can be loaded at any time. A change may be why it failed.
            for entrant in scheduled.seats {
                self.shared.entrants[entrant].require_unchanged(&*self.host.monitor)?;
            }
            let (record, mut players) = played?;
            self.store(scheduled, record, &mut players)?;
            self.shared.wakeup.notify_all();
            let reuse = self.shared.starts.settings.reuse;
            SeatedPlayer::dismiss(players.iter_mut().filter(|p| !(reuse && p.is_reusable())));
            self.idle.extend(
                scheduled.seats.into_iter().zip(players).filter(|(_, p)| reuse && p.is_reusable()),
            );
        }
        Ok(())
    }

    fn play_until_valid(
        &mut self,
        scheduled: ScheduledGame,
    ) -> Result<(Record, [SeatedPlayer; 2]), Error> {
        let mut attempt = 1;
        loop {
            let slots = self.shared.slots.take(attempt);
            let played = self.play(scheduled);
            drop(slots);
            let cause = match played {
                Err(Error::Host(cause)) => cause,
                played => return played,
            };
            let ScheduledGame { number, id, .. } = scheduled;
            let entry =
                json!({"id": id.to_string(), "number": number, "attempt": attempt, "cause": cause});
            self.shared.state().writer.append_void(&entry);
            if attempt == ATTEMPTS {
                return Err(Error::Host(format!(
                    "game {number} was void {ATTEMPTS} times: {cause}"
                )));
            }
            let headline = Inert(cause.lines().next().unwrap_or_default());
            let warning = format!("game {number} is void and will be played again: {headline}");
            self.shared.host.monitor.warning(&warning);
            thread::sleep(PAUSE_AFTER_VOID * attempt);
            attempt += 1;
        }
    }

    fn play(&mut self, scheduled: ScheduledGame) -> Result<(Record, [SeatedPlayer; 2]), Error> {
        let Shared { starts, entrants, host, observers, .. } = self.shared;
        if host.interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        let entries = scheduled.seats.map(|entrant| &entrants[entrant].entry);
        let seeds = self.shared.seeds.of_scheduled(scheduled, entries);
        let mut table = starts.table(
            scheduled.pair,
            Some(entries.map(Key::of_entrant)),
            entries.map(|entry| entry.limits.time),
        )?;
        let mut players = Seat::BOTH.map(|seat| self.seat(scheduled.seats[seat], seeds[seat]));
        self.dismiss_idle();
        let audience = observers.map_or(Audience::default(), |all| all.of_game(scheduled.number));
        let verdict = referee(&mut table, players.each_mut().map(SeatedPlayer::player), audience)?;
        if table.has_dropped_frames() {
            let why = "are too large to keep, so only `replay --rules` can show it";
            host.monitor.warning(&format!("the positions of game {} {why}", scheduled.number));
        }
        let is_sandboxed = entries.iter().all(|entry| entry.limits.sandbox);
        let gaps = if is_sandboxed { confine::walls().gaps() } else { &[] };
        let record = Record {
            id: scheduled.id.to_string(),
            number: scheduled.number,
            pair: scheduled.pair,
            withheld: starts.settings.withhold.clone(),
            engines: table.by_seat(|seat| Participant {
                entrant: Key::of_entrant(entries[seat]).to_string(),
                seed: seeds[seat],
                limits: entries[seat].limits.clone(),
                usage: players[seat].usage(),
                logs: None,
            }),
            protections: self.protections(entries.map(|entry| &entry.limits)),
            gaps: gaps.iter().map(|gap| gap.name.into()).collect(),
            ..Record::new(&table, entries.map(|entry| entry.name.as_str()), verdict)
        };
        Ok((record, players))
    }

    /// The names of the protections that are on for both of two engines.
    fn protections(&self, limits: [&Limits; 2]) -> Vec<String> {
        let both = |has: fn(&Limits) -> bool| limits.into_iter().all(has);
        let sandbox = both(|limits| limits.sandbox);
        let all = [
            ("process_group", true),
            ("keeper", self.host.keepers.is_some()),
            ("fair_clock", backend::counts_core_waits()),
            ("pinned", self.job.pinned),
            ("memory", both(|limits| limits.memory_mb.is_some())),
            ("cores", self.host.keepers.is_some() && both(|limits| limits.cores.is_some())),
            (confine::walls().name(), sandbox),
            ("seccomp", sandbox),
            ("freeze", sandbox),
        ];
        all.into_iter().filter(|(_, on)| *on).map(|(name, _)| name.into()).collect()
    }

    /// The player for `entrant`: the one from the last game, if its process is being reused.
    fn seat(&mut self, entrant: usize, seed: u64) -> SeatedPlayer {
        let withheld = &self.shared.starts.settings.withhold;
        let Some((_, mut player)) = self.idle.extract_if(.., |(idle, _)| *idle == entrant).next()
        else {
            return SeatedPlayer::new(&self.shared.entrants[entrant], &self.host, seed, withheld);
        };
        player.engine().into_iter().for_each(|engine| engine.prepare(seed, withheld));
        player
    }

    fn dismiss_idle(&mut self) {
        SeatedPlayer::dismiss(self.idle.iter_mut().map(|(_, player)| player));
        self.idle.clear();
    }

    fn store(
        &self,
        scheduled: ScheduledGame,
        record: Record,
        players: &mut [SeatedPlayer; 2],
    ) -> Result<(), Error> {
        let worth_keeping =
            |seat: &str| self.shared.keep_logs || record.faults.iter().any(|f| f.seat == seat);
        let seated = self.shared.starts.rules.seats().into_iter().zip(players);
        let mut kept: Vec<_> = seated.filter(|(seat, _)| worth_keeping(seat)).collect();
        // A log is whole only once its engine has left. No other engine holds up the record.
        let reuse = self.shared.starts.settings.reuse;
        let players = kept.iter_mut().map(|(_, player)| &mut **player);
        SeatedPlayer::dismiss(players.filter(|player| !(reuse && player.is_reusable())));
        let logs: Vec<_> =
            kept.iter_mut().filter_map(|(seat, p)| Some((*seat, p.engine()?.log()?))).collect();
        let mut state = self.shared.state();
        if let Some(warning) =
            record.engines.iter().filter_map(|(_, e)| state.crowding.add(&e.usage)).last()
        {
            self.host.monitor.warning(&warning);
        }
        state.store(scheduled, record, &logs)
    }
}
