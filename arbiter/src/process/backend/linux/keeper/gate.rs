//! Holding a child inside its finished sandbox, just before it runs its program.
//!
//! That lets a sandbox be built ahead of its game, on a spare core, while the engine gets no time
//! that it would not have had. The gate is a socket. The child says that it has come, and waits for
//! a byte; if the arbiter closes the gate or dies, it gives up.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::Pid;
use rustix::thread::sched_setaffinity;

use crate::process::backend::linux::cores::core_set;
use crate::process::backend::linux::procfs;

/// The arbiter's end.
pub(super) struct Gate(UnixStream);

impl Gate {
    /// A gate, and the end that the child is to [`wait_at`].
    pub(super) fn new() -> io::Result<(Self, OwnedFd)> {
        UnixStream::pair().map(|(ours, theirs)| (Self(ours), theirs.into()))
    }

    /// Waits for the child of `keeper`, moves it to its `cores` if it has any, and lets it go on.
    pub(super) fn open(mut self, keeper: Pid, cores: &[usize], wait: Duration) -> io::Result<()> {
        self.0.set_read_timeout(Some(wait))?;
        self.0.read_exact(&mut [0])?;
        let processes = procfs::descendants(keeper);
        if processes.is_empty() {
            return Err(io::Error::other(
                "its keeper has died, so nothing would hold it to its limits",
            ));
        }
        // In the sandbox, it can no longer move itself.
        for process in processes.into_iter().filter(|_| !cores.is_empty()) {
            match sched_setaffinity(Some(process), &core_set(cores)) {
                Ok(()) | Err(Errno::SRCH) => {}
                Err(error) => return Err(error.into()),
            }
        }
        self.0.write_all(&[0])
    }
}

/// The child's side.
pub(super) fn wait_at(mut gate: &UnixStream) -> io::Result<()> {
    gate.write_all(&[0])?;
    gate.read_exact(&mut [0])
}
