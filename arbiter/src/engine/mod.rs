//! A player that is a child process speaking the protocol.

mod advice;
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
pub(crate) use self::trial::Trial;
pub use self::usage::Usage;
use crate::config::{micros, show_duration};
use crate::entrant::Entrant;
use crate::error::Error;
use crate::game::{Answer, Failure, Fault, FaultKind, Player, Table, Viewer};
use crate::process::{Exit, Host, Log, backend};
use crate::text::{Inert, excerpt};

/// How long an engine has to exit once its input has ended.
pub(crate) const GRACE: Duration = Duration::from_millis(500);

/// An engine is warned of once it computes this long out of turn in a game, and a fifth as long
/// as on move. A runtime's own threads do less.
const PONDERING: Duration = Duration::from_millis(50);

/// An engine at the table. Its process starts with its first game and ends when it is dropped.
pub struct EnginePlayer {
    entrant: Entrant,
    host: Host,
    seed: u64,
    withheld: Vec<Part>,
    seat: Seat,
    /// Whether its requests carry a field, and follow a message, that it cannot know.
    pub(crate) novelties: bool,
    /// In a replay, the turns that were sent the first time, whose ids and times are sent again.
    pub(crate) recorded_turns: Vec<Turn>,
    session: Option<Session>,
    requests: RequestBuilder,
    /// Whether the process has forfeited, and so is never used again.
    faulted: bool,
    usage: Usage,
    /// The processor time that the process had used before this game.
    cpu_before: Duration,
    /// The same once it was ready for this game, until the game has been measured.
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
            novelties: false,
            recorded_turns: Vec::new(),
            session: None,
            requests: RequestBuilder::default(),
            faulted: false,
            usage: Usage::default(),
            cpu_before: Duration::ZERO,
            cpu_when_ready: None,
        }
    }

    /// Starts its process now, ahead of its first game.
    pub(crate) fn launch(&mut self) -> Result<(), Error> {
        self.session = Some(Session::open(&self.entrant, &self.host)?);
        Ok(())
    }

    /// Ends its input, and says how it exits within `patience`, if it does.
    pub(crate) fn await_exit(&mut self, patience: Duration) -> Result<Option<Exit>, Error> {
        let Some(session) = &mut self.session else { return Ok(None) };
        session.child.close_input();
        session.child.await_exit(Instant::now() + patience)
    }

    /// Sets the engine's seed for the next game, and what its turns will lack.
    pub fn prepare(&mut self, seed: u64, withheld: &[Part]) {
        self.seed = seed;
        withheld.clone_into(&mut self.withheld);
    }

    fn greet(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        let began = Instant::now();
        let session = match &mut self.session {
            Some(reused) => reused,
            fresh => fresh.insert(Session::open(&self.entrant, &self.host)?),
        };
        session.novelties = self.novelties;
        let limits = &self.entrant.entry.limits;
        let start = requests::start(table, seat, self.seed, limits, &self.withheld);
        let ready = session.greet(start, limits.startup)?;
        session.child.take_times();
        self.cpu_when_ready = session.child.cpu_time();
        self.requests = RequestBuilder::new(&ready.omit, &self.withheld);
        self.usage.called = ready.name.map(|name| excerpt(name, 100));
        self.usage.startup_us = Some(micros(began.elapsed()));
        Ok(())
    }

    fn measure(&mut self) {
        let Some(Session { child, .. }) = &mut self.session else { return };
        let (cpu, on_move) = (child.cpu_time(), child.take_times());
        self.usage.wall_us += micros(on_move.wall);
        self.usage.cpu_us =
            cpu.map(|cpu| micros(cpu.saturating_sub(self.cpu_before))).or(self.usage.cpu_us);
        self.usage.peak_memory_kb = child.peak_memory_kb().or(self.usage.peak_memory_kb);
        // The turn that an engine forfeits in is not counted as on move.
        let watched =
            !self.faulted && !self.entrant.entry.limits.sandbox && backend::TELLS_CPU_BY_MOVE;
        if let Some((cpu, ready)) = cpu.zip(self.cpu_when_ready.take()).filter(|_| watched) {
            let idle = cpu.saturating_sub(ready + on_move.cpu);
            self.usage.out_of_turn_cpu_us = Some(micros(idle));
            if idle > PONDERING.max(on_move.cpu / 5)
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

    /// What was said in its last game.
    pub(crate) fn log(&self) -> Option<&Log> {
        self.session.as_ref().map(|session| session.child.log())
    }

    /// Whether its process may play another game.
    pub(crate) fn is_reusable(&self) -> bool {
        !self.faulted && self.session.is_some()
    }

    /// Ends the input of each of `players`, gives them a short grace to exit, and ends all their
    /// processes. They share the grace, so that two slow ones take no longer than one.
    pub fn dismiss<'a>(players: impl IntoIterator<Item = &'a mut Self>) {
        let open = players.into_iter().filter_map(|player| player.session.as_mut());
        let mut children: Vec<_> = open.map(|session| &mut session.child).collect();
        children.iter_mut().for_each(|child| child.close_input());
        let deadline = Instant::now() + GRACE;
        for child in children {
            // Nothing that happens now changes the result.
            let _ = child.await_exit(deadline);
            child.end();
        }
    }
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
            match self.greet(table, seat) {
                Err(Failure::Fault(_) | Failure::Abort(Error::User(_))) => {}
                greeted => return greeted,
            }
        }
        (self.session, self.faulted, self.cpu_before) = (None, false, Duration::ZERO);
        self.greet(table, seat)
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        let Some(session) = &mut self.session else {
            return Err(Error::Host("an engine was asked to move before it started".into()).into());
        };
        self.requests.draft_turn(table, seat, session.next_id());
        let turn = &mut self.requests.turn;
        if let Some(sent) = self.recorded_turns.iter().find(|sent| sent.ply == turn.ply) {
            (turn.id, turn.limit_ms, turn.budget_ms) = (sent.id, sent.limit_ms, sent.budget_ms);
            turn.clock_ms.clone_from(&sent.clock_ms);
        }
        session.ask(turn, table, seat)
    }

    fn forfeit(&mut self, table: &Table, fault: &mut Fault) {
        self.faulted = true;
        self.measure();
        let Some(session) = &mut self.session else { return };
        session.add_evidence(table.view(Viewer::Seat(self.seat)), fault);
        if self.entrant.source.own.behind.is_some() && fault.reason == FaultKind::Timeout {
            let advice = "The program behind the bridge did not answer in time. Allow it longer.";
            fault.advice = vec![advice.into()];
        }
        let derived = self.entrant.source.derived.as_ref().filter(|_| fault.ply.is_none());
        fault.advice.extend(derived.map(|command| format!("It was run as: {command}")));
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
            session.tell(self.requests.end(table, self.seat, outcome));
        }
    }
}
