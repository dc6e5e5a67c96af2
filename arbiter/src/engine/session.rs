//! The protocol with one process: each request, and the reply or the fault that it leads to.

use std::cell::LazyCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bot_arbiter_games::Seat;
use bot_arbiter_protocol::internal::{EngineLine, write_line};
use bot_arbiter_protocol::{End, MAX_LINE_BYTES, Ready, Reply, Request, Start, Turn};

use super::advice::Adviser;
use super::asking::{Asked, AskersTurn, Inquiry, Topic};
use super::mistake::Mistake;
use super::trace::Trace;
use super::{exceeded, timeout};
use crate::config::{Limits, micros, show_duration};
use crate::entrant::{EngineNotes, Entrant, confine};
use crate::error::Error;
use crate::game::{Action, Answer, Failure, Fault, FaultKind, SearchInfo, Table, View, Viewer};
use crate::monitor::Monitor;
use crate::process::{Child, CrashKind, Exit, Host, ReadError, backend};
use crate::text::{Inert, excerpt};

/// How much of an offending line a fault keeps.
const QUOTE_BYTES: usize = 1000;
/// How much of an exception's message a headline keeps.
const SUMMARY_BYTES: usize = 160;

/// How long after an engine's death by a signal the arbiter's own may still come.
const SIGNAL_SPREAD: Duration = Duration::from_millis(300);

pub(super) struct Session {
    pub(super) child: Child,
    filter: ReplyFilter,
    limits: Limits,
    /// How many processes the machine had killed for want of memory when this one started.
    memory_kills: Option<u64>,
    request: Vec<u8>,
    last_id: u64,
    games: u64,
    may_ask: bool,
    /// What came of the last request's questions, and how many there have been since this was reset.
    asked: Asked,
    pub(super) questions: u64,
    /// Whether requests come as they might from a later version of the protocol.
    pub(super) unknown_input: bool,
}

/// Sorts an engine's lines into replies and the rest.
struct ReplyFilter {
    name: String,
    adviser: Adviser,
    monitor: Arc<dyn Monitor>,
    notes: Arc<EngineNotes>,
    /// The start of the last reply.
    reply: Vec<u8>,
    /// The first line since the request that looked like an attempt at a reply.
    attempt: Option<(Mistake, String)>,
    /// Whether any line has come since the request.
    printed: bool,
    /// What has been reported since the request.
    info: SearchInfo,
}

impl Session {
    pub(super) fn open(entrant: &Entrant, host: &Host) -> Result<Self, Error> {
        let name = &entrant.entry.name;
        let limits = entrant.entry.limits.clone();
        let mut child = entrant.launch(host).map_err(|e| e.about(Inert(name)))?;
        *child.instant_answers() = entrant.notes.instant_answers.load(Ordering::Relaxed);
        let filter = ReplyFilter {
            name: name.clone(),
            adviser: Adviser(entrant.source.language),
            monitor: Arc::clone(&host.monitor),
            notes: Arc::clone(&entrant.notes),
            reply: Vec::new(),
            attempt: None,
            printed: false,
            info: SearchInfo::default(),
        };
        Ok(Self {
            child,
            filter,
            limits,
            memory_kills: exceeded::memory_kills_so_far(),
            request: Vec::new(),
            last_id: 0,
            games: 0,
            may_ask: false,
            asked: Asked::default(),
            questions: 0,
            unknown_input: false,
        })
    }

    pub(super) fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Begins a game. An engine that declines is the user's error, like one that cannot launch,
    /// unless it has accepted these terms before: it may not call off its opponent's games.
    pub(super) fn handshake(
        &mut self,
        start: Start,
        limit: Option<Duration>,
    ) -> Result<Ready, Failure> {
        self.child.begin_game();
        self.games += 1;
        self.may_ask = start.ask;
        let game = start.game.clone();
        self.encode(|line| write_line(line, &Request::Start(start)));
        let reply =
            self.exchange(None, Topic::Closed("ask only during your turn"), limit, limit)?.0;
        let has_been_ready = &self.filter.notes.has_been_ready;
        match reply {
            Reply::Ready(ready) => {
                has_been_ready.store(true, Ordering::Relaxed);
                Ok(ready)
            }
            Reply::Error { text, .. } if has_been_ready.load(Ordering::Relaxed) => {
                Err(reported(&text))
            }
            Reply::Error { text, .. } => {
                let (name, text) = (Inert(&self.filter.name), excerpt(text, QUOTE_BYTES));
                let advice = confine::engine_advice(&text, false, &self.limits);
                let advice = advice.map(|advice| format!("\n{advice}")).unwrap_or_default();
                Err(Error::User(format!(
                    "{name} declines to play {game}: {}{advice}",
                    Inert(&text)
                ))
                .into())
            }
            _ => Err(self.bad_message("a move before it was ready", Adviser::answer_start())),
        }
    }

