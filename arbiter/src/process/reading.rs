//! What the scheduler has done with an engine's processes, at one moment and between two.

use std::collections::HashMap;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

use crate::procfs::{self, Scheduling};

/// The machine's cores, as against those of a thread that has been pinned.
static CORES: LazyLock<u32> = LazyLock::new(|| {
    let allowed = rustix::thread::sched_getaffinity(Some(rustix::process::getpid()));
    allowed.map_or(1, |cores| cores.count().max(1))
});

#[derive(Debug, Default)]
pub(super) struct Reading {
    processes: Vec<(Pid, Vec<Thread>)>,
    pub(super) cpu: Duration,
    /// The cores that the engine was given to compute on at once.
    cores: u32,
    /// The arbiter's own thread.
    arbiter: Scheduling,
    /// A generous guess at how many times as long a thread waits as it runs: 0 on an idle machine.
    crowding: u32,
}

#[derive(Clone, Copy, Debug)]
struct Thread {
    id: Pid,
    runnable: bool,
    sleeps: u64,
    scheduling: Scheduling,
}

/// The difference between two readings.
pub(super) struct Spent {
    pub(super) cpu: Duration,
    /// Threads wait side by side, so a process counts its longest; processes are taken to wait
    /// in turn, as a bridge and its engine do.
    pub(super) waited: Duration,
    pub(super) arbiter_waited: Duration,
    pub(super) arbiter_ran: Duration,
    /// How many threads ran: at least one.
    pub(super) threads: u32,
    /// Whether the processes are the same ones.
    pub(super) steady: bool,
    cores: u32,
}

impl Spent {
    /// The time that its computing would take with its cores to itself.
    pub(super) fn cpu_per_core(&self) -> Duration {
        self.cpu / self.cores.clamp(1, self.threads)
    }
}

impl Reading {
    pub(super) fn take(processes: &[Pid], cores: u32) -> Self {
        // The state comes first: the wait of a thread that is asleep by then has been counted.
        let thread = |pid, id| {
            let (runnable, sleeps) = procfs::wakefulness(pid, id);
            Thread { id, runnable, sleeps, scheduling: Scheduling::of(pid, id) }
        };
        let threads = |&pid: &Pid| (pid, procfs::threads(pid).map(|id| thread(pid, id)).collect());
        Self {
            processes: processes.iter().map(threads).collect(),
            cpu: processes.iter().filter_map(|&pid| procfs::cpu_time(pid)).sum(),
            cores,
            arbiter: Scheduling::of_this_thread(),
            crowding: 2 * procfs::others_runnable() / *CORES,
        }
    }

    fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.processes.iter().flat_map(|(_, threads)| threads)
    }

    pub(super) fn thread_count(&self) -> usize {
        self.threads().count()
    }

    fn by_thread(&self) -> HashMap<Pid, Scheduling> {
        self.threads().map(|thread| (thread.id, thread.scheduling)).collect()
    }

    /// Whether any thread is running or waiting for a core.
    pub(super) fn is_runnable(&self) -> bool {
        self.threads().any(|thread| thread.runnable)
    }

    /// Whether a thread is runnable that has not gone to sleep since `earlier`.
    pub(super) fn has_stayed_awake_since(&self, earlier: &Self) -> bool {
        let mut runnable = self.threads().filter(|thread| thread.runnable);
        runnable
            .any(|now| earlier.threads().any(|was| (was.id, was.sleeps) == (now.id, now.sleeps)))
    }

    /// Whether each thread that is runnable has had a core since `earlier`.
    pub(super) fn has_moved_on_from(&self, earlier: &Self) -> bool {
        let earlier = earlier.by_thread();
        let before = |thread: &Thread| earlier.get(&thread.id).copied().unwrap_or_default();
        self.threads().all(|thread| !thread.runnable || thread.scheduling != before(thread))
    }

    pub(super) fn since(&self, earlier: &Self) -> Spent {
        let threads = earlier.by_thread();
        let before = |thread: &Thread| threads.get(&thread.id).copied().unwrap_or_default();
        let waited =
            |thread: &Thread| thread.scheduling.waited.saturating_sub(before(thread).waited);
        let longest = |(_, threads): &(Pid, Vec<Thread>)| threads.iter().map(waited).max();
        let ran = self.threads().filter(|thread| thread.scheduling != before(thread)).count();
        let cpu = self.cpu.saturating_sub(earlier.cpu);
        // A thread that has exited leaves its processor time behind, but not its waits.
        let of_living =
            self.threads().map(|thread| thread.scheduling.ran.saturating_sub(before(thread).ran));
        let of_departed = cpu.saturating_sub(of_living.sum::<Duration>() + cpu / 4);
        let counted: Duration = self.processes.iter().filter_map(longest).sum();
        Spent {
            cpu,
            waited: counted + of_departed.saturating_mul(2 * self.crowding),
            arbiter_waited: self.arbiter.waited.saturating_sub(earlier.arbiter.waited),
            arbiter_ran: self.arbiter.ran.saturating_sub(earlier.arbiter.ran),
            threads: ran.max(1) as u32,
            steady: self.processes.iter().map(|p| p.0).eq(earlier.processes.iter().map(|p| p.0)),
            cores: self.cores,
        }
    }

    /// One process on one core, with each thread's time running, time waiting and state.
    #[cfg(test)]
    pub(super) fn fake(threads: &[(Duration, Duration, bool)]) -> Self {
        let thread = |(id, &(ran, waited, runnable))| Thread {
            id: Pid::from_raw(id).unwrap(),
            runnable,
            sleeps: (!runnable && Duration::ZERO < ran).into(),
            scheduling: Scheduling { ran, waited, turns: 0 },
        };
        Self {
            processes: vec![(Pid::INIT, (1..).zip(threads).map(thread).collect())],
            cpu: threads.iter().map(|thread| thread.0).sum(),
            cores: 1,
            arbiter: Scheduling::default(),
            crowding: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thread_that_has_exited_is_credited_with_waiting_only_on_a_crowded_machine() {
        let asleep = || Reading::fake(&[(Duration::ZERO, Duration::ZERO, false)]);
        let cpu = Duration::from_millis(20);
        let waited = |crowding| Reading { cpu, crowding, ..asleep() }.since(&asleep()).waited;
        assert_eq!([waited(0), waited(6)], [Duration::ZERO, cpu * 9]);
    }
}
