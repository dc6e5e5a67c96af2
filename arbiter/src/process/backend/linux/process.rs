//! The system calls behind a child: its pipes, waiting on them, and freezing its group.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionread};
use rustix::process::{Pid, Signal, kill_process_group};

use super::keeper::Keepers;
use super::parent::Parent;
use super::shared_core::{self, SharedCore};
use super::streams::Streams;
use super::tree::{self, ProcessTree};
use super::{cores, procfs, time_slice};
use crate::error::Error;
use crate::process::backend::pipes::{Output, Pipes};
use crate::process::backend::reading::Reading;
use crate::process::confinement::{Confinement, QuotaExceeded};
use crate::process::exit::Exit;
use crate::process::program::Program;

/// A process that leads its own group. A pipe is `None` once it is closed.
pub(crate) struct Process {
    parent: Parent,
    /// `None` once the process has been ended, when the id may be reused.
    pid: Option<Pid>,
    /// Whether the process is frozen, or `None` outside the sandbox, where it never is.
    frozen: Option<bool>,
    cores: Vec<usize>,
    shared_core: Option<SharedCore>,
    last_seen: ProcessTree,
    pub(crate) stdin: Option<PipeWriter>,
    pub(crate) stdout: Option<PipeReader>,
    pub(crate) stderr: Option<PipeReader>,
}

impl Process {
    pub(crate) fn spawn(
        program: &Program,
        confinement: &Confinement,
        output: Output,
        keepers: Option<&Arc<Keepers>>,
    ) -> Result<Self, Error> {
        restore_this_thread();
        let prepared = keepers.and_then(|keepers| keepers.start_prepared(program, confinement));
        let (Streams { stdin, stdout, stderr }, (parent, pid)) = match prepared {
            Some((streams, keeper, pid)) => (streams, (Parent::Keeper(keeper), pid)),
            None => {
                let (ours, theirs) = Streams::open(output)?;
                (ours, Parent::start(program, confinement, theirs, keepers)?)
            }
        };
        let frozen = confinement.sandbox.is_some().then_some(false);
        let (cores, last_seen) = (confinement.cores.clone(), ProcessTree::default());
        Ok(Self {
            parent,
            pid: Some(pid),
            frozen,
            cores,
            shared_core: None,
            last_seen,
            stdin: Some(stdin),
            stdout,
            stderr,
        })
    }

    fn pipes(&self) -> [Option<BorrowedFd<'_>>; 3] {
        [
            self.stdin.as_ref().map(AsFd::as_fd),
            self.stdout.as_ref().map(AsFd::as_fd),
            self.stderr.as_ref().map(AsFd::as_fd),
        ]
    }

    /// Makes stdin count as full, to [`wait`](Self::wait), until everything in it has been read.
    pub(crate) fn shrink_stdin(&self) -> io::Result<()> {
        let one_page = |stdin| rustix::pipe::fcntl_setpipe_size(stdin, rustix::param::page_size());
        Ok(self.stdin.as_ref().map(one_page).transpose().map(drop)?)
    }

