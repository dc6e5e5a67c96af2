//! What a move is charged: the time that the engine computed or slept, not that it waited for a core.
//!
//! A move is timed by readings of the scheduler's counters, a few to a move. While it goes on, the
//! engine is charged only what those prove: its processor time, and the sleep in which a reading
//! finds it. So it cannot lose through time that the kernel books to nobody, as when a virtual
//! machine's core is taken away, and it cannot gain by starving itself. The charge is never more
//! than the wall time. Whatever delay may have been the arbiter's own counts in the engine's
//! favour. Nothing here reads a clock.

#[cfg(test)]
mod tests;

use std::time::Duration;

use super::backend::Reading;

/// A quicker move is charged its wall time, which keeps readings off the fast path.
pub(super) const QUICK: Duration = Duration::from_millis(1);
/// An arbiter that loses this long, and neither by working nor by waiting for a core, has been
/// suspended.
const STALL: Duration = Duration::from_millis(100);
/// Credit for waiting is capped at this many times the allowance, or `MIN_CEILING` if that is more.
const CREDIT_FACTOR: u32 = 9;
const MIN_CEILING: Duration = Duration::from_secs(1);
/// The shortest extension of a deadline.
const MIN_EXTENSION: Duration = Duration::from_micros(500);
/// On an idle machine, readings are an eighth of the allowance apart, within these bounds.
const MIN_INTERVAL: Duration = Duration::from_millis(5);
const MAX_INTERVAL: Duration = Duration::from_millis(100);

/// The timing of one request. Every time is counted from its write.
pub(super) struct Stopwatch<'a> {
    allowance: Duration,
    /// A reading from before the request, and the time of the quick moves between the two.
    baseline: &'a Reading,
    unread: Duration,
    /// The time that the write took, at any point of which the request may have left.
    writing: Duration,
    /// The latest reading since the request, and its time.
    latest: Option<(Reading, Duration)>,
    /// The time up to which every wait for a core has ended, and so has been counted.
    settled: Duration,
    /// The highest contention of any reading, and the most threads that ran between two.
    contention: u32,
    threads: u32,
    cpu: Duration,
    /// The processor time that more cores would not have shortened.
    serial: Duration,
    waited: Duration,
    /// The sleep that readings have found, if any has found the engine asleep.
    slept: Option<Duration>,
    /// The work of answering the engine's questions since the latest reading.
    answering: Work,
}

/// Work that was done for an engine. It is charged as if one of the engine's threads had done it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Work {
    pub(crate) ran: Duration,
    /// The time spent waiting for a core.
    pub(crate) waited: Duration,
}

impl Work {
    pub(super) fn since(self, earlier: Self) -> Self {
        Self {
            ran: self.ran.saturating_sub(earlier.ran),
            waited: self.waited.saturating_sub(earlier.waited),
        }
    }
}

impl std::ops::Add for Work {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { ran: self.ran + more.ran, waited: self.waited + more.waited }
    }
}

/// How late the arbiter has been in polling the pipe.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lateness {
    /// The time between the last two polls.
    pub(super) gap: Duration,
    /// The total by which the polls have overrun their timeouts.
    pub(super) overrun: Duration,
}

/// The arbiter was suspended for about this long, across the deadline.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stalled(pub(super) Duration);

/// How a request stands that has not been answered.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Progress {
    /// The engine has time left. The next reading is due at this time.
    Until(Duration),
    OutOfTime,
    /// The engine has time left, but has reached the ceiling on credit for waiting.
    Starved,
}

/// Where the time of one request went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Timing {
    pub(crate) wall: Duration,
    pub(crate) cpu: Duration,
    /// The time in which the engine was waiting for a core, and not running on another.
    pub(crate) waited: Duration,
}

impl<'a> Stopwatch<'a> {
    pub(super) fn new(
        allowance: Duration,
        baseline: &'a Reading,
        unread: Duration,
        writing: Duration,
    ) -> Self {
        Self {
            allowance,
            baseline,
            unread,
            // The less that is known of its processor time, the less there is to set against doubt.
            writing: writing.saturating_sub(unread),
            latest: None,
            settled: Duration::ZERO,
            contention: baseline.contention,
            threads: 1,
            cpu: Duration::ZERO,
            serial: Duration::ZERO,
            waited: Duration::ZERO,
            slept: None,
            answering: Work::default(),
        }
    }

    /// When the first reading is due.
    pub(super) fn first_due(&self) -> Duration {
        self.interval(self.writing).min(self.allowance)
    }

    /// The wall time at which credit for waiting runs out.
    pub(super) fn ceiling(&self) -> Duration {
        self.allowance.saturating_add(self.allowance.saturating_mul(CREDIT_FACTOR).max(MIN_CEILING))
    }

    /// About the longest that the engine could go on from the latest reading, if others keep it
    /// waiting no more than they have.
    pub(super) fn longest_left(&self) -> Duration {
        self.allowance.saturating_sub(self.proven()).saturating_mul(1 + self.contention)
    }

    /// Takes in the `work` of answering questions, for the next reading.
    pub(super) fn add_answering(&mut self, work: Work) {
        self.answering = self.answering + work;
    }

