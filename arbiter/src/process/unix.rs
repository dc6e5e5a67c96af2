//! The system calls behind a child: starting it, waiting on its pipes, and ending its group.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use wait_timeout::ChildExt;

use super::exit::Exit;
use super::procfs;
use crate::program::Program;

/// How long a killed process may take to go. One stuck in the kernel is then left behind.
const REAP_LIMIT: Duration = Duration::from_secs(5);

/// Lets this process wait for its children, and inherit the ones that they orphan.
pub(crate) fn become_parent() -> io::Result<()> {
    // SAFETY: both calls get valid pointers or null, and only an ignored SIGCHLD is changed, to
    // the default. Left ignored, the kernel would reap children and their status would be lost.
    unsafe {
        let mut action = MaybeUninit::<libc::sigaction>::zeroed();
        libc::sigaction(libc::SIGCHLD, std::ptr::null(), action.as_mut_ptr());
        if action.assume_init().sa_sigaction == libc::SIG_IGN {
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        }
    }
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// Where a process's stdout and stderr go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Piped,
    /// To the arbiter's stderr, which keeps its stdout for results.
    Shown,
}

/// A choice among a process's three pipes.
#[derive(Clone, Copy, Default)]
pub(super) struct Pipes {
    pub(super) stdin: bool,
    pub(super) stdout: bool,
    pub(super) stderr: bool,
}

/// A process that leads its own group. A pipe is `None` once it is closed.
pub(super) struct Process {
    child: std::process::Child,
    pid: Pid,
    /// Once it is reaped, its id may be somebody else's.
    reaped: bool,
    pub(super) stdin: Option<ChildStdin>,
    pub(super) stdout: Option<ChildStdout>,
    pub(super) stderr: Option<ChildStderr>,
}

impl Process {
    pub(super) fn spawn(program: &Program, output: Output) -> io::Result<Self> {
        let stream = || match output {
            Output::Piped => Stdio::piped(),
            Output::Shown => io::stderr().into(),
        };
        let mut child = Command::new(&program.path)
            .args(&program.args)
            .current_dir(&program.dir)
            .env("PYTHONUNBUFFERED", "1")
            .stdin(Stdio::piped())
            .stdout(stream())
            .stderr(stream())
            .process_group(0)
            .spawn()?;
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let pid = Pid::from_child(&child);
        let process = Self { child, pid, reaped: false, stdin, stdout, stderr };
        for pipe in process.pipes().into_iter().flatten() {
            ioctl_fionbio(pipe, true)?;
        }
        Ok(process)
    }

    fn pipes(&self) -> [Option<BorrowedFd<'_>>; 3] {
        [
            self.stdin.as_ref().map(AsFd::as_fd),
            self.stdout.as_ref().map(AsFd::as_fd),
            self.stderr.as_ref().map(AsFd::as_fd),
        ]
    }

    /// Makes stdin count as full, to [`wait`](Self::wait), until everything in it has been read.
    pub(super) fn narrow_stdin(&self) -> io::Result<()> {
        let one_page = |stdin| rustix::pipe::fcntl_setpipe_size(stdin, rustix::param::page_size());
        Ok(self.stdin.as_ref().map(one_page).transpose().map(drop)?)
    }

    /// Writes as much as fits. If nobody can read it any more, stdin is closed.
    pub(super) fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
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
    pub(super) fn wait(&self, wanted: Pipes, timeout: Duration) -> io::Result<Pipes> {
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

    /// How the process ended, if it has. It stays unreaped, which keeps its group's id its own.
    pub(super) fn exit(&self) -> Option<Exit> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = process::waitid(WaitId::Pid(self.live_pid()?), options).ok()??;
        status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal))
    }

    /// Whether [`end`](Self::end) has been called.
    pub(super) fn is_ended(&self) -> bool {
        self.reaped
    }

    fn live_pid(&self) -> Option<Pid> {
        (!self.reaped).then_some(self.pid)
    }

    /// How much of what was written the process has yet to read.
    pub(super) fn unread_bytes(&self) -> u64 {
        self.stdin.as_ref().and_then(|stdin| ioctl_fionread(stdin).ok()).unwrap_or(0)
    }

    /// The processor time of all its threads.
    pub(super) fn cpu_time(&self) -> Option<Duration> {
        let pid = self.live_pid()?.as_raw_nonzero().get();
        let mut clock = 0;
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: each call only writes through its pointer, which is to a live local.
        let read = unsafe {
            libc::clock_getcpuclockid(pid, &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0
        };
        read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }

    pub(super) fn peak_memory_kb(&self) -> Option<u64> {
        procfs::peak_memory_kb(self.live_pid()?)
    }

    pub(super) fn is_runnable(&self) -> bool {
        self.live_pid().is_some_and(procfs::is_runnable)
    }

    /// Kills the process and its group, and reaps them.
    pub(super) fn end(&mut self) {
        let Some(pid) = self.live_pid() else { return };
        self.reaped = true;
        self.stdin = None;
        // Either may have nothing left to kill; the second is for a leader that left its group.
        let _ = process::kill_process_group(pid, Signal::KILL);
        let _ = process::kill_process(pid, Signal::KILL);
        let deadline = Instant::now() + REAP_LIMIT;
        if !matches!(self.child.try_wait(), Ok(Some(_))) {
            let _ = self.child.wait_timeout(REAP_LIMIT);
        }
        while let Ok(reaped) = process::waitpgid(pid, WaitOptions::NOHANG) {
            if reaped.is_none() {
                if Instant::now() > deadline {
                    return;
                }
                std::thread::sleep(Duration::from_micros(100));
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