    /// Writes as much as fits in stdin, and closes stdin if it has no reader left.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(stdin) = &self.stdin else { return Ok(0) };
        rustix::io::write(stdin, bytes).or_else(|error| match error {
            Errno::AGAIN | Errno::INTR => Ok(0),
            Errno::PIPE => {
                self.stdin = None;
                Ok(0)
            }
            _ => Err(error.into()),
        })
    }

    /// Waits until one of the `wanted` pipes is ready or closed, and says which are.
    pub(crate) fn wait(&self, wanted: Pipes, timeout: Duration) -> io::Result<Pipes> {
        let wanted = [wanted.stdin, wanted.stdout, wanted.stderr];
        let unused = io::stdin();
        let mut polled = [(); 3].map(|()| PollFd::new(&unused, PollFlags::empty()));
        let mut slots = [None; 3];
        let mut count = 0;
        for (index, pipe) in self.pipes().into_iter().enumerate() {
            if let Some(pipe) = pipe.filter(|_| wanted[index]) {
                let flags = if index == 0 { PollFlags::OUT } else { PollFlags::IN };
                polled[count] = PollFd::from_borrowed_fd(pipe, flags);
                slots[index] = Some(count);
                count += 1;
            }
        }
        let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
        match poll(&mut polled[..count], Some(&timeout)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let [stdin, stdout, stderr] =
            slots.map(|slot| slot.is_some_and(|slot| !polled[slot].revents().is_empty()));
        Ok(Pipes { stdin, stdout, stderr })
    }

    pub(crate) fn exit(&mut self) -> Option<Exit> {
        self.pid.and_then(|_| self.parent.exit())
    }

    /// The quota that the process was killed for passing, as of the last [`exit`](Self::exit).
    pub(crate) fn quota_exceeded(&self) -> Option<QuotaExceeded> {
        if let Parent::Keeper(keeper) = &self.parent { keeper.exceeded } else { None }
    }

    pub(crate) fn is_ended(&self) -> bool {
        self.pid.is_none()
    }

    /// How much of what was written the process has yet to read.
    pub(crate) fn unread_bytes(&self) -> u64 {
        self.stdin.as_ref().and_then(|stdin| ioctl_fionread(stdin).ok()).unwrap_or(0)
    }

    /// Waits until the stderr written so far can be read, which on Linux takes no waiting.
    pub(crate) fn await_stderr(&self) {}

    fn members(&self) -> Vec<Pid> {
        self.pid.map(|pid| self.parent.tree(pid)).unwrap_or_default()
    }

    pub(crate) fn process_ids(&self) -> Vec<u32> {
        self.members().into_iter().map(tree::raw_id).collect()
    }

    /// Reads the scheduler's counters for the whole process tree.
    pub(crate) fn take_reading(&mut self) -> Reading {
        let reading;
        (self.last_seen, reading) =
            ProcessTree::read(self.members(), self.parent.keeper(), self.cores.len() as u32);
        reading
    }

    pub(crate) fn is_runnable(&self) -> Option<bool> {
        Some(tree::is_any_runnable(&self.members()))
    }

    /// The processor time of the processes that the last reading found.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        self.last_seen.members.iter().filter_map(|&pid| procfs::cpu_time(pid)).reduce(|a, b| a + b)
    }

    /// The sum of the peak memory of the processes that the last reading found.
    pub(crate) fn peak_memory_kb(&self) -> Option<u64> {
        let peaks = self.last_seen.members.iter().filter_map(|&pid| procfs::usage(pid).peak_kb);
        peaks.reduce(|a, b| a + b)
    }

    /// Stops the whole process group, if it is in the sandbox.
    pub(crate) fn freeze(&mut self) {
        if self.frozen.is_some() {
            self.set_frozen(true, Signal::STOP);
            self.last_seen.await_frozen();
        }
    }

    /// Puts the process and this thread on one core, unless the process has threads or children, or
    /// no core is free. Returns whether they are on one.
    pub(crate) fn share_core(&mut self) -> bool {
        if self.shared_core.is_none() {
            let is_alone =
                |&pid: &Pid| procfs::children(pid).is_empty() && procfs::threads(pid).count() == 1;
            let pid = self.pid.filter(is_alone);
            self.shared_core = pid.and_then(|pid| SharedCore::join(pid, &self.cores));
        }
        self.shared_core.as_ref().inspect(|shared| shared.bring_this_thread()).is_some()
    }

    /// Sets whether a write is to hand this thread's core to the process, and returns whether it will.
    pub(crate) fn let_preempt(&self, is_wanted: bool) -> bool {
        if !is_wanted {
            time_slice::restore();
        }
        is_wanted && time_slice::lengthen()
    }

    /// Gives the process, and this thread, all their cores back. A thread that it is starting just
    /// then may be missed, so this is to be repeated for as long as it computes.
    pub(crate) fn give_cores_back(&self) {
        restore_this_thread();
        self.shared_core.iter().for_each(|shared| shared.give_back(&self.members()));
    }

    /// [Gives the cores back](Self::give_cores_back) for the last time.
    pub(crate) fn stop_sharing_core(&mut self) {
        self.give_cores_back();
        self.shared_core = None;
    }

    /// Starts a [control thread](cores::start_control) on the process's cores.
    pub(crate) fn start_control(&self, goal: Duration) -> Arc<AtomicBool> {
        cores::start_control(&self.cores, goal)
    }

    /// Whether the process had a keeper, and that has been killed.
    pub(crate) fn has_lost_keeper(&mut self) -> bool {
        if let Parent::Keeper(keeper) = &mut self.parent { keeper.has_died() } else { false }
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.frozen == Some(true)
    }

    pub(crate) fn thaw(&mut self) {
        self.set_frozen(false, Signal::CONT);
    }

    fn set_frozen(&mut self, frozen: bool, signal: Signal) {
        if let Some(pid) = self.pid.filter(|_| self.frozen == Some(!frozen)) {
            self.frozen = Some(frozen);
            // A group that has gone shows as the end of its pipes.
            let _ = kill_process_group(pid, signal);
        }
    }

    /// Kills the process and its descendants, and waits until they have gone.
    pub(crate) fn end(&mut self) {
        restore_this_thread();
        if let Some(pid) = self.pid.take() {
            self.parent.end(pid);
            (self.stdin, self.last_seen) = (None, ProcessTree::default());
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}

/// Undoes what the shortcuts for an instant child have done to this thread.
fn restore_this_thread() {
    shared_core::release_this_thread();
    time_slice::restore();
}
