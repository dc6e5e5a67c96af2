//! The jobs of a run: each a thread that takes the next game, referees it and has it recorded.

use std::sync::{Mutex, OnceLock};
use std::thread;
use std::time::Duration;

use bot_arbiter_games::Seat;
use serde_json::json;

use super::crowding::{Crowding, Slots};
use super::jobs::Job;
use super::queue::{Assignment, KeepLog, Queue};
use super::{Execution, Plan};
use crate::config::{Key, Limits};
use crate::engine::SeatedPlayer;
use crate::entrant::Entrant;
use crate::entrant::confine;
use crate::error::Error;
use crate::game::{Audience, referee};
use crate::process::{Host, Shortcuts, backend};
use crate::record::{Manifest, Participant, Record};
use crate::schedule::{EngineSeeds, ScheduledGame, Starts};
use crate::sync::lock;
use crate::text::first_line;

/// How often a game is tried before the host's failures stop the run.
const ATTEMPTS: u32 = 3;
const PAUSE_AFTER_VOID: Duration = Duration::from_millis(100);

/// What the jobs of a run share.
pub(super) struct Crew<'a> {
    queue: &'a dyn Queue,
    starts: Starts<'a>,
    seeds: EngineSeeds,
    host: Host,
    execution: Execution<'a>,
    jobs: usize,
    slots: Slots,
    crowding: Mutex<Crowding>,
    /// What stopped the run first.
    failure: OnceLock<Error>,
}

impl<'a> Crew<'a> {
    /// Has the `jobs` play the games of the `queue`, until it has no more or one of them fails.
    pub(super) fn play(
        queue: &'a dyn Queue,
        plan: &'a Plan,
        manifest: &Manifest,
        jobs: &[Job],
        host: Host,
        execution: Execution<'a>,
    ) -> Result<(), Error> {
        let crew = Self {
            queue,
            starts: plan.starts(manifest.seed),
            seeds: manifest.engine_seeds(),
            host: host.for_game(),
            execution,
            jobs: jobs.len(),
            slots: Slots::new(jobs.len()),
            crowding: Mutex::default(),
            failure: OnceLock::new(),
        };
        thread::scope(|scope| {
            for job in jobs {
                let work = || Worker::run(&crew, job);
                if let Err(error) =
                    thread::Builder::new().name("game".into()).spawn_scoped(scope, work)
                {
                    crew.fail(Error::host("start a thread", &error));
                }
            }
        });
        crew.failure.into_inner().map_or(Ok(()), Err)
    }

    /// Stops every job.
    fn fail(&self, error: Error) {
        self.failure.get_or_init(|| error);
        self.host.interrupt.raise();
        self.queue.wake();
    }
}

struct Worker<'a, 'run> {
    crew: &'a Crew<'run>,
    /// The players of the last game that can play another, and the entrants that they are.
    idle: Vec<(usize, SeatedPlayer)>,
    job: &'a Job,
    host: Host,
}

impl<'a, 'run> Worker<'a, 'run> {
    /// Plays games until none is left or the run stops.
    fn run(crew: &'a Crew<'run>, job: &'a Job) {
        let mut host = crew.host.for_job(&job.cores.numbers);
        host.shortcuts = Shortcuts {
            is_on_one_core: job.pinned && job.cores.numbers.len() == 1,
            may_yield: !crew.execution.keep_logs && !host.monitor.wants_lines(),
            ..Shortcuts::default()
        };
        let mut worker = Self { crew, idle: Vec::new(), job, host };
        if let Err(error) = worker.play_all() {
            crew.fail(error);
        }
        worker.dismiss_idle();
    }

    fn play_all(&mut self) -> Result<(), Error> {
        if self.job.pinned {
            self.job.cores.pin_this_thread()?;
        }
        let (queue, mut last) = (self.crew.queue, None);
        while let Some(assignment) = queue.next(last, &self.host)? {
            last = Some(assignment.game.place);
            if let Err(error) = self.play_and_store(&assignment) {
                queue.recover(assignment.game, error, &self.host)?;
            }
        }
        Ok(())
    }

    fn play_and_store(&mut self, assignment: &Assignment) -> Result<(), Error> {
        let played = self.play_until_valid(assignment);
        // Afterwards, since code can be loaded at any time. A change may be why it failed.
        for entrant in &assignment.entrants {
            entrant.require_unchanged(&*self.host.monitor)?;
        }
        let (record, mut players) = played?;
        self.store(assignment, record, &mut players)?;
        let (reuse, seats) = (self.crew.starts.settings.reuse, assignment.game.seats);
        SeatedPlayer::dismiss(players.iter_mut().filter(|p| !(reuse && p.is_reusable())));
        self.idle.extend(seats.into_iter().zip(players).filter(|(_, p)| reuse && p.is_reusable()));
        Ok(())
    }

