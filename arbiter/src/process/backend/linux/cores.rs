//! Giving each game cores that no other game, of this arbiter or another, has taken.

use std::os::unix::net::UnixDatagram;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use rustix::time::{ClockId, clock_gettime};

use crate::error::Error;

/// The cores that this thread may use, highest first, since the system does more of its own work on
/// core 0.
pub(crate) fn allowed_cores() -> Vec<usize> {
    let allowed = sched_getaffinity(None).unwrap_or_default();
    (0..CpuSet::MAX_CPU).rev().filter(|&core| allowed.is_set(core)).collect()
}

pub(super) fn core_set(cores: &[usize]) -> CpuSet {
    let mut set = CpuSet::new();
    cores.iter().for_each(|&core| set.set(core));
    set
}

pub(super) fn claim_core(core: usize) -> Option<UnixDatagram> {
    super::claim(&format!("core/{core}"))
}

/// One job's cores.
#[derive(Default)]
pub(crate) struct Cores {
    pub(crate) numbers: Vec<usize>,
    _claims: Vec<UnixDatagram>,
}

impl Cores {
    /// Claims up to `sets` sets of `size` cores, which are ours until they are dropped.
    pub(crate) fn claim(sets: usize, size: usize) -> Vec<Self> {
        let claim = |core| Some((core, claim_core(core)?));
        let mut free = allowed_cores().into_iter().filter_map(claim);
        let next_set = || {
            let (numbers, _claims): (Vec<_>, _) = free.by_ref().take(size).unzip();
            (numbers.len() == size).then_some(Self { numbers, _claims })
        };
        std::iter::from_fn(next_set).take(sets).collect()
    }

    /// `sets` sets of `size` cores: free ones if there are enough, and otherwise even shares of all.
    pub(crate) fn spread(sets: usize, size: usize) -> Vec<Self> {
        let claimed = Self::claim(sets, size);
        if claimed.len() == sets {
            return claimed;
        }
        let all = allowed_cores();
        let mut in_turn = all.iter().copied().cycle();
        let share = |_| Self {
            numbers: in_turn.by_ref().take(size.min(all.len())).collect(),
            ..Self::default()
        };
        (0..sets).map(share).collect()
    }

    /// Keeps the calling thread, and every process that it starts, on these cores.
    pub(crate) fn pin_this_thread(&self) -> Result<(), Error> {
        sched_setaffinity(None, &core_set(&self.numbers))
            .map_err(|e| Error::host("pin a game to its cores", &e.into()))
    }
}

/// Starts a thread that computes for `goal` on `cores`, or on any if there are none, to show
/// whether the machine has that much to give. It sets the flag once it has, and stops early if the
/// flag is dropped.
pub(super) fn start_control(cores: &[usize], goal: Duration) -> Arc<AtomicBool> {
    let done = Arc::new(AtomicBool::new(false));
    let (flag, cores) =
        (Arc::downgrade(&done), Cores { numbers: cores.into(), ..Cores::default() });
    let compute = move || {
        // With no cores this fails, and the thread keeps those of the game's own.
        let _ = cores.pin_this_thread();
        while let Some(done) = flag.upgrade() {
            if Duration::try_from(clock_gettime(ClockId::ThreadCPUTime))
                .is_ok_and(|ran| ran >= goal)
            {
                return done.store(true, Ordering::Relaxed);
            }
        }
    };
    // A machine that cannot start a thread has failed the test.
    let _ = std::thread::Builder::new().name("control".into()).spawn(compute);
    done
}
