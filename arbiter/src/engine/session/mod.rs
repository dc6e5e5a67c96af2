//! The protocol with one process: each request, and the reply or the fault that it leads to.

mod faults;
mod filter;

use std::cell::LazyCell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bot_arbiter_games::Seat;
use bot_arbiter_protocol::internal::{EngineLine, write_line};
use bot_arbiter_protocol::{End, Ready, Reply, Request, Start, Turn};

use self::faults::reported;
use self::filter::ReplyFilter;
use super::advice::Adviser;
use super::asking::{AskScope, Asked, AskersTurn, QuestionHandler};
use super::exceeded;
use crate::config::{Limits, show_duration};
use crate::entrant::{Entrant, confine};
use crate::error::Error;
use crate::game::{Action, Answer, Failure, Fault, FaultKind, Table, View, Viewer};
use crate::process::{Child, Host, ReadError};
use crate::text::{Inert, excerpt};

/// How much of an offending line a fault keeps.
const QUOTE_BYTES: usize = 1000;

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

impl Session {
    pub(super) fn open(entrant: &Entrant, host: &Host) -> Result<Self, Error> {
        let name = &entrant.entry.name;
        let limits = entrant.entry.limits.clone();
        let mut child = entrant.launch(host).map_err(|e| e.about(Inert(name)))?;
        child.set_instant_answers(entrant.notes.instant_answers.load(Ordering::Relaxed));
        Ok(Self {
            child,
            filter: ReplyFilter::new(entrant, host),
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
            self.exchange(None, AskScope::Closed("ask only during your turn"), limit, limit)?.0;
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
        let withheld =
            AskScope::Closed("the organiser has withheld asking, so start had no \"ask\"");
        let scope = if self.may_ask {
            AskScope::Turn(AskersTurn { table, seat, id: asked })
        } else {
            withheld
        };
        let (reply, time) = self.exchange(
            Some(table.view(Viewer::Seat(seat))),
            scope,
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
        scope: AskScope<'_>,
        limit: Option<Duration>,
        allowance: Option<Duration>,
    ) -> Result<(Reply, Duration), Failure> {
        let starting = view.is_none();
        let reused = starting && self.games > 1;
        let legal = LazyCell::new(|| view.map(View::legal).unwrap_or_default());
        self.filter.begin_request();
        let mut handler = QuestionHandler::new(scope);
        let answerer = (!reused).then_some(&mut handler as _);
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
        self.asked = handler.asked;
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
}

/// Gives `request` a field, and puts a message before it, that no engine knows.
fn add_unknown_input(request: &mut Vec<u8>) {
    const MESSAGE: &str = r#"{"type":"novelty","note":"Ignore this, and do not answer it."}"#;
    const FIELD: &str = r#","novelty":{"note":"Ignore \"this\" too.","of":[1.5,true,null,{}]}}"#;
    let open = request.strip_suffix(b"}\n").unwrap_or(request);
    *request = [MESSAGE.as_bytes(), b"\n", open, FIELD.as_bytes(), b"\n"].concat();
}
