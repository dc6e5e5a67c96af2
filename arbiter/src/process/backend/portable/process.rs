//! A child and its pipes, by the standard library's means. Each method has the contract of its
//! namesake in `linux/process.rs`, and only the differences are noted here.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::relay::{End, Relay};
use super::unsupported::{Keepers, WITHOUT_KEEPER};
use crate::error::{Error, refuse};
use crate::monitor::Stream;
use crate::process::backend::pipes::{Output, Pipes};
use crate::process::backend::reading::Reading;
use crate::process::confinement::{Confinement, Quota, QuotaExceeded};
use crate::process::exit::Exit;
use crate::process::os::Group;
use crate::process::program::Program;

/// The time that a pipe's thread is given to relay what a process has written.
const RELAY_TIMEOUT: Duration = Duration::from_millis(100);

/// A process with a group of its own. A pipe is `None` once it is closed.
pub(crate) struct Process {
    /// `None` once the process has been ended.
    group: Option<Group>,
    /// When the process's exit was first seen.
    exited: Option<Instant>,
    relay: Arc<Relay>,
    pub(crate) stdin: Option<End>,
    pub(crate) stdout: Option<End>,
    pub(crate) stderr: Option<End>,
}

impl Process {
    pub(crate) fn spawn(
        program: &Program,
        confinement: &Confinement,
        output: Output,
        _: Option<&Arc<Keepers>>,
    ) -> Result<Self, Error> {
        if confinement.sandbox.is_some() || confinement.quota != Quota::default() {
            refuse!("{WITHOUT_KEEPER}");
        }
        let stdio = || if output == Output::Piped { Stdio::piped() } else { io::stderr().into() };
        let mut command = program.command(&confinement.environment);
        let group = Group::spawn(command.stdin(Stdio::piped()).stdout(stdio()).stderr(stdio()));
        let mut group = group.map_err(|error| program.launch_error(&error, false))?;
        let (relay, child) = (Arc::<Relay>::default(), &mut group.leader);
        let ends = [
            child.stdin.take().map(|pipe| relay.writer(pipe)),
            child.stdout.take().map(|pipe| relay.reader(Stream::Stdout, pipe)),
            child.stderr.take().map(|pipe| relay.reader(Stream::Stderr, pipe)),
        ];
        let failed = |error| Error::host("start a thread", &error);
        let [stdin, stdout, stderr] = ends.map(|end| end.transpose().map_err(failed));
        let (stdin, stdout, stderr) = (stdin?, stdout?, stderr?);
        Ok(Self { group: Some(group), exited: None, relay, stdin, stdout, stderr })
    }

    /// Stdin cannot be shrunk here, so a process that has stopped reading is found out later.
    pub(crate) fn shrink_stdin(&self) -> io::Result<()> {
        Ok(())
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.stdin.as_mut().and_then(|stdin| stdin.offer(bytes).ok());
        self.stdin.take_if(|_| written.is_none());
        Ok(written.unwrap_or(0))
    }

    pub(crate) fn wait(&self, wanted: Pipes, timeout: Duration) -> io::Result<Pipes> {
        let open = Pipes {
            stdin: wanted.stdin && self.stdin.is_some(),
            stdout: wanted.stdout && self.stdout.is_some(),
            stderr: wanted.stderr && self.stderr.is_some(),
        };
        Ok(self.relay.wait(open, timeout))
    }

    /// Waits for stderr to be relayed: for all of `RELAY_TIMEOUT`, unless the pipe closes.
    pub(crate) fn await_stderr(&self) {
        self.is_relayed(Stream::Stderr, &self.stderr, RELAY_TIMEOUT);
    }

    fn is_relayed(&self, stream: Stream, end: &Option<End>, timeout: Duration) -> bool {
        end.is_none() || self.relay.await_close(stream, timeout)
    }

    /// An exit is reported only once the process's last output can be read.
    pub(crate) fn exit(&mut self) -> Option<Exit> {
        let exit = self.group.as_mut()?.exit()?;
        let is_overdue = self.exited.get_or_insert_with(Instant::now).elapsed() > RELAY_TIMEOUT;
        let is_relayed = self.is_relayed(Stream::Stdout, &self.stdout, Duration::ZERO)
            && self.is_relayed(Stream::Stderr, &self.stderr, Duration::ZERO);
        (is_relayed || is_overdue).then_some(exit)
    }

    /// There are no quotas here.
    pub(crate) fn quota_exceeded(&self) -> Option<QuotaExceeded> {
        None
    }

    pub(crate) fn is_ended(&self) -> bool {
        self.group.is_none()
    }

    /// Counts the queued bytes, but not those in the real pipe.
    pub(crate) fn unread_bytes(&self) -> u64 {
        self.stdin.as_ref().map_or(0, |stdin| stdin.backlog() as u64)
    }

    /// Only the process's own id: its descendants are not known.
    pub(crate) fn process_ids(&self) -> Vec<u32> {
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

    /// Nothing is credited for waiting, so no move lasts long enough to need a control thread.
    pub(crate) fn start_control(&self, _: Duration) -> Arc<AtomicBool> {
        Arc::default()
    }

    pub(crate) fn has_lost_keeper(&mut self) -> bool {
        false
    }

    pub(crate) fn is_frozen(&self) -> bool {
        false
    }

    /// No process is ever moved to a core here.
    pub(crate) fn share_core(&mut self) -> bool {
        false
    }

    pub(crate) fn let_preempt(&self, _is_wanted: bool) -> bool {
        false
    }

    pub(crate) fn give_cores_back(&self) {}

    pub(crate) fn stop_sharing_core(&mut self) {}

    pub(crate) fn thaw(&mut self) {}

    pub(crate) fn end(&mut self) {
        (self.group, self.stdin) = (None, None);
    }
}
