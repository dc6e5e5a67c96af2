//! Exchanging lines with a child under deadlines.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use bot_arbiter_protocol::internal::LineBuffer;

use super::backend::{Output, Pipes, Process, WAIT_SLACK};
use super::confinement::{Confinement, QuotaExceeded};
use super::exit::Exit;
use super::fast_path::FastPath;
use super::host::Host;
use super::interrupt::Interrupt;
use super::log::Log;
use super::meter::Meter;
use super::program::Program;
use super::stopwatch::Lateness;
use crate::error::Error;
use crate::monitor::Stream;

/// The longest that a wait goes without looking for an interrupt or the child's exit.
const TICK: Duration = Duration::from_millis(10);
/// How long a child that has closed a pipe is given to show that it is exiting, and how.
const EXIT_GRACE: Duration = Duration::from_millis(250);
/// A pipe's capacity, and so the most that can have been waiting at a deadline.
const PIPE_BYTES: usize = 64 << 10;

/// No more questions are read while this much of the answers is waiting to be written.
const MAX_BACKLOG_BYTES: usize = 1 << 20;

/// What a line of stdout is to whoever is waiting.
pub(super) enum Heard<T> {
    Reply(T),
    Question,
    Other,
}

/// Why no answer was read from a child.
#[derive(Debug)]
pub(crate) enum ReadError {
    Deadline,
    /// The child exited, or closed the pipe and lived on.
    Gone(Option<Exit>),
    LineTooLong,
    Abort(Error),
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        Self::Abort(error)
    }
}

/// A running child. Dropping it ends all its processes.
pub(crate) struct Child {
    pub(super) process: Process,
    pub(super) meter: Meter,
    pub(super) lateness: Lateness,
    pub(super) fast_path: FastPath,
    interrupt: Interrupt,
    /// The bytes that did not fit in the child's stdin.
    unsent: Vec<u8>,
    /// How many of those, at the end, are answers to its questions. It need not read them.
    optional_bytes: usize,
    lines: LineBuffer,
    pub(super) log: Log,
}

impl Child {
    /// Starts a child whose stdout and stderr are piped to the arbiter.
    pub(crate) fn spawn(
        program: &Program,
        confinement: &Confinement,
        host: &Host,
        log: Log,
    ) -> Result<Self, Error> {
        let confinement = &program.with_python_path(confinement);
        let process = Process::spawn(program, confinement, Output::Piped, host.keepers.as_ref())?;
        if host.shortcuts.prepares_next_start {
            host.keepers.iter().for_each(|keepers| keepers.prepare(program, confinement));
        }
        Ok(Self::new(process, host, log))
    }

    /// Starts a child that only listens, through [`deliver_line`](Self::deliver_line).
    pub(crate) fn listener(program: &Program, host: &Host) -> Result<Self, Error> {
        let confinement = program.with_python_path(&Confinement::default()).into_owned();
        let process = Process::spawn(program, &confinement, Output::Shown, host.keepers.as_ref())?;
        process.shrink_stdin().map_err(pipe_error)?;
        Ok(Self::new(process, host, Log::default()))
    }

    fn new(process: Process, host: &Host, log: Log) -> Self {
        Self {
            process,
            meter: Meter::default(),
            lateness: Lateness::default(),
            fast_path: FastPath::new(host.shortcuts),
            interrupt: host.interrupt.clone(),
            unsent: Vec::new(),
            optional_bytes: 0,
            lines: LineBuffer::default(),
            log,
        }
    }

    /// Writes a line without waiting. Whatever does not fit is written during later waits.
    pub(crate) fn send(&mut self, line: &[u8]) -> Result<(), Error> {
        self.optional_bytes = 0;
        self.write(line).map(|()| self.log.sent(line))
    }

    /// As [`send`](Self::send), for the answer to a question.
    pub(super) fn send_answer(&mut self, line: &[u8]) -> Result<(), Error> {
        self.optional_bytes = self.optional_bytes.min(self.unsent.len()) + line.len();
        self.write(line).map(|()| self.log.answered(line))
    }

    fn write(&mut self, line: &[u8]) -> Result<(), Error> {
        let written = match self.unsent.is_empty() {
            true => self.process.write(line).map_err(pipe_error)?,
            false => 0,
        };
        self.unsent.extend_from_slice(&line[written..]);
        Ok(())
    }

    /// Passes each line of stdout to `accept` until that returns an answer, and returns the answer
    /// and when it was read. An answer counts only once the request has been written. At the
    /// deadline the pipe is read once more, so the time returned can lie beyond it.
    pub(crate) fn receive<T>(
        &mut self,
        deadline: Option<Instant>,
        mut accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Instant), ReadError> {
        let hear = |line: &[u8]| accept(line).map_or(Heard::Other, Heard::Reply);
        let (answer, at) = self.listen(Instant::now(), deadline, false, hear)?;
        Ok((answer.ok_or(ReadError::Deadline)?, at))
    }

