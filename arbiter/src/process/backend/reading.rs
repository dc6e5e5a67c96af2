//! What the scheduler has done with an engine's processes, at one moment and between two.

use std::collections::HashMap;
use std::time::Duration;

/// The scheduler's counters at one moment. With the default, a move is charged its wall time.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub(super) processes: Vec<(u32, Vec<Thread>)>,
    pub(crate) cpu: Duration,
    /// The cores that the engine was given to compute on at once.
    pub(super) cores: u32,
    /// The arbiter's own thread.
    pub(super) arbiter: SchedStat,
    /// A generous guess at how many times as long a thread waits as it runs: 0 on an idle machine.
    pub(super) contention: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Thread {
    pub(super) id: u32,
    pub(super) runnable: bool,
    pub(super) sleeps: u64,
    pub(super) stat: SchedStat,
}

/// The scheduler's counters for one thread, as in `/proc/PID/schedstat`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SchedStat {
    pub(super) ran: Duration,
    /// The thread's time in the queue for a core. A wait is added only when it ends.
    pub(super) waited: Duration,
    pub(super) timeslices: u64,
}

/// The difference between two readings.
pub(crate) struct Spent {
    pub(crate) cpu: Duration,
    /// Threads wait side by side, so a process counts its longest; processes are taken to wait
    /// in turn, as a bridge and its engine do.
    pub(crate) waited: Duration,
    pub(crate) arbiter_waited: Duration,
    pub(crate) arbiter_ran: Duration,
    /// How many threads ran: at least one.
    pub(crate) threads: u32,
    /// Whether both readings found the same processes.
    pub(crate) same_processes: bool,
    cores: u32,
}

impl Spent {
    /// The time that the engine's computing would take with its cores to itself.
    pub(crate) fn cpu_per_core(&self) -> Duration {
        self.cpu / self.cores.clamp(1, self.threads)
    }
}

impl Reading {
    fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.processes.iter().flat_map(|(_, threads)| threads)
    }

    fn by_thread(&self) -> HashMap<u32, SchedStat> {
        self.threads().map(|thread| (thread.id, thread.stat)).collect()
    }

    /// Whether any thread is running or waiting for a core.
    pub(crate) fn is_runnable(&self) -> bool {
        self.threads().any(|thread| thread.runnable)
    }

    /// Whether a thread is runnable that has not gone to sleep since `earlier`.
    pub(crate) fn has_stayed_awake_since(&self, earlier: &Self) -> bool {
        let mut runnable = self.threads().filter(|thread| thread.runnable);
        runnable
            .any(|now| earlier.threads().any(|was| (was.id, was.sleeps) == (now.id, now.sleeps)))
    }

    /// Whether each thread that is runnable has had a core since `earlier`.
    pub(crate) fn has_run_since(&self, earlier: &Self) -> bool {
        let earlier = earlier.by_thread();
        let before = |thread: &Thread| earlier.get(&thread.id).copied().unwrap_or_default();
        self.threads().all(|thread| !thread.runnable || thread.stat != before(thread))
    }

    pub(crate) fn since(&self, earlier: &Self) -> Spent {
        let threads = earlier.by_thread();
        let before = |thread: &Thread| threads.get(&thread.id).copied().unwrap_or_default();
        let waited = |thread: &Thread| thread.stat.waited.saturating_sub(before(thread).waited);
        let longest = |(_, threads): &(u32, Vec<Thread>)| threads.iter().map(waited).max();
        let ran = self.threads().filter(|thread| thread.stat != before(thread)).count();
        let cpu = self.cpu.saturating_sub(earlier.cpu);
        // A thread that has exited leaves its processor time behind, but not its waits.
        let of_live =
            self.threads().map(|thread| thread.stat.ran.saturating_sub(before(thread).ran));
        let of_exited = cpu.saturating_sub(of_live.sum::<Duration>() + cpu / 4);
        let counted: Duration = self.processes.iter().filter_map(longest).sum();
        Spent {
            cpu,
            waited: counted + of_exited.saturating_mul(2 * self.contention),
            arbiter_waited: self.arbiter.waited.saturating_sub(earlier.arbiter.waited),
            arbiter_ran: self.arbiter.ran.saturating_sub(earlier.arbiter.ran),
            threads: ran.max(1) as u32,
            same_processes: self
                .processes
                .iter()
                .map(|p| p.0)
                .eq(earlier.processes.iter().map(|p| p.0)),
            cores: self.cores,
        }
    }

    /// One process on one core, with each thread's time running, time waiting and state.
    #[cfg(test)]
    pub(crate) fn fake(threads: &[(Duration, Duration, bool)]) -> Self {
        let thread = |(id, &(ran, waited, runnable))| Thread {
            id,
            runnable,
            sleeps: (!runnable && Duration::ZERO < ran).into(),
            stat: SchedStat { ran, waited, timeslices: 0 },
        };
        Self {
            processes: vec![(1, (1..).zip(threads).map(thread).collect())],
            cpu: threads.iter().map(|thread| thread.0).sum(),
            cores: 1,
            arbiter: SchedStat::default(),
            contention: 0,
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
        let waited = |contention| Reading { cpu, contention, ..asleep() }.since(&asleep()).waited;
        assert_eq!([waited(0), waited(6)], [Duration::ZERO, cpu * 9]);
    }
}
