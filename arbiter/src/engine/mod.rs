//! Engines as players: the protocol session with a child process, the diagnosis of its mistakes
//! with advice for its author, seating an entrant, and trial games.

mod advice;
mod asking;
mod exceeded;
mod mistake;
mod requests;
mod seating;
mod session;
mod timeout;
mod trace;
mod trial;
mod usage;

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use bot_arbiter_games::{Outcome, Seat};
use bot_arbiter_protocol::{Part, Turn};

use self::requests::RequestBuilder;
pub use self::seating::SeatedPlayer;
use self::session::Session;
pub(crate) use self::trace::lacks_package;
pub(crate) use self::trial::Trial;
pub use self::usage::Usage;
use crate::config::{micros, show_duration};
use crate::entrant::confine::missing_libraries;
use crate::entrant::language;
use crate::entrant::{Entrant, Needs, isolate};
use crate::error::Error;
use crate::game::{Answer, Failure, Fault, FaultKind, Player, Table, Viewer};
use crate::process::{Exit, Host, Log, backend};
use crate::text::{Inert, excerpt};

/// How long an engine has to exit once its input has ended.
pub(crate) const EXIT_GRACE: Duration = Duration::from_millis(500);

/// An engine is warned of once it computes this long out of turn in a game, and a fifth as long
/// as on move. A runtime's own threads do less.
const PONDERING_THRESHOLD: Duration = Duration::from_millis(50);

/// An engine at the table. Its process starts with its first game and ends when it is dropped.
pub struct EnginePlayer {
    entrant: Entrant,
    host: Host,
    seed: u64,
    withheld: Vec<Part>,
    seat: Seat,
    /// Whether each request has an unknown field and follows an unknown message, as a test.
    pub(crate) unknown_input: bool,
    /// In a replay, the turns that were sent the first time, whose ids and times are sent again.
    pub(crate) recorded_turns: Vec<Turn>,
    session: Option<Session>,
    requests: RequestBuilder,
    /// Whether the process has forfeited, and so is never used again.
    faulted: bool,
    /// Whether the process has seen dice or secrets, which the other game of the pair will share.
    knows_luck: bool,
    usage: Usage,
    /// The processor time that the process had used before this game.
    cpu_before: Duration,
    /// The processor time used when it was ready for this game. Measuring the game clears it.
    cpu_when_ready: Option<Duration>,
}

impl EnginePlayer {
    /// A player for `entrant`, with the seed 0 and nothing withheld.
    pub fn new(entrant: &Entrant, host: &Host) -> Self {
        Self {
            entrant: entrant.clone(),
            host: host.clone(),
            seed: 0,
            withheld: Vec::new(),
            seat: Seat::First,
            unknown_input: false,
            recorded_turns: Vec::new(),
            session: None,
            requests: RequestBuilder::default(),
            faulted: false,
            knows_luck: false,
            usage: Usage::default(),
            cpu_before: Duration::ZERO,
            cpu_when_ready: None,
        }
    }

    /// Starts the engine's process now, ahead of its first game.
    pub(crate) fn launch(&mut self) -> Result<(), Error> {
        self.session = Some(Session::open(&self.entrant, &self.host)?);
        Ok(())
    }

    /// Closes the engine's input, and returns its exit if that comes within `wait`.
    pub(crate) fn await_exit(&mut self, wait: Duration) -> Result<Option<Exit>, Error> {
        let Some(session) = &mut self.session else { return Ok(None) };
        session.child.close_input();
        session.child.await_exit(Instant::now() + wait)
    }

    /// Sets the engine's seed for the next game, and what its turns will lack.
    pub fn prepare(&mut self, seed: u64, withheld: &[Part]) {
        self.seed = seed;
        withheld.clone_into(&mut self.withheld);
    }

    /// Gives the engine the parameters of `entrant` from the next game on.
    pub(crate) fn take_parameters(&mut self, entrant: &Entrant) {
        self.entrant.entry.limits.parameters.clone_from(&entrant.entry.limits.parameters);
    }