    pub(super) fn request_move(
        &mut self,
        turn: &Turn,
        table: &Table,
        seat: Seat,
    ) -> Result<Answer, Failure> {
        let (asked, clock) = (turn.id, table.clock(seat));
        self.encode(|line| turn.write_line(line));
        let withheld = Topic::Closed("the organiser has withheld asking, so start had no \"ask\"");
        let topic = if self.may_ask {
            Topic::Turn(AskersTurn { table, seat, id: asked })
        } else {
            withheld
        };
        let (reply, time) = self.exchange(
            Some(table.view(Viewer::Seat(seat))),
            topic,
            clock.limit(),
            clock.allowance(),
        )?;
        let (id, action) = match reply {
            Reply::Move { id, text, .. } => (id, Action::Move(text)),
            Reply::Resign { id, .. } => (id, Action::Resign),
            Reply::Error { text, .. } => return Err(reported(&text)),
            _ => return Err(self.bad_message("ready in place of a move", Adviser::answer_turn())),
        };
        if id != asked {
            let detail = format!("the id is {id}, but the turn's is {asked}");
            return Err(self.bad_message(&detail, Adviser::wrong_id(id, asked)));
        }
        if let Some(limit) = clock.limit().filter(|&limit| time > limit && clock.allows(time)) {
            self.warn_of_margin(time, limit);
        }
        Ok(Answer { info: self.filter.info.clone(), ..Answer::new(action, time) })
    }

    fn warn_of_margin(&self, time: Duration, limit: Duration) {
        let ReplyFilter { name, monitor, notes, .. } = &self.filter;
        if !notes.warned_of_margin.swap(true, Ordering::Relaxed) {
            monitor.warning(&format!(
                "{} took {} over a move, past its limit of {}, and only the margin saved it.\n  \
             Stop thinking after the turn's budget_ms.",
                Inert(name),
                show_duration(time),
                show_duration(limit)
            ));
        }
    }

    fn warn_of_refusal(&self) {
        let ReplyFilter { name, monitor, notes, .. } = &self.filter;
        let is_first = |warned: &AtomicBool| !warned.swap(true, Ordering::Relaxed);
        if let Some(failure) = &self.asked.failure
            && is_first(&notes.warned_of_failed_rules)
        {
            let lines: Vec<String> = failure.lines().map(|line| Inert(line).to_string()).collect();
            monitor.warning(&format!(
                "a question of {}'s was refused, because {}",
                Inert(name),
                lines.join("\n  ")
            ));
        } else if let Some((why, _)) = &self.asked.refusal
            && is_first(&notes.warned_of_refusal)
        {
            monitor.warning(&format!(
                "{} asked a question that was refused: {}",
                Inert(name),
                Inert(why)
            ));
        }
    }

    /// Sends the result, if the engine is still there to hear it.
    pub(super) fn send_end(&mut self, end: End) {
        if self.child.is_listening() {
            self.encode(|line| write_line(line, &Request::End(end)));
            let _ = self.child.send(&self.request);
        }
    }

    fn encode(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        self.request.clear();
        write(&mut self.request);
        if self.unknown_input {
            add_unknown_input(&mut self.request);
        }
    }

    /// Sends the request that has been composed, a turn in `view` or else a start, and waits up
    /// to `allowance` for its reply. The engine was told `limit`.
    fn exchange(
        &mut self,
        view: Option<View<'_>>,
        topic: Topic<'_>,
        limit: Option<Duration>,
        allowance: Option<Duration>,
    ) -> Result<(Reply, Duration), Failure> {
        let starting = view.is_none();
        let reused = starting && self.games > 1;
        let legal = LazyCell::new(|| view.map(View::legal).unwrap_or_default());
        (self.filter.attempt, self.filter.printed, self.filter.info) = Default::default();
        let mut inquiry = Inquiry::new(topic);
        let answerer = (!reused).then_some(&mut inquiry as _);
        let received = self.child.exchange(&self.request, allowance, answerer, |line| {
            match EngineLine::from_line(line) {
                // Before a reused process is ready, what it says is about the last game.
                parsed @ EngineLine::Reply(Reply::Ready(_) | Reply::Error { .. }) if reused => {
                    Some(parsed)
                }
                _ if reused => None,
                parsed => self.filter.accept(parsed, line, &|text| legal.iter().any(|m| m == text)),
            }
        });
        self.asked = inquiry.asked;
        self.questions += self.asked.count;
        self.warn_of_refusal();
        // Only an engine outside the sandbox can kill its keeper, and only one inside needs it.
        if matches!(received, Err(ReadError::Deadline | ReadError::Gone(_)))
            && self.limits.sandbox
            && self.child.has_lost_keeper()
        {
            return Err(Error::Host("the keeper process of an engine was killed".into()).into());
        }
        match received {
            Ok((EngineLine::Reply(reply), time)) => Ok((reply, time)),
            Ok((EngineLine::Malformed(field_error), _)) => {
                let (detail, advice) = Adviser::field_error(field_error, &self.filter.reply);
                Err(self.bad_message(&detail, advice))
            }
            Ok(_) => unreachable!("only replies are accepted"),
            Err(ReadError::Deadline) if reused => Err(Fault::new(FaultKind::Timeout, "").into()),
            Err(ReadError::Deadline) => {
                Err(self.timeout(limit.unwrap_or_default(), starting).into())
            }
            Err(ReadError::Gone(exit)) => Err(self.crash(exit)?.into()),
            Err(ReadError::LineTooLong) => Err(self.overflow().into()),
            Err(ReadError::Abort(error)) => Err(error.into()),
        }
    }