    /// Takes in that there was no reply at the time `looked`, and the `reading` taken at `now`.
    pub(super) fn check(
        &mut self,
        looked: Duration,
        now: Duration,
        reading: Reading,
        late: Lateness,
    ) -> Result<Progress, Stalled> {
        self.require_no_stall(&reading, now, late)?;
        let is_asleep = reading.runnable() == 0;
        let unexplained = self.add(reading, looked);
        if is_asleep {
            *self.slept.get_or_insert_default() += unexplained;
            self.settled = looked;
        }
        // Time that is neither computing nor waiting is charged only to an engine that is known to
        // sleep. Otherwise this tells how much of its computing was done by one thread at a time.
        let unexcused = self.unexcused(self.settled, self.writing);
        let unexcused = if self.slept.is_some() { unexcused } else { unexcused.min(self.cpu()) };
        let used = self.proven().max(unexcused).min(looked);
        Ok(match self.allowance.checked_sub(used).filter(|left| !left.is_zero()) {
            None => Progress::OutOfTime,
            Some(_) if looked >= self.ceiling() => Progress::Starved,
            Some(left) => {
                let due = (looked + left.min(self.interval(now))).min(self.ceiling());
                Progress::Until(due.max(now + MIN_EXTENSION))
            }
        })
    }

    /// The charge for a reply that was found at `wall`, when `reading` was taken.
    pub(super) fn stop(
        &mut self,
        wall: Duration,
        reading: Reading,
        late: Lateness,
    ) -> Result<Duration, Stalled> {
        self.require_no_stall(&reading, wall, late)?;
        let arbiter_waited = reading.arbiter.waited.saturating_sub(self.baseline.arbiter.waited);
        let unnoticed = arbiter_waited.max(late.overrun).min(late.gap);
        let is_asleep = reading.runnable() == 0;
        let unexplained = self.add(reading, wall);
        // An engine that no reading has found asleep may still have slept since the last.
        let most = if self.slept.is_some() { wall } else { self.cpu() + unexplained };
        let charge = self.proven().max(self.unexcused(wall, self.writing + unnoticed).min(most));
        // A reply that is found at the deadline is in time, unless its computing proves otherwise.
        // An engine that is still at work may have done that computing since it replied.
        let certain = if is_asleep { self.cpu() / self.threads } else { Duration::ZERO };
        Ok(charge.min(self.allowance).max(certain).min(wall))
    }

    /// Where the time has gone, up to the latest reading.
    pub(super) fn timing(&self) -> Timing {
        let wall = self.latest.as_ref().map_or(Duration::ZERO, |(_, at)| *at);
        let waited =
            self.waited.saturating_sub(self.unread).min(wall.saturating_sub(self.proven()));
        Timing { wall, cpu: self.cpu(), waited }
    }

    /// Adds what has happened between the latest reading and this one, of the time `at`. Returns
    /// how much of that interval was neither computing nor waiting.
    fn add(&mut self, reading: Reading, at: Duration) -> Duration {
        let (earlier, since, doubt) = match &self.latest {
            Some((latest, since)) => (latest, *since, Duration::ZERO),
            None => (self.baseline, Duration::ZERO, self.writing),
        };
        let (mut spent, interval) = (reading.since(earlier), at.saturating_sub(since));
        let Work { ran, waited } = std::mem::take(&mut self.answering);
        (spent.cpu, spent.longest_run) = (spent.cpu + ran, spent.longest_run + ran);
        spent.waited += waited;
        self.contention = self.contention.max(reading.contention);
        // What has left no count behind is estimated from how crowded the machine is.
        if spent.lost_waits {
            spent.waited += interval - interval / (1 + self.contention);
        }
        if spent.lost_process {
            let is_hidden = reading.processes.iter().any(|process| process.reaped.is_discarded);
            let (own, others) =
                (earlier.runnable().max(1), if is_hidden { 0 } else { self.contention });
            spent.longest_run = spent.longest_run.max(interval * own / (own + others));
        }
        if spent.all_have_run {
            self.settled = since;
        }
        self.cpu = (self.cpu + spent.cpu).max(reading.cpu_with_children_since(self.baseline));
        self.serial += spent.longest_run;
        self.waited += spent.waited;
        self.threads = self.threads.max(spent.threads);
        self.latest = Some((reading, at));
        interval.saturating_sub(spent.cpu.max(spent.longest_run) + spent.waited + doubt)
    }

    fn cpu(&self) -> Duration {
        self.cpu.saturating_sub(self.unread)
    }

    /// The least that the move would have taken so far, had the engine had its cores to itself.
    fn proven(&self) -> Duration {
        let per_core = self.cpu() / self.baseline.cores.clamp(1, self.threads);
        per_core.max(self.serial.saturating_sub(self.unread)) + self.slept.unwrap_or_default()
    }

    /// How much of the time up to `until` is not waiting, nor the `doubt` of the arbiter's delays.
    fn unexcused(&self, until: Duration, doubt: Duration) -> Duration {
        until.saturating_sub(self.waited.saturating_sub(self.unread) + doubt)
    }

    /// The time to the next reading. It is longer on a crowded machine, where moves are too, and
    /// varies with the last digits of `noise`, so that an engine cannot act between readings.
    fn interval(&self, noise: Duration) -> Duration {
        let longest =
            (self.allowance / 8).clamp(MIN_INTERVAL, MAX_INTERVAL) * (1 + self.contention);
        longest - longest * (noise.subsec_nanos() % 100) / 300
    }

    fn require_no_stall(
        &self,
        reading: &Reading,
        now: Duration,
        late: Lateness,
    ) -> Result<(), Stalled> {
        let [busy, before] = [reading, self.baseline].map(|at| at.arbiter.waited + at.arbiter.ran);
        match (late.overrun + self.writing).saturating_sub(busy.saturating_sub(before)) {
            lost if lost > STALL && now > self.allowance => Err(Stalled(lost)),
            _ => Ok(()),
        }
    }
}
