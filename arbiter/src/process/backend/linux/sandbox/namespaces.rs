//! The second choice of walls: user, mount and process namespaces, in which nothing else exists.
//!
//! The keeper's child makes the namespaces, starts two processes in them and exits. The first is
//! the namespace's init, which only reaps. The second runs the program, which as init would be deaf
//! to its own `abort`. Both are made the keeper's children, so it waits for and kills them as usual.

use std::mem::MaybeUninit;
use std::{fs, io, ptr};

use rustix::process::{self, DumpableBehavior, Signal, WaitOptions};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::layout::Layout;
use super::syscalls::Covered;
use super::{Note, cannot, checked, mounts};
use crate::process::backend::linux::channel::Channel;
use crate::process::backend::linux::procfs;
use crate::process::confinement::Profile;

/// Returns only in the process that is to run the program.
pub(super) fn enter(
    layout: &Layout,
    profile: &Profile,
    keeper: &Channel,
) -> Result<Covered, String> {
    let (user, group) = (process::geteuid().as_raw(), process::getegid().as_raw());
    let made = unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWPID)
        .and_then(|()| fs::write("/proc/self/setgroups", "deny"))
        .and_then(|()| fs::write("/proc/self/uid_map", format!("{user} {user} 1")))
        .and_then(|()| fs::write("/proc/self/gid_map", format!("{group} {group} 1")));
    made.map_err(cannot("make user and mount namespaces"))?;
    // This one is slow to make and is often forbidden, so the broker can stand in for it.
    let sockets = profile.has_local_sockets() && unshare(UnshareFlags::NEWNET).is_ok();
    let start = || fork_sibling().map_err(cannot("start a process in a namespace"));
    let Some(init) = start()? else { reap_forever() };
    if let Some(program) = start()? {
        let sent = keeper.send(&Note::Replaced { init, program }, &[]);
        // SAFETY: it ends this process without running any of the keeper's destructors.
        unsafe { libc::_exit(sent.is_err().into()) }
    }
    process::setpgid(None, None).map_err(cannot("make a process group"))?;
    mounts::enter(layout, profile)?;
    Ok(Covered { sockets, ..Covered::ALL })
}

fn unshare(flags: UnshareFlags) -> io::Result<()> {
    // SAFETY: only unsharing the table of descriptors could surprise another thread.
    Ok(unsafe { unshare_unsafe(flags) }?)
}

/// Forks a child of this process's parent, and returns its id or, in that child, nothing.
fn fork_sibling() -> io::Result<Option<i32>> {
    let flags = libc::c_long::from(libc::CLONE_PARENT | libc::SIGCHLD);
    // SAFETY: with no stack given this is a fork, of a process that has one thread.
    let id = checked(unsafe { libc::syscall(libc::SYS_clone, flags, 0, 0, 0, 0) })?;
    Ok((id > 0).then_some(id as i32))
}

/// Serves as init. It keeps its capabilities, which is what stops the program from looking into it.
fn reap_forever() -> ! {
    let _ = process::set_dumpable_behavior(DumpableBehavior::NotDumpable);
    let _ = process::set_parent_process_death_signal(Some(Signal::KILL));
    let (mut all, mut child) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: this function never returns, so no owner of a descriptor will use it again. Each set
    // of signals is filled before it is read.
    unsafe {
        libc::sigfillset(all.as_mut_ptr());
        libc::sigprocmask(libc::SIG_BLOCK, all.as_ptr(), ptr::null_mut());
        libc::sigemptyset(child.as_mut_ptr());
        libc::sigaddset(child.as_mut_ptr(), libc::SIGCHLD);
        procfs::close_descriptors_from(0);
        loop {
            while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
            libc::sigwaitinfo(child.as_ptr(), ptr::null_mut());
        }
    }
}