    fn bad_message(&self, detail: &str, advice: Vec<String>) -> Failure {
        let line = Some(excerpt(&self.filter.reply, QUOTE_BYTES));
        Fault { line, advice, ..Fault::new(FaultKind::BadMessage, detail) }.into()
    }

    fn timeout(&mut self, limit: Duration, starting: bool) -> Fault {
        let mut fault = Fault::new(FaultKind::Timeout, format!("limit {}", show_duration(limit)));
        // Taken now, since looking into the silence can make the engine say more.
        self.child.drain_stderr();
        fault.stderr = self.child.log().stderr_tail();
        // An engine that had tried to reply would be waiting for the next request.
        let computing = timeout::is_computing(&self.child);
        if !self.explain_attempt(&mut fault, computing) {
            let ReplyFilter { adviser, notes, printed, .. } = &self.filter;
            let cause =
                timeout::of_asking(&mut self.child, computing, &self.asked).unwrap_or_else(|| {
                    timeout::diagnose(
                        &mut self.child,
                        computing,
                        *printed,
                        starting,
                        &notes.idle_cause,
                    )
                });
            fault.advice = adviser.timeout(cause, starting);
        }
        fault
    }

    /// The fault of an engine that has exited or closed its output, unless the host is to blame.
    fn crash(&mut self, exit: Option<Exit>) -> Result<Fault, Error> {
        let crash_kind = exit.and_then(Exit::crash_kind);
        if let Some(excess) = self.child.quota_exceeded() {
            return Ok(exceeded::exceeded(excess));
        } else if crash_kind == Some(CrashKind::Stopped) {
            // A batch system signals every process of a job, in no particular order.
            self.child.await_interrupt(SIGNAL_SPREAD)?;
        }
        let detail = exit.map_or_else(|| "it closed its output".into(), |exit| exit.to_string());
        let mut fault = Fault::new(FaultKind::Crash, detail);
        fault.exit_code = exit.and_then(Exit::code);
        fault.signal = exit.and_then(Exit::signal);
        self.child.drain_stderr();
        fault.stderr = self.child.log().stderr_tail();
        let failed = exit.is_some_and(|exit| exit != Exit::Code(0));
        self.explain_attempt(&mut fault, failed);
        let stderr = String::from_utf8_lossy(&self.child.log().stderr()).into_owned();
        // A runtime that has made its report exits or aborts. Any other signal is another matter.
        let by_runtime =
            matches!(exit, Some(Exit::Code(1..))) || crash_kind == Some(CrashKind::Aborted);
        match Trace::find(&stderr).filter(|_| by_runtime) {
            Some(trace) => {
                fault.detail += &format!(", after {}", excerpt(trace.summary, SUMMARY_BYTES));
                fault.stderr = trace.abridged(&fault.stderr).unwrap_or(fault.stderr);
                fault.advice.extend(Adviser::trace(&trace));
            }
            None => fault.advice.extend(Adviser::crash(exit)),
        }
        exceeded::explain(&mut fault, &stderr, &self.limits);
        self.child.end();
        exceeded::check_host(exit, self.memory_kills).map(|()| fault)
    }

    fn overflow(&self) -> Fault {
        let detail = format!("over {} MiB with no newline", MAX_LINE_BYTES >> 20);
        Fault {
            line: Some(excerpt(self.child.unfinished_line(), QUOTE_BYTES)),
            advice: self.filter.adviser.debug_print(),
            ..Fault::new(FaultKind::OutputLimit, detail)
        }
    }

