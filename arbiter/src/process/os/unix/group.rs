//! A child that leads a process group, so that all that it starts can be ended with it.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::Mutex;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process_group, waitid};
use wait_timeout::ChildExt;

use crate::process::exit::Exit;
use crate::process::os::REAP_LIMIT;

/// A process group. Dropping it ends all its processes. Until then its leader stays unreaped, so
/// that the group's id is not reused.
pub(crate) struct Group {
    pub(crate) leader: Child,
}

impl Group {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        // Only Linux makes a pipe and closes it to other children in one step.
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let _turn = (!cfg!(target_os = "linux")).then(|| ONE_AT_A_TIME.lock());
        Ok(Self { leader: command.process_group(0).spawn()? })
    }

    /// How the leader ended, if it has.
    pub(crate) fn exit(&mut self) -> Option<Exit> {
        exit_of(Pid::from_child(&self.leader))
    }

    /// The leader's processor time.
    #[cfg(any(not(target_os = "linux"), feature = "portable"))]
    pub(crate) fn cpu_time(&self) -> Option<std::time::Duration> {
        use std::time::Duration;

        use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

        let (mut system, pid) = (System::new(), sysinfo::Pid::from_u32(self.leader.id()));
        let cpu = ProcessRefreshKind::nothing().without_tasks().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, cpu);
        Some(Duration::from_millis(system.process(pid)?.accumulated_cpu_time()))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // There may be nothing left to kill, or the leader may have gone to another group.
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        let _ = self.leader.kill().and_then(|()| self.leader.wait_timeout(REAP_LIMIT));
    }
}

/// How a child of this process ended, if it has. It stays unreaped.
pub(crate) fn exit_of(child: Pid) -> Option<Exit> {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let status = waitid(WaitId::Pid(child), options).ok()??;
    status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal))
}

/// Stops ignoring SIGCHLD, so that this process can learn how its children ended.
pub(crate) fn reset_sigchld() {
    // SAFETY: both calls get valid pointers or null, and only an ignored SIGCHLD is changed, to
    // the default. Left ignored, the kernel would reap children and their status would be lost.
    unsafe {
        let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
        libc::sigaction(libc::SIGCHLD, std::ptr::null(), action.as_mut_ptr());
        if action.assume_init().sa_sigaction == libc::SIG_IGN {
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        }
    }
}
