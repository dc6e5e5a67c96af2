//! The sandbox: Landlock for files and seccomp for the rest, with no root and no helper program.
//!
//! The arbiter draws up a [`Profile`], and a keeper imposes it between `fork` and `exec`
//! ([`files`], [`syscalls`]). It is meant for buggy programs and ordinary cheating, not for
//! exploits of the kernel. A failure to set it up is the host's, never the engine's.

mod files;
mod syscalls;

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use crate::process::confinement::Profile;

/// The steps of entering the sandbox, in order.
const STEPS: [&str; 4] = [
    "set resource limits",
    "drop privileges",
    "restrict files with Landlock",
    "filter system calls with seccomp",
];
/// Only an error's number gets from a forked child to its parent, so the step is added to it.
const STEP_BASE: i32 = 10_000;

impl Profile {
    /// Has `command` start inside the sandbox.
    ///
    /// # Safety
    /// This process must have only one thread when the command is spawned, since the child
    /// allocates before it runs its program.
    pub(crate) unsafe fn impose(self, command: &mut Command, scratch: &Path) -> Result<(), String> {
        let mut files = Some(files::Rules::new(&self, scratch)?);
        let signals_are_scoped = files.as_ref().is_some_and(|files| files.scope_signals);
        command.env_clear().env("HOME", scratch).env("TMPDIR", scratch);
        let enter = move || {
            let step = |index: i32, done: io::Result<()>| {
                let errno = |error: io::Error| error.raw_os_error().unwrap_or(libc::EINVAL);
                done.map_err(|e| io::Error::from_raw_os_error(STEP_BASE * (index + 1) + errno(e)))
            };
            step(0, self.limit_resources())?;
            step(1, drop_privileges())?;
            step(2, files.take().map_or(Ok(()), files::Rules::enforce))?;
            step(3, syscalls::filter(&self, signals_are_scoped))
        };
        // SAFETY: the caller promises that no other thread can hold a lock at the fork.
        unsafe { command.pre_exec(enter) };
        Ok(())
    }

    fn limit_resources(&self) -> io::Result<()> {
        // Each pipe can hide 64 KiB from the count of memory.
        let descriptors = if self.builds { 4096 } else { 256 };
        let limits = [
            (Resource::Core, 0),
            (Resource::Fsize, self.max_file_mb << 20),
            (Resource::Nofile, descriptors),
        ];
        for (resource, limit) in limits {
            let limit = Some(getrlimit(resource).maximum.map_or(limit, |most| most.min(limit)));
            setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
        }
        Ok(())
    }
}

/// Leaves root only its user id. With no new privileges, `exec` cannot bring capabilities back.
fn drop_privileges() -> io::Result<()> {
    set_no_new_privs(true)?;
    let none = CapabilitySet::empty();
    Ok(set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?)
}

/// What went wrong, if `error` from a spawn is the sandbox's and not the program's.
pub(crate) fn explain_refusal(error: &io::Error) -> Option<String> {
    let code = error.raw_os_error()?;
    let step = STEPS.get(usize::try_from(code / STEP_BASE - 1).ok()?)?;
    Some(format!("cannot {step}: {}", io::Error::from_raw_os_error(code % STEP_BASE)))
}