    fn play_until_valid(
        &mut self,
        assignment: &Assignment,
    ) -> Result<(Record, [SeatedPlayer; 2]), Error> {
        let mut attempt = 1;
        loop {
            let slots = self.crew.slots.take(attempt);
            let played = self.play(assignment);
            drop(slots);
            let cause = match played {
                Err(Error::Host(cause)) => cause,
                played => return played,
            };
            let ScheduledGame { number, id, .. } = assignment.game;
            let entry =
                json!({"id": id.to_string(), "number": number, "attempt": attempt, "cause": cause});
            self.crew.queue.note_void(&entry);
            if attempt == ATTEMPTS {
                return Err(Error::Host(format!(
                    "game {number} was void {ATTEMPTS} times: {cause}"
                )));
            }
            let headline = first_line(&cause);
            let warning = format!("game {number} is void and will be played again: {headline}");
            self.crew.host.monitor.warning(&warning);
            thread::sleep(PAUSE_AFTER_VOID * attempt);
            attempt += 1;
        }
    }

    fn play(&mut self, assignment: &Assignment) -> Result<(Record, [SeatedPlayer; 2]), Error> {
        let Crew { starts, host, execution, .. } = self.crew;
        if host.interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        let (scheduled, entrants) = (assignment.game, &assignment.entrants);
        let entries = entrants.each_ref().map(|entrant| &entrant.entry);
        let seeds = self.crew.seeds.of_scheduled(scheduled, entries);
        let mut table = starts.table(
            scheduled.pair,
            Some(entries.map(Key::of_entrant)),
            entries.map(|entry| entry.limits.time),
        )?;
        self.choose_shortcuts(assignment);
        let mut players =
            Seat::BOTH.map(|seat| self.seat(scheduled.seats[seat], &entrants[seat], seeds[seat]));
        self.dismiss_idle();
        let audience =
            execution.observers.map_or(Audience::default(), |all| all.of_game(scheduled.number));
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

    /// Sets the shortcuts that depend on the game.
    fn choose_shortcuts(&mut self, Assignment { game, entrants, .. }: &Assignment) {
        let (settings, shortcuts) = (self.crew.starts.settings, &mut self.host.shortcuts);
        let plays_them_again =
            game.place.game + (self.crew.jobs as u64) < settings.longest_series();
        shortcuts.prepares_next_start =
            self.job.has_spare_core && !settings.reuse && plays_them_again;
        // A player in this process runs on this thread, and may want its cores.
        let may_share_core =
            !shortcuts.is_on_one_core && entrants.iter().all(|it| it.factory.is_none());
        if std::mem::replace(&mut shortcuts.may_share_core, may_share_core) != may_share_core {
            self.dismiss_idle();
        }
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

    /// The player for the `entrant` with this `index`: the one from the last game, if its process is being reused.
    fn seat(&mut self, index: usize, entrant: &Entrant, seed: u64) -> SeatedPlayer {
        let withheld = &self.crew.starts.settings.withhold;
        let Some((_, mut player)) = self.idle.extract_if(.., |(idle, _)| *idle == index).next()
        else {
            return SeatedPlayer::new(entrant, &self.host, seed, withheld);
        };
        if let Some(engine) = player.engine() {
            engine.prepare(seed, withheld);
            engine.take_parameters(entrant);
        }
        player
    }

    fn dismiss_idle(&mut self) {
        SeatedPlayer::dismiss(self.idle.iter_mut().map(|(_, player)| player));
        self.idle.clear();
    }

    fn store(
        &self,
        assignment: &Assignment,
        record: Record,
        players: &mut [SeatedPlayer; 2],
    ) -> Result<(), Error> {
        let is_kept = |seat: &str, keep| match keep {
            KeepLog::AtFault => record.faults.iter().any(|fault| fault.seat == seat),
            _ => keep == KeepLog::Always,
        };
        let seated = self.crew.starts.rules.seats().into_iter().zip(players).zip(assignment.logs);
        let mut kept: Vec<_> =
            seated.filter(|((seat, _), keep)| is_kept(seat, *keep)).map(|it| it.0).collect();
        // A log is whole only once its engine has left. No other engine holds up the record.
        let reuse = self.crew.starts.settings.reuse;
        let players = kept.iter_mut().map(|(_, player)| &mut **player);
        SeatedPlayer::dismiss(players.filter(|player| !(reuse && player.is_reusable())));
        let logs: Vec<_> =
            kept.iter_mut().filter_map(|(seat, p)| Some((*seat, p.engine()?.log()?))).collect();
        let crowded =
            record.engines.iter().filter_map(|(_, it)| lock(&self.crew.crowding).add(&it.usage));
        crowded.for_each(|warning| self.host.monitor.warning(&warning));
        self.crew.queue.store(assignment.game, record, &logs)
    }
}
