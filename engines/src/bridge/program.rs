//! The process behind a bridge: lines to it and from it, and the messages for its failures.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use bot_arbiter_protocol::internal::LineBuffer;

use super::outputs::Outputs;

/// How often a silent program is checked for having died while another process holds its pipes.
const POLL: Duration = Duration::from_millis(50);
/// How long a program has to exit, once it has been told to or has closed a pipe.
const GRACE: Duration = Duration::from_millis(200);
/// When a start-up answer is overdue. It is early, since a bridge is not told the start-up limit.
const SLOW_START: Duration = Duration::from_millis(500);
/// An empty pipe takes this much without waiting, on any system.
const PIPE_BYTES: usize = 4000;
/// How much of the program's stderr is remembered, and how much of that an error quotes.
const LOG_BYTES: usize = 1 << 14;
const QUOTE_CHARS: usize = 400;

pub(super) struct Program {
    child: Child,
    outputs: Outputs,
    /// Whether its stdout and its stderr have ended.
    ended: [bool; 2],
    lines: LineBuffer,
    /// The tail of the program's stderr.
    log: Vec<u8>,
    /// The command that the program is answering, and when that was sent.
    question: (String, Instant),
    /// Whether the bridge has warned on stderr that this answer is overdue.
    warned: bool,
    /// When this answer is overdue, and the last such time that the bridge has warned of.
    overdue: Option<Instant>,
    warned_of: Option<Instant>,
}

impl Program {
    /// Starts `command` directly, in the bridge's own process group.
    pub(super) fn start(command: &[OsString]) -> Result<Self, String> {
        let (path, arguments) = command.split_first().ok_or("there is no program to run")?;
        let failed = |error| format!("cannot start {}: {error}", path.display());
        let mut child = Command::new(path)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let (stdout, stderr) =
            child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        Ok(Self {
            outputs: Outputs::new(stdout, stderr).map_err(failed)?,
            ended: [false; 2],
            child,
            lines: LineBuffer::default(),
            log: Vec::new(),
            question: (String::new(), Instant::now()),
            warned: false,
            overdue: None,
            warned_of: None,
        })
    }

    /// Sends a command that has no answer of its own.
    pub(super) fn tell(&mut self, command: &str) {
        if let Some(stdin) = &mut self.child.stdin {
            // If the program has gone, the wait for its next answer will say how.
            let _ = stdin.write_all(format!("{command}\n").as_bytes());
        }
    }

    /// Sends any number of `commands`, and reads meanwhile, so that neither side can be left waiting
    /// on a full pipe.
    pub(super) fn tell_all(&mut self, commands: &[String]) {
        let text: String = commands.iter().flat_map(|command| [command, "\n"]).collect();
        let Some(mut stdin) = self.child.stdin.take() else { return };
        thread::scope(|scope| {
            let mut write = || drop(stdin.write_all(text.as_bytes()));
            if text.len() <= PIPE_BYTES {
                return write();
            }
            let writer = thread::Builder::new().spawn_scoped(scope, write);
            while writer.as_ref().is_ok_and(|writer| !writer.is_finished()) {
                self.read(Duration::from_millis(1));
                self.lines.clear();
            }
        });
        self.child.stdin = Some(stdin);
    }

    /// Sends a command whose answer will be waited for, and will be `overdue` at some time.
    pub(super) fn ask(&mut self, command: &str, overdue: Option<Instant>) {
        self.question = (command.into(), Instant::now());
        // If the time went on an earlier command, that one has been blamed for it.
        self.overdue = overdue.filter(|&at| self.warned_of != Some(at));
        self.tell(command);
    }

    /// Marks the end of an answer.
    pub(super) fn answered(&mut self) {
        if std::mem::take(&mut self.warned) {
            note(&format!("it answered after {} ms", self.question.1.elapsed().as_millis()));
        }
    }

