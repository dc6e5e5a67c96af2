//! What the scheduler has done with an engine's processes, at one moment and between two.

use std::collections::HashMap;
use std::time::Duration;

/// The most by which the kernel rounds down a process's count of its dead children's time.
const REAPED_ROUNDING: Duration = Duration::from_millis(20);

/// The scheduler's counters at one moment. With the default, a move is charged its wall time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub(crate) processes: Vec<ProcessReading>,
    /// The cores that the engine was given to compute on at once.
    pub(crate) cores: u32,
    /// The arbiter's own thread.
    pub(crate) arbiter: SchedStat,
    /// A generous guess at how many times as long other programs make a thread wait as it runs: 0
    /// on an idle machine.
    pub(crate) contention: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ProcessReading {
    pub(crate) id: u32,
    /// The processor time of all its threads, living or not.
    pub(crate) cpu: Duration,
    pub(crate) reaped: Reaped,
    pub(crate) threads: Vec<Thread>,
}

/// What a process has inherited from its children that have ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reaped {
    pub(crate) cpu: Duration,
    /// Unlike the time, this count rises with every child.
    pub(crate) page_faults: u64,
    /// Whether the process ignores SIGCHLD, so that its children leave no counts behind.
    pub(crate) is_discarded: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Thread {
    pub(crate) id: u32,
    /// Whether it is running, or waiting for a core or a disk.
    pub(crate) runnable: bool,
    pub(crate) stat: SchedStat,
}

/// The scheduler's counters for one thread, as in `/proc/PID/schedstat`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SchedStat {
    pub(crate) ran: Duration,
    /// The thread's time in the queue for a core. A wait is added only when it ends.
    pub(crate) waited: Duration,
    pub(crate) timeslices: u64,
}

/// The difference between two readings.
pub(crate) struct Spent {
    pub(crate) cpu: Duration,
    /// The most that one thread ran.
    pub(crate) longest_run: Duration,
    /// The sum of the threads' waits, since threads that take turns also wait in turn.
    pub(crate) waited: Duration,
    /// How many threads ran.
    pub(crate) threads: u32,
    /// Whether every runnable thread has had a core, so that any wait it is in began since.
    pub(crate) all_have_run: bool,
    /// Whether a thread or a process has ended, and taken the count of its waits with it.
    pub(crate) lost_waits: bool,
    /// Whether a process has ended, which may have taken its processor time with it too.
    pub(crate) lost_process: bool,
}

impl Reading {
    fn threads(&self) -> impl Iterator<Item = &Thread> {
        self.processes.iter().flat_map(|process| &process.threads)
    }

    /// How many threads are not asleep.
    pub(crate) fn runnable(&self) -> u32 {
        self.threads().filter(|thread| thread.runnable).count() as u32
    }

    /// The least processor time that has been used since `earlier`, dead children's included.
    pub(crate) fn cpu_with_children_since(&self, earlier: &Self) -> Duration {
        let [now, before] = [self, earlier].map(|reading| {
            reading.processes.iter().map(|p| p.cpu + p.reaped.cpu).sum::<Duration>()
        });
        let rounded = earlier.processes.iter().filter(|p| p.reaped != Reaped::default()).count();
        now.saturating_sub(before + REAPED_ROUNDING * rounded as u32)
    }

    pub(crate) fn since(&self, earlier: &Self) -> Spent {
        let mut gone: HashMap<_, _> = earlier.threads().map(|t| (t.id, t.stat)).collect();
        let [mut cpu, mut ran, mut longest_run, mut waited] = [Duration::ZERO; 4];
        let (mut threads, mut all_have_run, mut has_reaped) = (0, true, false);
        for Thread { id, runnable, stat } in self.threads() {
            let before = gone.remove(id).unwrap_or_default();
            ran += stat.ran.saturating_sub(before.ran);
            longest_run = longest_run.max(stat.ran.saturating_sub(before.ran));
            waited += stat.waited.saturating_sub(before.waited);
            threads += u32::from(*stat != before);
            all_have_run &= !runnable || *stat != before;
        }
        for process in &self.processes {
            let before = earlier.processes.iter().find(|before| before.id == process.id);
            cpu += process.cpu.saturating_sub(before.map_or(Duration::ZERO, |before| before.cpu));
            has_reaped |= process.reaped.page_faults > before.map_or(0, |p| p.reaped.page_faults);
        }
        let is_gone = |was: &ProcessReading| self.processes.iter().all(|now| now.id != was.id);
        Spent {
            cpu,
            longest_run,
            waited,
            threads,
            all_have_run,
            // Time that no living thread accounts for was that of one which came and went.
            lost_waits: has_reaped || !gone.is_empty() || cpu > ran + cpu / 4,
            lost_process: earlier.processes.iter().any(is_gone),
        }
    }
}
