//! Putting one request to a rules program, and telling its author what happened if that fails.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::time::{Duration, Instant};

use bot_arbiter_games::RulesError;
use bot_arbiter_protocol::internal::write_line;

use super::wire::{Reply, Request};
use crate::config::Limits;
use crate::entrant::{Source, confine};
use crate::error::Error;
use crate::process::{Child, Confinement, Host, Log, ReadError, Work};
use crate::sync::lock;
use crate::text::{Inert, excerpt, posix_word};

/// The time for each answer, start-up included.
const TIMEOUT: Duration = Duration::from_secs(10);
/// A command with a longer word, such as a whole script, is left out of a report.
const LONGEST_WORD_SHOWN: usize = 4096;

/// How the report of a failure begins, if that is the program's and not the machine's.
pub(super) const PROGRAM_FAILED: &str = "the rules program failed";

thread_local! {
    /// Identifies this thread. Weak references to it show when the thread has ended.
    static THIS_THREAD: Arc<()> = Arc::new(());
    /// The work of this thread's processes that have failed.
    static PAST_WORK: Cell<Work> = Cell::default();
}

/// A process that is between requests.
struct Idle {
    thread: Weak<()>,
    child: Box<Child>,
}

pub(super) struct Client {
    source: Source,
    host: Host,
    /// Each thread has a process of its own, which is therefore on that thread's cores.
    idle: Mutex<Vec<Idle>>,
    has_warned: AtomicBool,
}

impl Client {
    pub(super) fn new(source: Source, host: Host) -> Self {
        Self { source, host, idle: Mutex::default(), has_warned: AtomicBool::default() }
    }

    /// Sends `request`, and has `validate` check the reply. A process that fails is not used again.
    pub(super) fn ask<T>(
        &self,
        request: &Request<'_>,
        validate: impl FnOnce(Reply) -> Result<T, String>,
    ) -> Result<T, RulesError> {
        self.ask_by(None, request, validate)
    }

    /// As [`ask`](Self::ask), where the reply is of no use after `deadline`.
    pub(super) fn ask_by<T>(
        &self,
        deadline: Option<Instant>,
        request: &Request<'_>,
        validate: impl FnOnce(Reply) -> Result<T, String>,
    ) -> Result<T, RulesError> {
        let mut line = Vec::with_capacity(1024);
        write_line(&mut line, request);
        let mut child = self.child()?;
        // A new process may write its first reply before it reads, and has answered nothing yet.
        let has_answered = !child.log().input().is_empty();
        if has_answered && child.receive(Some(Instant::now()), Reply::parse).is_ok() {
            child.end();
            let problem = "it answered one request twice";
            return Err(RulesError::Failed(self.report(problem, child.log(), child.log().input())));
        }
        child.begin_game();
        child.send(&line).map_err(from_host)?;
        let deadline = deadline.into_iter().chain([Instant::now() + TIMEOUT]).min();
        let problem = match child.receive(deadline, Reply::parse) {
            Ok((reply, _)) => match reply.and_then(validate) {
                Ok(valid) => {
                    self.idle().push(Idle { thread: THIS_THREAD.with(Arc::downgrade), child });
                    return Ok(valid);
                }
                Err(problem) => problem,
            },
            Err(ReadError::Deadline) => {
                let (seconds, last) = (TIMEOUT.as_secs(), child.log().output().pop());
                let last = last.map(|line| format!(". It last wrote: {}", excerpt(line, 300)));
                format!(
                    "it gave no answer in {seconds} s. An answer is one line of JSON, flushed{}",
                    last.unwrap_or_default()
                )
            }
            Err(ReadError::Gone(Some(exit))) => format!("it crashed ({exit})"),
            Err(ReadError::Gone(None)) => "it closed its output".into(),
            Err(ReadError::LineTooLong) => "it wrote a line of over 1 MiB".into(),
            Err(ReadError::Abort(error)) => return Err(from_host(error)),
        };
        PAST_WORK.set(PAST_WORK.get() + child.work());
        child.end();
        Err(RulesError::Failed(self.report(&problem, child.log(), &line)))
    }

    /// Warns, once, of a `failure` that has been counted as an illegal move.
    pub(super) fn warn_of(&self, failure: &str) {
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            let lines: Vec<String> = failure.lines().map(|line| Inert(line).to_string()).collect();
            let failure = lines.join("\n  ");
            self.host
                .monitor
                .warning(&format!("an unlisted move counts as illegal, because {failure}"));
        }
    }

    /// All the work so far of this thread's processes.
    pub(super) fn work(&self) -> Work {
        let this = THIS_THREAD.with(Arc::downgrade);
        let mut idle = self.idle();
        let own = idle.iter_mut().find(|idle| idle.thread.ptr_eq(&this));
        PAST_WORK.get() + own.map(|idle| idle.child.work()).unwrap_or_default()
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        lock(&self.idle)
    }

    fn child(&self) -> Result<Box<Child>, RulesError> {
        let this = THIS_THREAD.with(Arc::downgrade);
        if let Some(idle) = self.idle().extract_if(.., |idle| idle.thread.ptr_eq(&this)).next() {
            return Ok(idle.child);
        }
        // Ending a process takes a moment, so it is done once the lock has been let go.
        let orphans: Vec<Idle> =
            self.idle().extract_if(.., |idle| idle.thread.strong_count() == 0).collect();
        drop(orphans);
        let environment = confine::environment(&Limits::default());
        let confinement = Confinement { environment, ..Confinement::default() };
        let (program, host) = (&self.source.program, self.host.for_job(&[]));
        Child::spawn(program, &confinement, &host, Log::default()).map(Box::new).map_err(from_host)
    }

    fn report(&self, problem: &str, log: &Log, request: &[u8]) -> String {
        let program = &self.source.program;
        let words = [posix_word(&program.path)].into_iter();
        let words: Vec<String> = words.chain(program.args.iter().map(posix_word)).collect();
        let stderr: String = log.stderr_tail().lines().flat_map(|line| ["\n| ", line]).collect();
        let heading = if stderr.is_empty() { "" } else { "\nThe end of its stderr:" };
        let failed = format!("{PROGRAM_FAILED}: {problem}{heading}{stderr}");
        if words.iter().any(|word| word.len() > LONGEST_WORD_SHOWN) {
            return format!(
                "{failed}\nThe request: {}",
                String::from_utf8_lossy(request.trim_ascii())
            );
        }
        format!(
            "{failed}\nReproduce: (cd {} && printf '%s\\n' {} | {})",
            posix_word(&program.dir),
            posix_word(&*String::from_utf8_lossy(request.trim_ascii())),
            words.join(" ")
        )
    }
}

fn from_host(error: Error) -> RulesError {
    match error {
        Error::Interrupted => RulesError::Interrupted,
        other => RulesError::Failed(other.to_string()),
    }
}