    /// As [`receive`](Self::receive). If the child `may_ask`, this also returns, with no answer, at a
    /// question. Otherwise questions are passed over.
    pub(super) fn listen<T>(
        &mut self,
        mut now: Instant,
        deadline: Option<Instant>,
        may_ask: bool,
        mut hear: impl FnMut(&[u8]) -> Heard<T>,
    ) -> Result<(Option<T>, Instant), ReadError> {
        let mut next_tick = now + TICK;
        let mut answer = None;
        // Once the wait is over, only what was already in the pipe is still read.
        let mut over: Option<(ReadError, usize)> = None;
        loop {
            let is_reading = !(may_ask && self.is_backed_up());
            while is_reading
                && answer.is_none()
                && let Some(line) = self.lines.next_line().map_err(|_| ReadError::LineTooLong)?
            {
                match hear(line) {
                    Heard::Reply(reply) => {
                        self.log.end_questions();
                        self.log.line(Stream::Stdout, line);
                        answer = Some(reply);
                    }
                    Heard::Question => {
                        self.log.asked(line);
                        if may_ask {
                            return Ok((None, now));
                        }
                    }
                    Heard::Other => self.log.unheard(line),
                }
            }
            if answer.is_some() && !(self.is_writing() && self.unsent.len() > self.optional_bytes) {
                return Ok((answer, now));
            }
            if self.interrupt.is_raised() {
                return Err(Error::Interrupted.into());
            }
            if self.process.stdout.is_none() {
                return Err(ReadError::Gone(self.await_exit(now + EXIT_GRACE)?));
            }
            if let Some((error, _)) = over.take_if(|(_, left)| *left == 0) {
                return Err(error);
            }
            let late = deadline.is_some_and(|deadline| now >= deadline);
            if over.is_none() && (late || now >= next_tick) {
                next_tick = now + TICK;
                let gone = self.process.exit().map(|exit| ReadError::Gone(Some(exit)));
                over = gone.or(late.then_some(ReadError::Deadline)).map(|why| (why, PIPE_BYTES));
            }
            let until = if over.is_some() { now } else { deadline.unwrap_or(next_tick) };
            let timeout = until.min(next_tick) - now;
            let read = self.pump(is_reading && answer.is_none(), timeout)?;
            if let Some((_, left)) = &mut over {
                *left = if read == 0 { 0 } else { left.saturating_sub(read) };
            }
            let before = std::mem::replace(&mut now, Instant::now());
            self.lateness.gap = now - before;
            self.lateness.overrun += self.lateness.gap.saturating_sub(timeout + WAIT_SLACK);
        }
    }

    /// Waits until the child has read everything before, then writes `line`, unlogged.
    pub(crate) fn deliver_line(&mut self, line: &[u8], deadline: Instant) -> Result<(), ReadError> {
        self.unsent.extend_from_slice(line);
        loop {
            self.pump(false, TICK)?;
            if self.process.stdin.is_none() {
                return Err(ReadError::Gone(self.await_exit(Instant::now() + EXIT_GRACE)?));
            } else if self.unsent.is_empty() {
                return Ok(());
            } else if self.interrupt.is_raised() {
                return Err(Error::Interrupted.into());
            } else if let Some(exit) = self.process.exit() {
                return Err(ReadError::Gone(Some(exit)));
            } else if Instant::now() >= deadline {
                return Err(ReadError::Deadline);
            }
        }
    }

    /// One poll, then one write or read on each pipe that is ready. Returns the bytes of stdout.
    fn pump(&mut self, stdout: bool, timeout: Duration) -> Result<usize, Error> {
        let wanted = Pipes { stdin: self.is_writing(), stdout, stderr: true };
        let ready = self.process.wait(wanted, timeout).map_err(pipe_error)?;
        if ready.stdin {
            let written = self.process.write(&self.unsent).map_err(pipe_error)?;
            self.unsent.drain(..written);
        }
        if ready.stderr {
            self.read_stderr()?;
        }
        match ready.stdout {
            true => read_once(&mut self.process.stdout, |pipe| self.lines.fill(pipe)),
            false => Ok(0),
        }
    }

    /// Reads what the child has written since its last answer, so that the log has it before the
    /// next request.
    pub(super) fn read_leftovers(&mut self) -> Result<(), Error> {
        self.pump(self.lines.pending().is_empty(), Duration::ZERO)?;
        self.log.expect_early(memchr::memchr_iter(b'\n', self.lines.pending()).count());
        Ok(())
    }

    /// The fast path: yields the core to the child, then reads whatever it has answered. One that
    /// `preempts` this thread has usually answered already.
    pub(super) fn yield_and_read(&mut self, preempts: bool) -> Result<(), Error> {
        let mut read = || read_once(&mut self.process.stdout, |pipe| self.lines.fill(pipe));
        if !preempts || read()? == 0 {
            std::thread::yield_now();
            read()?;
        }
        Ok(())
    }