    fn handshake(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        let began = Instant::now();
        let session = match &mut self.session {
            Some(reused) => reused,
            fresh => fresh.insert(launch(&self.entrant, &self.host)?),
        };
        session.unknown_input = self.unknown_input;
        let limits = &self.entrant.entry.limits;
        let start = requests::start(table, seat, self.seed, limits, &self.withheld);
        let ready = session.handshake(start, limits.startup)?;
        session.child.take_times();
        self.cpu_when_ready = session.child.cpu_time();
        self.requests = RequestBuilder::new(&ready.omit, &self.withheld);
        self.usage.called = ready.name.map(|name| excerpt(name, 100));
        self.usage.startup_us = Some(micros(began.elapsed()));
        Ok(())
    }

    fn measure(&mut self) {
        let Some(Session { child, questions, .. }) = &mut self.session else { return };
        child.stop_sharing_core();
        self.entrant.notes.instant_answers.store(child.instant_answers(), Ordering::Relaxed);
        let (cpu, on_move) = (child.cpu_time(), child.take_times());
        if *questions > 0 {
            *self.usage.questions.get_or_insert(0) += std::mem::take(questions);
        }
        self.usage.wall_us += micros(on_move.wall);
        if backend::counts_core_waits() {
            *self.usage.waited_us.get_or_insert(0) += micros(on_move.waited);
        }
        self.usage.cpu_us =
            cpu.map(|cpu| micros(cpu.saturating_sub(self.cpu_before))).or(self.usage.cpu_us);
        self.usage.peak_memory_kb = child.peak_memory_kb().or(self.usage.peak_memory_kb);
        // The turn that an engine forfeits in is not counted as on move.
        let watched =
            !self.faulted && !self.entrant.entry.limits.sandbox && backend::MEASURES_CPU_PER_MOVE;
        if let Some((cpu, ready)) = cpu.zip(self.cpu_when_ready.take()).filter(|_| watched) {
            let idle = cpu.saturating_sub(ready + on_move.cpu);
            self.usage.out_of_turn_cpu_us = Some(micros(idle));
            if idle > PONDERING_THRESHOLD.max(on_move.cpu / 5)
                && !self.entrant.notes.warned_of_pondering.swap(true, Ordering::Relaxed)
            {
                self.host.monitor.warning(&format!(
                    "{} used {} of CPU out of turn in one game, which can slow its opponent.\n  \
                     --sandbox freezes an engine while it is not on move.",
                    Inert(self.name()),
                    show_duration(idle)
                ));
            }
        }
    }

    /// The input, output and stderr of the engine's last game.
    pub(crate) fn log(&self) -> Option<&Log> {
        self.session.as_ref().map(|session| session.child.log())
    }

    /// Whether its process may play another game.
    pub(crate) fn is_reusable(&self) -> bool {
        !self.faulted && !self.knows_luck && self.session.is_some()
    }

    /// Ends the input of each of `players`, gives them a short grace to exit, and ends all their
    /// processes. They share the grace, so that two slow ones take no longer than one.
    pub fn dismiss<'a>(players: impl IntoIterator<Item = &'a mut Self>) {
        let open = players.into_iter().filter_map(|player| player.session.as_mut());
        let mut children: Vec<_> = open.map(|session| &mut session.child).collect();
        children.iter_mut().for_each(|child| child.close_input());
        let deadline = Instant::now() + EXIT_GRACE;
        for child in children {
            // Nothing that happens now changes the result.
            let _ = child.await_exit(deadline);
            child.end();
        }
    }
}

/// Starts an engine's process. A submission that will not start on a sound host is refused, or once
/// it has been admitted forfeits, if that can be its own doing.
fn launch(entrant: &Entrant, host: &Host) -> Result<Session, Failure> {
    if !entrant.entry.submission {
        return Ok(Session::open(entrant, host)?);
    }
    let needs = Needs { host, limits: &entrant.entry.limits, folder: None };
    isolate(needs, || Ok(Session::open(entrant, host)?))?.map_err(|why| {
        if !entrant.notes.has_been_ready.load(Ordering::Relaxed) {
            Error::User(why).into()
        } else if entrant.may_have_spoilt_itself() {
            Fault::new(FaultKind::Crash, why.lines().next().unwrap_or_default()).into()
        } else {
            Error::Host(why).into()
        }
    })
}