    /// The next line, trimmed. If the answer is overdue, stderr says so, for
    /// the arbiter to show if time then runs out, and the program is sent `interrupt`.
    pub(super) fn line(&mut self, interrupt: Option<&str>) -> Result<String, String> {
        loop {
            match self.lines.next_line() {
                Ok(Some(line)) => {
                    let line = String::from_utf8_lossy(line);
                    return Ok(line.trim_start_matches('\u{feff}').trim().into());
                }
                Ok(None) => {}
                Err(too_long) => return Err(self.failure(&format!("wrote too much ({too_long})"))),
            }
            let left = self.overdue.filter(|_| !self.warned).map(|at| at - Instant::now());
            if left.is_some_and(|left| left.is_zero()) {
                self.warn_overdue(interrupt);
            }
            self.receive(left.unwrap_or(POLL).min(POLL))?;
        }
    }

    /// When an answer that is wanted before a game becomes overdue.
    pub(super) fn slow_start() -> Option<Instant> {
        Some(Instant::now() + SLOW_START)
    }

    /// An error that says what the program did, and at which command.
    pub(super) fn failure(&self, what: &str) -> String {
        format!("the program behind the bridge {what} when asked `{}`", self.question.0)
    }

    /// The tail of the program's stderr.
    pub(super) fn log(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.log)
    }

    pub(super) fn clear_log(&mut self) {
        self.log.clear();
    }

    /// The error `why`, with the end of the program's stderr. A declined game shows nothing else.
    pub(super) fn with_log(&self, why: String) -> String {
        let log = self.log().split_whitespace().collect::<Vec<_>>().join(" ");
        let start = log.char_indices().rev().nth(QUOTE_CHARS).map_or(0, |(at, _)| at);
        if log.is_empty() { why } else { format!("{why}. Its stderr ends: {}", &log[start..]) }
    }

    fn warn_overdue(&mut self, interrupt: Option<&str>) {
        let (question, waited) = (&self.question.0, self.question.1.elapsed().as_millis());
        note(&format!("the program has not answered `{question}` after {waited} ms"));
        (self.warned, self.warned_of) = (true, self.overdue);
        if let Some(interrupt) = interrupt {
            self.tell(interrupt);
        }
    }

    /// Waits up to `timeout` for output, and reads some.
    fn receive(&mut self, timeout: Duration) -> Result<(), String> {
        if !self.ended[0] {
            // The program may have written its answer just before it exited.
            if self.read(timeout) || matches!(self.child.try_wait(), Ok(None)) || self.read(POLL) {
                return Ok(());
            }
        }
        Err(match self.exit() {
            Some(status) => self.failure(&match status.code() {
                Some(code @ 0..) => format!("ended (exit status: {code})"),
                _ => format!("ended ({status})"),
            }),
            None => self.failure("closed its output"),
        })
    }

    /// Buffers the program's stdout and forwards its stderr. Returns whether anything was read.
    fn read(&mut self, timeout: Duration) -> bool {
        let mut has_read = false;
        self.outputs.read(timeout, |is_stdout, mut bytes| {
            has_read = true;
            self.ended[usize::from(!is_stdout)] = bytes.is_empty();
            if is_stdout {
                while self.lines.fill(&mut bytes).is_ok_and(|count| count > 0) {}
            } else {
                let _ = io::stderr().write_all(bytes);
                self.log.extend_from_slice(bytes);
                self.log.drain(..self.log.len().saturating_sub(LOG_BYTES));
            }
        });
        has_read
    }

    /// The program's exit status, if it exits within `GRACE`. Its stdout is discarded meanwhile.
    fn exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE;
        loop {
            let status = self.child.try_wait().ok().flatten();
            if (status.is_some() && self.ended[1]) || Instant::now() >= deadline {
                return status;
            }
            self.read(Duration::from_millis(1));
            self.lines.clear();
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // UCI and GTP both have this command.
        self.tell("quit");
        self.child.stdin = None;
        if self.exit().is_none() {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

/// Writes a line of the bridge's own among the program's stderr.
pub(super) fn note(text: &str) {
    let _ = io::stderr().write_all(format!("bridge: {text}\n").as_bytes());
}