    #[inline(never)] // Its buffer would otherwise be part of every move's stack frame.
    fn read_stderr(&mut self) -> Result<(), Error> {
        let mut bytes = [0; PIPE_BYTES];
        let count = read_once(&mut self.process.stderr, |pipe| pipe.read(&mut bytes))?;
        if count > 0 {
            self.fast_path.logged();
            self.log.stderr_arrived(&bytes[..count]);
        }
        Ok(())
    }

    fn is_writing(&self) -> bool {
        !self.unsent.is_empty() && self.process.stdin.is_some()
    }

    /// Whether the child has left so many answers unread that it gets no more.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.is_writing() && self.unsent.len() > MAX_BACKLOG_BYTES
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.is_raised()
    }

    /// Closes the child's stdin, and thaws the child so that it can exit.
    pub(crate) fn close_input(&mut self) {
        self.process.stdin = None;
        self.process.thaw();
    }

    /// Logs whatever the child writes until it exits or the deadline passes.
    pub(crate) fn await_exit(&mut self, deadline: Instant) -> Result<Option<Exit>, Error> {
        // The pipes close a moment before the exit can be seen, so look again soon after.
        let mut pause = Duration::from_micros(20);
        loop {
            let exit = self.process.exit();
            let now = Instant::now();
            let done = exit.is_some() || self.process.is_ended() || now >= deadline;
            let open = self.process.stdout.is_some();
            let timeout = if open { TICK } else { pause }.min(deadline - now);
            self.pump(true, if done { Duration::ZERO } else { timeout })?;
            self.log_lines();
            if done {
                return Ok(exit);
            } else if self.interrupt.is_raised() {
                return Err(Error::Interrupted);
            } else if !open {
                pause = TICK.min(pause * 2);
            }
        }
    }

    fn log_lines(&mut self) {
        loop {
            match self.lines.next_line() {
                Ok(Some(line)) => self.log.unheard(line),
                Ok(None) => return,
                Err(_) => self.lines.clear(),
            }
        }
    }

    /// Kills the child and its descendants now. Its log stays.
    pub(crate) fn end(&mut self) {
        self.process.end();
        self.drain_stderr();
        self.log_lines();
        self.log.end_questions();
        if !self.lines.pending().is_empty() {
            self.log.line(Stream::Stdout, self.lines.pending());
            self.lines.clear();
        }
    }

    /// Logs the stderr that is waiting, even an unfinished line.
    pub(crate) fn drain_stderr(&mut self) {
        self.process.await_stderr();
        // A log that lacks its last lines is still a log.
        let _ = self.read_stderr();
        self.log.end_stderr_line();
    }

    /// Forgets the last game: its log, and anything written since.
    pub(crate) fn begin_game(&mut self) {
        if self.fast_path.may_leave_stderr_unread() {
            self.drain_stderr();
        }
        self.fast_path.is_starting = true;
        self.lines.clear();
        self.log.clear();
    }

    /// Whether the child had a keeper, and that has been killed.
    pub(crate) fn has_lost_keeper(&mut self) -> bool {
        self.process.has_lost_keeper()
    }

    pub(crate) fn log(&self) -> &Log {
        &self.log
    }

    /// Output that no newline has ended yet.
    pub(crate) fn unfinished_line(&self) -> &[u8] {
        self.lines.pending()
    }

    /// Whether the child's stdin is still open.
    pub(crate) fn is_listening(&self) -> bool {
        self.process.stdin.is_some()
    }

    /// Whether the child has input left to read, or `None` if its stdin is closed.
    pub(crate) fn has_unread_input(&self) -> Option<bool> {
        self.process.stdin.as_ref().map(|_| self.is_writing() || self.process.unread_bytes() > 0)
    }

    /// The quota that the child's keeper killed it for passing, if any.
    pub(crate) fn quota_exceeded(&self) -> Option<QuotaExceeded> {
        self.process.quota_exceeded()
    }

    /// Waits a moment, in case the run is about to be interrupted.
    pub(crate) fn await_interrupt(&self, timeout: Duration) -> Result<(), Error> {
        let deadline = Instant::now() + timeout;
        while !self.interrupt.is_raised() {
            if Instant::now() > deadline {
                return Ok(());
            }
            std::thread::sleep(TICK);
        }
        Err(Error::Interrupted)
    }
}

/// Reads what is there, if anything. At the end of the stream the pipe is closed.
fn read_once<P>(
    slot: &mut Option<P>,
    read: impl FnOnce(&mut P) -> io::Result<usize>,
) -> Result<usize, Error> {
    use io::ErrorKind::{Interrupted, WouldBlock};
    match slot.as_mut().map(read) {
        Some(Ok(0)) | None => *slot = None,
        Some(Ok(count)) => return Ok(count),
        Some(Err(error)) if matches!(error.kind(), WouldBlock | Interrupted) => {}
        Some(Err(error)) => return Err(pipe_error(error)),
    }
    Ok(0)
}

fn pipe_error(error: io::Error) -> Error {
    Error::host("use a child's pipe", &error)
}