impl Player for EnginePlayer {
    fn name(&self) -> &str {
        &self.entrant.entry.name
    }

    fn start(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        (self.seat, self.usage) = (seat, Usage::default());
        if self.is_reusable() {
            let cpu = self.session.as_ref().and_then(|session| session.child.cpu_time());
            self.cpu_before = cpu.unwrap_or_default();
            // A reused process that fails is started afresh, without penalty.
            match self.handshake(table, seat) {
                Err(Failure::Fault(_) | Failure::Abort(Error::User(_))) => {}
                result => return result,
            }
        }
        (self.session, self.faulted, self.cpu_before) = (None, false, Duration::ZERO);
        self.knows_luck = table.has_unknowns();
        self.handshake(table, seat)
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let Some(session) = &mut self.session else {
            return Err(Error::Host("an engine was asked to move before it started".into()).into());
        };
        self.requests.build_turn(table, seat, session.next_id());
        let turn = &mut self.requests.turn;
        if let Some(sent) = self.recorded_turns.iter().find(|sent| sent.ply == turn.ply) {
            (turn.id, turn.limit_ms, turn.budget_ms) = (sent.id, sent.limit_ms, sent.budget_ms);
            turn.clock_ms.clone_from(&sent.clock_ms);
        }
        session.request_move(turn, table, seat)
    }

    fn forfeit(&mut self, table: &Table, fault: &mut Fault) {
        self.faulted = true;
        self.measure();
        let Some(session) = &mut self.session else { return };
        session.add_evidence(table.view(Viewer::Seat(self.seat)), fault);
        if self.entrant.source.own.bridged.is_some() && fault.reason == FaultKind::Timeout {
            let advice = "The program behind the bridge did not answer in time. Allow it longer.";
            fault.advice = vec![advice.into()];
        }
        let Entrant { entry, source, .. } = &self.entrant;
        if (fault.reason, fault.ply) == (FaultKind::Timeout, None)
            && source.language.is_none()
            && source.own.bridged.is_none()
            && !entry.submission
            && table.start().get("fen").is_some()
        {
            fault.advice.push(format!("If it speaks UCI, give it as uci:{}", entry.run));
        }
        if lacks_package(fault) {
            let (limits, dir) = (&self.entrant.entry.limits, &self.entrant.source.program.dir);
            let missing = missing_libraries(limits, dir);
            // The usual advice, to install a package, would mislead.
            if !missing.is_empty() {
                let usual = || language::ALL.iter().filter_map(|it| it.fixes.as_ref());
                fault.advice.retain(|advice| !usual().any(|fixes| advice.contains(fixes.missing)));
                fault.advice.extend(missing);
            }
        }
        let shortfall = self.entrant.source.shortfall.as_ref();
        if let Some(shortfall) =
            shortfall.filter(|it| lacks_package(fault) || it.is_named_in(&fault.stderr))
        {
            fault.advice.push(format!("The {}.", shortfall.headline));
            fault.advice.extend(shortfall.advice.lines().map(Into::into));
        }
        let inferred = self.entrant.source.inferred.as_ref().filter(|_| fault.ply.is_none());
        fault.advice.extend(inferred.map(|command| format!("It was run as: {command}")));
        if self.withheld.contains(&Part::Legal) && fault.ply.is_some() {
            fault.advice.push("Its turns had no \"legal\", because of --withhold legal.".into());
        }
        // An engine that is still talking hears the result like any other.
        if !matches!(fault.reason, FaultKind::IllegalMove | FaultKind::BadMessage) {
            session.child.end();
        }
    }

    fn end(&mut self, table: &Table, outcome: &Outcome) {
        self.measure();
        let got_ready = self.usage.startup_us.is_some();
        if let Some(session) = self.session.as_mut().filter(|_| got_ready) {
            session.send_end(self.requests.end(table, self.seat, outcome));
        }
    }
}
