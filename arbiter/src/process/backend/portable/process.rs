//! A child and its pipes, by the standard library's means.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::unsupported::{Keepers, WITHOUT_KEEPER};
use super::relay::{End, Lane, Relay};
use crate::process::backend::pipes::{Output, Pipes};
use crate::process::backend::reading::Reading;
use crate::error::{Error, refuse};
use crate::process::exit::Exit;
use crate::process::os::Group;
use crate::process::program::Program;
use crate::process::confinement::{Confinement, QuotaExceeded, Quota};

/// The time that a pipe's thread is given to bring in what a process has written.
const RELAYING: Duration = Duration::from_millis(100);

/// A process with a group of its own. A pipe is `None` once it is closed.
pub(crate) struct Process {
    /// Gone once it has been ended.
    group: Option<Group>,
    /// When its exit was first seen.
    exited: Option<Instant>,
    relay: Arc<Relay>,
    pub(crate) stdin: Option<End>,
    pub(crate) stdout: Option<End>,
    pub(crate) stderr: Option<End>,
}

impl Process {
    pub(crate) fn spawn(
        program: &Program,
        terms: &Confinement,
        output: Output,
        _: Option<&Arc<Keepers>>,
    ) -> Result<Self, Error> {
        if terms.sandbox.is_some() || terms.quota != Quota::default() {
            refuse!("{WITHOUT_KEEPER}");
        }
        let outlet = || if output == Output::Piped { Stdio::piped() } else { io::stderr().into() };
        let mut command = program.command(&terms.environment);
        let group = Group::spawn(command.stdin(Stdio::piped()).stdout(outlet()).stderr(outlet()));
        let mut group = group.map_err(|error| program.launch_error(&error, false))?;
        let (relay, child) = (Arc::<Relay>::default(), &mut group.leader);
        let ends = [
            child.stdin.take().map(|pipe| relay.writer(pipe)),
            child.stdout.take().map(|pipe| relay.reader(Lane::Stdout, pipe)),
            child.stderr.take().map(|pipe| relay.reader(Lane::Stderr, pipe)),
        ];
        let failed = |error| Error::host("start a thread", &error);
        let [stdin, stdout, stderr] = ends.map(|end| end.transpose().map_err(failed));
        let (stdin, stdout, stderr) = (stdin?, stdout?, stderr?);
        Ok(Self { group: Some(group), exited: None, relay, stdin, stdout, stderr })
    }

    /// Its stdin stays as wide as it is, so one that has stopped reading is found out later.
    pub(crate) fn narrow_stdin(&self) -> io::Result<()> {
        Ok(())
    }

    /// Writes as much as fits. If nobody can read it any more, stdin is closed.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stdin.as_mut().and_then(|stdin| stdin.offer(bytes).ok());
        self.stdin.take_if(|_| written.is_none());
        Ok(written.unwrap_or(0))
    }

    /// Waits until one of the `wanted` pipes is ready or closed, and says which are.
    pub(crate) fn wait(&self, wanted: Pipes, timeout: Duration) -> io::Result<Pipes> {
        let open = Pipes {
            stdin: wanted.stdin && self.stdin.is_some(),
            stdout: wanted.stdout && self.stdout.is_some(),
            stderr: wanted.stderr && self.stderr.is_some(),
        };
        Ok(self.relay.wait(open, timeout))
    }

    /// Gives what it has written to stderr time to arrive: all of that time, unless it has gone.
    pub(crate) fn await_stderr(&self) {
        self.is_relayed(Lane::Stderr, &self.stderr, RELAYING);
    }

    fn is_relayed(&self, lane: Lane, end: &Option<End>, patience: Duration) -> bool {
        end.is_none() || self.relay.await_close(lane, patience)
    }

    /// How the process ended, if it has and its last words can be read.
    pub(crate) fn exit(&mut self) -> Option<Exit> {
        let exit = self.group.as_mut()?.exit()?;
        let is_overdue = self.exited.get_or_insert_with(Instant::now).elapsed() > RELAYING;
        let is_heard = self.is_relayed(Lane::Stdout, &self.stdout, Duration::ZERO)
            && self.is_relayed(Lane::Stderr, &self.stderr, Duration::ZERO);
        (is_heard || is_overdue).then_some(exit)
    }

    /// It has no quota to pass.
    pub(crate) fn excess(&self) -> Option<QuotaExceeded> {
        None
    }

    /// Whether [`end`](Self::end) has been called.
    pub(crate) fn is_ended(&self) -> bool {
        self.group.is_none()
    }

    /// How much of what was written it has yet to read, not counting what the real pipe holds.
    pub(crate) fn unread_bytes(&self) -> u64 {
        self.stdin.as_ref().map_or(0, |stdin| stdin.backlog() as u64)
    }

    /// Its id. Those of its children are not known.
    pub(crate) fn family(&self) -> Vec<u32> {
        self.group.iter().map(|group| group.leader.id()).collect()
    }

    pub(crate) fn take_reading(&mut self) -> Reading {
        Reading::default()
    }

    pub(crate) fn is_runnable(&self) -> Option<bool> {
        None
    }

    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        self.group.as_ref()?.cpu_time()
    }

    pub(crate) fn peak_memory_kb(&self) -> Option<u64> {
        None
    }

    /// Only the sandbox freezes.
    pub(crate) fn freeze(&mut self) {}

    pub(crate) fn thaw(&mut self) {}

    /// Kills the process and its group, and waits until it has gone.
    pub(crate) fn end(&mut self) {
        (self.group, self.stdin) = (None, None);
    }
}
