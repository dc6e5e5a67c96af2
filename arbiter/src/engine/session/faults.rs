//! Making a fault of a request that failed, with its evidence and advice.

use std::time::Duration;

use bot_arbiter_protocol::internal::EngineLine;
use bot_arbiter_protocol::{MAX_LINE_BYTES, Reply};

use super::filter::ReplyFilter;
use super::{QUOTE_BYTES, Session};
use crate::config::{micros, show_duration};
use crate::engine::advice::Adviser;
use crate::engine::mistake::Mistake;
use crate::engine::trace::Trace;
use crate::engine::{exceeded, timeout};
use crate::entrant::confine;
use crate::error::Error;
use crate::game::{Failure, Fault, FaultKind, View};
use crate::process::{CrashKind, Exit, backend};
use crate::text::excerpt;

/// How much of an exception's message a headline keeps.
const SUMMARY_BYTES: usize = 160;

/// How long after an engine's death by a signal the arbiter's own may still come.
const SIGNAL_SPREAD: Duration = Duration::from_millis(300);

impl Session {
    pub(super) fn bad_message(&self, detail: &str, advice: Vec<String>) -> Failure {
        let line = Some(excerpt(&self.filter.reply, QUOTE_BYTES));
        Fault { line, advice, ..Fault::new(FaultKind::BadMessage, detail) }.into()
    }

    pub(super) fn timeout(&mut self, limit: Duration, starting: bool) -> Fault {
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
    pub(super) fn crash(&mut self, exit: Option<Exit>) -> Result<Fault, Error> {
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

    pub(super) fn overflow(&self) -> Fault {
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
    pub(in crate::engine) fn add_evidence(&mut self, view: View<'_>, fault: &mut Fault) {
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

/// The fault of an engine that has sent an `error` with this `text`.
pub(super) fn reported(text: &str) -> Failure {
    Fault::new(FaultKind::Crash, format!("it reported: {}", excerpt(text, QUOTE_BYTES))).into()
}