    /// If the engine seems to have tried to reply, says what was wrong with the attempt. When the
    /// fault has `another_cause`, a line that may have been a debug print is passed over.
    fn explain_attempt(&mut self, fault: &mut Fault, another_cause: bool) -> bool {
        let unfinished = self.child.unfinished_line();
        let attempt = self.filter.attempt.take().or_else(|| {
            Mistake::in_unfinished(unfinished, self.asked.count > 0)
                .map(|m| (m, excerpt(unfinished, QUOTE_BYTES)))
        });
        let attempt = attempt.filter(|(mistake, _)| !(another_cause && mistake.is_ambiguous()));
        let Some((mistake, line)) = attempt else { return false };
        fault.line = Some(line);
        fault.advice = self.filter.adviser.mistake(mistake);
        true
    }

    /// Adds evidence and advice to a fault, which may be one that the referee found.
    pub(super) fn add_evidence(&mut self, view: View<'_>, fault: &mut Fault) {
        if fault.reason == FaultKind::IllegalMove {
            fault.line = Some(excerpt(&self.filter.reply, QUOTE_BYTES));
            let text = match EngineLine::from_line(&self.filter.reply) {
                EngineLine::Reply(Reply::Move { text, .. }) => text,
                _ => String::new(),
            };
            fault.advice = Adviser::illegal_move(&text, &fault.detail, &view.legal());
        }
        if fault.reason == FaultKind::Timeout {
            let timing = self.child.last_timing();
            fault.wall_us = Some(micros(timing.wall));
            fault.cpu_us = backend::MEASURES_CPU_PER_MOVE.then_some(micros(timing.cpu));
            fault.waited_us = backend::counts_core_waits().then_some(micros(timing.waited));
        }
        if fault.stderr.is_empty() && fault.reason != FaultKind::Timeout {
            self.child.drain_stderr();
            fault.stderr = self.child.log().stderr_tail();
        }
        if self.limits.sandbox && fault.reason != FaultKind::MemoryLimit {
            let stderr = String::from_utf8_lossy(&self.child.log().stderr()).into_owned();
            let said =
                [&*stderr, &fault.detail, fault.line.as_deref().unwrap_or_default()].join("\n");
            let died_starting = fault.ply.is_none() && fault.signal.as_deref() == Some("SIGSEGV");
            fault.advice.extend(confine::engine_advice(&said, died_starting, &self.limits));
        }
        if let Some((why, true)) = &self.asked.refusal {
            fault.advice.push(format!("Its last question was refused: {why}"));
        }
        if self.games > 1 {
            fault.advice.push(Adviser::reused(self.games));
        }
    }
}

/// Gives `request` a field, and puts a message before it, that no engine knows.
fn add_unknown_input(request: &mut Vec<u8>) {
    const MESSAGE: &str = r#"{"type":"novelty","note":"Ignore this, and do not answer it."}"#;
    const FIELD: &str = r#","novelty":{"note":"Ignore \"this\" too.","of":[1.5,true,null,{}]}}"#;
    let open = request.strip_suffix(b"}\n").unwrap_or(request);
    *request = [MESSAGE.as_bytes(), b"\n", open, FIELD.as_bytes(), b"\n"].concat();
}

fn reported(text: &str) -> Failure {
    Fault::new(FaultKind::Crash, format!("it reported: {}", excerpt(text, QUOTE_BYTES))).into()
}

impl ReplyFilter {
    /// Passes on a reply. Any other line decides nothing, but may be worth a warning.
    fn accept(
        &mut self,
        parsed: EngineLine,
        line: &[u8],
        is_legal: &dyn Fn(&str) -> bool,
    ) -> Option<EngineLine> {
        if let EngineLine::Reply(_) | EngineLine::Malformed(_) = parsed {
            self.reply.clear();
            self.reply.extend_from_slice(&line[..line.len().min(QUOTE_BYTES + 1)]);
            return Some(parsed);
        }
        self.printed = true;
        if parsed == EngineLine::OtherMessage {
            self.info.update(line);
        }
        if self.attempt.is_some() || line.trim_ascii().is_empty() {
            return None;
        }
        let notes = &self.notes;
        if let Some(mistake) = Mistake::in_line(line, &parsed, is_legal) {
            self.attempt = Some((mistake, excerpt(line, QUOTE_BYTES)));
            self.warn(&notes.warned_of_mistake, line, || self.adviser.mistake(mistake));
        } else if parsed == EngineLine::NotAMessage {
            self.warn(&notes.warned_of_print, line, || self.adviser.debug_print());
        }
        None
    }

    fn warn(&self, warned: &AtomicBool, line: &[u8], advice: impl Fn() -> Vec<String>) {
        if !warned.swap(true, Ordering::Relaxed) {
            self.monitor.warning(&format!(
                "{} wrote a line that is no reply, and was ignored: {}\n  {}",
                Inert(&self.name),
                Inert(&excerpt(line, 200)),
                advice().join("\n  ")
            ));
        }
    }
}
