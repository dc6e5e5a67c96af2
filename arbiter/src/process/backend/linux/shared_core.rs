//! Moving a game's thread and its engines onto one core for a while, and giving back their others.

use std::cell::{Cell, RefCell};
use std::os::unix::net::UnixDatagram;

use rustix::process::Pid;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use super::cores::{allowed_cores, claim_core, core_set};
use super::{claim, procfs};

thread_local! {
    /// The core that this thread has chosen, once it has found one free, and its claim.
    static CHOSEN: RefCell<Option<(usize, UnixDatagram)>> = const { RefCell::new(None) };
    /// The cores that this thread had before it moved, while it is on one.
    static FORMER: Cell<Option<CpuSet>> = const { Cell::new(None) };
}

/// A process that has been moved to the core of its game's thread.
pub(super) struct SharedCore {
    core: usize,
    former: CpuSet,
}

impl SharedCore {
    /// Moves the process `pid`, which has only one thread, to the first of its `own` cores. With
    /// none, it goes to one that no other game on this machine is using.
    pub(super) fn join(pid: Pid, own: &[usize]) -> Option<Self> {
        let core = own.first().copied().or_else(chosen_core)?;
        let former = sched_getaffinity(Some(pid)).ok().filter(|cores| cores.is_set(core))?;
        sched_setaffinity(Some(pid), &core_set(&[core])).ok()?;
        Some(Self { core, former })
    }

    /// Moves this thread to the process's core, unless it is there.
    pub(super) fn bring_this_thread(&self) {
        if FORMER.get().is_none() {
            let former = sched_getaffinity(None).ok();
            FORMER.set(former.filter(|_| sched_setaffinity(None, &core_set(&[self.core])).is_ok()));
        }
    }

    /// Gives the process its cores back, and so to each thread and child that it has since started.
    /// Those are all among `processes`.
    pub(super) fn give_back(&self, processes: &[Pid]) {
        let shared = core_set(&[self.core]);
        for thread in processes.iter().flat_map(|&pid| procfs::threads(pid)) {
            if sched_getaffinity(Some(thread)).is_ok_and(|cores| cores == shared) {
                // It may have ended meanwhile.
                let _ = sched_setaffinity(Some(thread), &self.former);
            }
        }
    }
}

/// Gives this thread its cores back, if it has moved. Whatever it starts would inherit the one.
pub(super) fn release_this_thread() {
    if let Some(former) = FORMER.take() {
        // This fails only if none of them is online any more.
        let _ = sched_setaffinity(None, &former);
    }
}

/// This thread's own core, which no game was pinned to. Its claim keeps nobody from pinning one there.
fn chosen_core() -> Option<usize> {
    let try_core = |core| {
        let claim = claim(&format!("shared core/{core}"))?;
        claim_core(core).map(|_| (core, claim))
    };
    CHOSEN.with_borrow_mut(|chosen| {
        *chosen = chosen.take().or_else(|| allowed_cores().into_iter().find_map(try_core));
        chosen.as_ref().map(|(core, _)| *core)
    })
}
