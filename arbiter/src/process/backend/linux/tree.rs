//! An engine's process tree as it was last seen, and reading the scheduler's counters for it.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::procfs;
use crate::process::backend::reading::{ProcessReading, Reading, SchedStat, Thread};

/// The longest wait for frozen processes to stop.
const FREEZE_TIMEOUT: Duration = Duration::from_millis(500);

/// The machine's cores, as against those of a thread that has been pinned.
static CORES: LazyLock<u32> = LazyLock::new(|| {
    let allowed = rustix::thread::sched_getaffinity(Some(rustix::process::getpid()));
    allowed.map_or(1, |cores| cores.count().max(1))
});

#[derive(Default)]
pub(super) struct ProcessTree {
    pub(super) members: Vec<Pid>,
    /// How many threads the members had at the last reading.
    threads: usize,
}

impl ProcessTree {
    /// Takes a reading of `members`, which were given `cores` to use at once, and of the orphans
    /// that their `keeper` has reaped.
    pub(super) fn read(members: Vec<Pid>, keeper: Option<Pid>, cores: u32) -> (Self, Reading) {
        // The state comes first: the wait of a thread that is asleep by then has been counted.
        let thread = |pid, id| {
            let runnable = procfs::is_awake(pid, id);
            Thread { id: raw_id(id), runnable, stat: SchedStat::of(pid, id) }
        };
        let process = |&pid: &Pid| ProcessReading {
            id: raw_id(pid),
            threads: procfs::threads(pid).map(|id| thread(pid, id)).collect(),
            cpu: procfs::cpu_time(pid).unwrap_or_default(),
            reaped: procfs::reaped(pid),
        };
        let orphans = |pid| ProcessReading {
            id: raw_id(pid),
            reaped: procfs::reaped(pid),
            ..ProcessReading::default()
        };
        // The keeper comes first, so that an orphan which ends meanwhile is not counted twice.
        let processes =
            keeper.map(orphans).into_iter().chain(members.iter().map(process)).collect();
        let mut reading =
            Reading { processes, cores, arbiter: SchedStat::of_this_thread(), contention: 0 };
        let others = procfs::others_runnable().saturating_sub(reading.runnable());
        reading.contention = (2 * others).div_ceil(*CORES);
        let threads = reading.processes.iter().map(|process| process.threads.len()).sum();
        (Self { members, threads }, reading)
    }

    /// Waits for a freeze to take hold. One thread must get a core to act on the signal, and until
    /// then any others would go on computing, on the opponent's time.
    pub(super) fn await_frozen(&self) {
        if self.threads > 1 {
            let deadline = Instant::now() + FREEZE_TIMEOUT;
            while is_any_runnable(&self.members) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_micros(100));
            }
        }
    }
}

/// Whether any thread of `processes` is running or waiting for a core.
pub(super) fn is_any_runnable(processes: &[Pid]) -> bool {
    processes.iter().any(|&pid| procfs::threads(pid).any(|id| procfs::is_runnable(pid, id)))
}

pub(super) fn raw_id(pid: Pid) -> u32 {
    pid.as_raw_pid().cast_unsigned()
}
