//! Who starts a process and ends it: a keeper, or failing that the arbiter itself.

use std::os::fd::{AsFd, OwnedFd};
use std::sync::Arc;

use rustix::process::{Pid, Signal, kill_process_group};

use super::keeper::{Keeper, Keepers};
use super::procfs;
use crate::error::{Error, refuse};
use crate::process::confinement::{Confinement, Quota};
use crate::process::exit::Exit;
use crate::process::os::Group;
use crate::process::program::Program;

/// The error when something needs a keeper and the host has none.
pub(crate) const WITHOUT_KEEPER: &str =
    "the sandbox, and limits on memory and cores, need Host::with_keeper";

/// The parent of a process that leads its own group. The process stays unreaped until it is ended,
/// so that its id is not reused.
pub(super) enum Parent {
    Keeper(Keeper),
    /// The group is `None` once it has been ended.
    Arbiter(Option<Group>),
}

impl Parent {
    pub(super) fn start(
        program: &Program,
        confinement: &Confinement,
        streams: [OwnedFd; 3],
        keepers: Option<&Arc<Keepers>>,
    ) -> Result<(Self, Pid), Error> {
        if let Some(keepers) = keepers {
            let streams = streams.each_ref().map(AsFd::as_fd);
            let (keeper, pid) = keepers.start(program, confinement, streams)?;
            return Ok((Self::Keeper(keeper), pid));
        } else if confinement.sandbox.is_some()
            || confinement.quota != Quota::default()
            || !confinement.cores.is_empty()
        {
            refuse!("{WITHOUT_KEEPER}");
        }
        let [stdin, stdout, stderr] = streams;
        let mut command = program.command(&confinement.environment);
        let group = Group::spawn(command.stdin(stdin).stdout(stdout).stderr(stderr));
        let group = group.map_err(|error| program.launch_error(&error, false))?;
        let pid = Pid::from_child(&group.leader);
        Ok((Self::Arbiter(Some(group)), pid))
    }

    pub(super) fn exit(&mut self) -> Option<Exit> {
        match self {
            Self::Keeper(keeper) => keeper.exit(),
            Self::Arbiter(group) => group.as_mut()?.exit(),
        }
    }

    pub(super) fn keeper(&self) -> Option<Pid> {
        if let Self::Keeper(keeper) = self { keeper.pid() } else { None }
    }

    /// The process `pid` and all its descendants.
    pub(super) fn tree(&self, pid: Pid) -> Vec<Pid> {
        let kept = self.keeper().map(procfs::descendants).filter(|tree| !tree.is_empty());
        kept.unwrap_or_else(|| [vec![pid], procfs::descendants(pid)].concat())
    }

    /// Kills the process `pid`, and all its descendants that can be found.
    pub(super) fn end(&mut self, pid: Pid) {
        match self {
            Self::Keeper(keeper) => {
                // There may be nothing left to kill.
                let _ = kill_process_group(pid, Signal::KILL);
                keeper.clear();
            }
            Self::Arbiter(group) => *group = None,
        }
    }
}
