//! Who starts a process and ends it: a keeper, or failing that the arbiter itself.

use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use crate::error::Error;
use crate::exit::Exit;
use crate::host::Host;
use crate::keeper::{Confinement, Excess, Keeper, Quota};
use crate::procfs;
use crate::program::Program;

/// How long a killed process may take to go. One stuck in the kernel is then left behind.
const REAP_LIMIT: Duration = Duration::from_secs(5);

/// The parent of a process that leads its own group. It leaves that unreaped until its end, so
/// that the id stays the process's own.
pub(super) enum Parent {
    Keeper(Keeper),
    Arbiter(std::process::Child),
}

impl Parent {
    pub(super) fn start(
        program: &Program,
        terms: &Confinement,
        streams: [OwnedFd; 3],
        host: &Host,
    ) -> Result<(Self, Pid), Error> {
        let is_confined =
            terms.sandbox.is_some() || terms.quota != Quota::default() || !terms.cores.is_empty();
        if is_confined || host.keepers.is_some() {
            let streams = streams.each_ref().map(AsFd::as_fd);
            let (keeper, pid) = host.require_keepers()?.start(program, terms, streams)?;
            return Ok((Self::Keeper(keeper), pid));
        }
        let [stdin, stdout, stderr] = streams;
        let mut command = Command::new(&program.path);
        command
            .args(&program.args)
            .current_dir(&program.dir)
            .envs(terms.environment.iter().cloned());
        command.stdin(stdin).stdout(stdout).stderr(stderr).process_group(0);
        let child = command.spawn().map_err(|error| program.launch_error(&error, false))?;
        let pid = Pid::from_child(&child);
        Ok((Self::Arbiter(child), pid))
    }

    /// How the process ended, if it has.
    pub(super) fn exit(&mut self) -> Option<Exit> {
        match self {
            Self::Keeper(keeper) => keeper.exit(),
            Self::Arbiter(child) => Exit::peek(Pid::from_child(child)),
        }
    }

    /// What it was killed for, as of the last look at its [`exit`](Self::exit).
    pub(super) fn excess(&self) -> Option<Excess> {
        if let Self::Keeper(keeper) = self { keeper.excess } else { None }
    }

    /// The process with the id `pid`, and all that have come of it.
    pub(super) fn family(&self, pid: Pid) -> Vec<Pid> {
        let keeper = if let Self::Keeper(keeper) = self { keeper.pid() } else { None };
        let kept = keeper.map(procfs::descendants).filter(|family| !family.is_empty());
        kept.unwrap_or_else(|| [vec![pid], procfs::descendants(pid)].concat())
    }

    /// Kills the process with the id `pid` and all that can be found of its family.
    pub(super) fn end(&mut self, pid: Pid) {
        // There may be nothing left to kill.
        let _ = kill_process_group(pid, Signal::KILL);
        match self {
            Self::Keeper(keeper) => keeper.clear(),
            Self::Arbiter(child) => {
                drop(child.kill().and_then(|()| child.wait_timeout(REAP_LIMIT)))
            }
        }
    }
}
