//! What a move is charged: the time that the engine computed or slept, not that it waited for a core.
//!
//! The charge is never more than the wall time, or a JVM would pay for its compiler's threads, and
//! never less than the processor time, or an engine could starve itself for credit. Whatever delay
//! may have been the arbiter's own counts in the engine's favour. Nothing here reads a clock.

use std::time::Duration;

use super::backend::{Reading, Spent};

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

/// The timing of one request. Every time is counted from its write.
pub(super) struct Stopwatch<'a> {
    allowance: Duration,
    /// A reading from before the request, and the time of the quick moves between the two.
    baseline: &'a Reading,
    unread: Duration,
    /// The time that the write took, at any point of which the request may have left.
    writing: Duration,
    /// The time up to which every wait for a core has ended, and so has been counted.
    settled: Duration,
    /// The reading that each runnable thread must have run since, to settle the time beside it.
    anchor: Option<(Reading, Duration)>,
    /// Whether the engine's processes have been the same at each reading. Processor time is lost
    /// with a process, so otherwise there is no telling that it did not starve itself.
    same_processes: bool,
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

impl<'a> Stopwatch<'a> {
    pub(super) fn new(
        allowance: Duration,
        baseline: &'a Reading,
        unread: Duration,
        writing: Duration,
    ) -> Self {
        // The less that is known of its processor time, the less there is to set against doubt.
        let (writing, settled) = (writing.saturating_sub(unread), Duration::ZERO);
        Self { allowance, baseline, unread, writing, settled, anchor: None, same_processes: true }
    }

    /// There was no reply at the time `looked`, and `reading` was taken at `now`. Returns when to
    /// look again, unless the engine has had its time.
    pub(super) fn extend(
        &mut self,
        looked: Duration,
        now: Duration,
        reading: Reading,
        late: Lateness,
    ) -> Result<Option<Duration>, Stalled> {
        let spent = self.spent(&reading, now, late)?;
        let (anchor, anchored_at) = match &self.anchor {
            Some((anchor, at)) => (anchor, *at),
            None => (self.baseline, Duration::ZERO),
        };
        if !reading.is_runnable() {
            self.settled = looked;
        } else if reading.has_stayed_awake_since(self.baseline) {
            // None of the time is sleep, even if the kernel has not counted it as waiting, as it
            // does not when a virtual machine's core is taken away.
        } else if reading.has_run_since(anchor) {
            self.settled = anchored_at;
            self.anchor = Some((reading, looked));
        }
        let used = self.charge(self.settled, looked, &spent, self.writing);
        let left = self.allowance.checked_sub(used).filter(|left| !left.is_zero());
        Ok(left.map(|left| (looked + left).max(now + MIN_EXTENSION)))
    }

    /// The charge for a reply that was found at `wall`, when `reading` was taken.
    pub(super) fn stop(
        &mut self,
        wall: Duration,
        reading: &Reading,
        late: Lateness,
    ) -> Result<Duration, Stalled> {
        let spent = self.spent(reading, wall, late)?;
        let unnoticed = spent.arbiter_waited.max(late.overrun).min(late.gap);
        let charge = self.charge(wall, wall, &spent, self.writing + unnoticed);
        // A reply that is found at the deadline is in time, unless its computing proves otherwise.
        // An engine that is still at work may have done that computing since it replied.
        let proven = if reading.is_runnable() { Duration::ZERO } else { spent.cpu / spent.threads };
        Ok(charge.min(self.allowance).max(proven.min(wall)))
    }

    fn spent(
        &mut self,
        reading: &Reading,
        now: Duration,
        late: Lateness,
    ) -> Result<Spent, Stalled> {
        let mut spent = reading.since(self.baseline);
        self.same_processes &= spent.same_processes;
        spent.cpu = spent.cpu.saturating_sub(self.unread);
        spent.waited = spent.waited.saturating_sub(self.unread);
        match (late.overrun + self.writing).saturating_sub(spent.arbiter_waited + spent.arbiter_ran)
        {
            lost if lost > STALL && now > self.allowance => Err(Stalled(lost)),
            _ => Ok(spent),
        }
    }

    /// The least that the engine has used by `wall`, if its waits are known up to `settled` and
    /// the arbiter may have caused `doubt` of the delay.
    fn charge(
        &self,
        settled: Duration,
        wall: Duration,
        spent: &Spent,
        doubt: Duration,
    ) -> Duration {
        let unexcused = match self.same_processes {
            true => settled.saturating_sub(spent.waited + doubt),
            false => wall.saturating_sub(doubt),
        };
        let ceiling = self.allowance.saturating_mul(CREDIT_FACTOR).max(MIN_CEILING);
        unexcused.max(spent.cpu_per_core()).max(wall.saturating_sub(ceiling)).min(wall)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    /// One thread that has computed and waited for these times.
    fn idle(ran: u64, waited: u64) -> Reading {
        Reading::fake(&[(ms(ran), ms(waited), false)])
    }

    fn runnable(ran: u64, waited: u64) -> Reading {
        Reading::fake(&[(ms(ran), ms(waited), true)])
    }

    fn watch(baseline: &Reading) -> Stopwatch<'_> {
        Stopwatch::new(ms(20), baseline, Duration::ZERO, Duration::ZERO)
    }

    fn look(watch: &mut Stopwatch<'_>, at: u64, reading: Reading) -> Option<Duration> {
        watch.extend(ms(at), ms(at), reading, Lateness::default()).unwrap()
    }

    fn stop(wall: u64, reading: Reading) -> Duration {
        watch(&idle(0, 0)).stop(ms(wall), &reading, Lateness::default()).unwrap()
    }

    #[test]
    fn waiting_for_a_core_is_free_and_sleeping_is_not() {
        assert_eq!(stop(64, idle(16, 48)), ms(16));
        assert_eq!(stop(18, idle(1, 2)), ms(16));
    }

    #[test]
    fn threads_that_starve_each_other_pay_the_wall_time() {
        let rivals = || Reading::fake(&[(ms(5), ms(15), true); 4]);
        assert_eq!(stop(20, rivals()), ms(20));
        assert_eq!(look(&mut watch(&idle(0, 0)), 20, rivals()), None);
    }

    #[test]
    fn helper_threads_on_other_cores_cost_no_more_than_the_wall_time() {
        assert_eq!(stop(10, Reading::fake(&[(ms(10), ms(0), false); 3])), ms(10));
    }

    #[test]
    fn a_sleeper_loses_at_its_deadline_and_a_starved_engine_gets_its_time() {
        assert_eq!(look(&mut watch(&idle(0, 0)), 20, idle(0, 0)), None);
        let baseline = idle(0, 0);
        let mut watch = watch(&baseline);
        // It has been in the queue all along, which the kernel has yet to count.
        assert_eq!(look(&mut watch, 20, runnable(0, 0)), Some(ms(40)));
        assert_eq!(look(&mut watch, 40, runnable(12, 25)), Some(ms(48)));
        assert_eq!(look(&mut watch, 70, runnable(20, 50)), None);
    }

    #[test]
    fn an_engine_that_has_never_slept_pays_only_for_its_computing() {
        let baseline = idle(0, 0);
        let mut watch = watch(&baseline);
        assert_eq!(look(&mut watch, 30, runnable(5, 0)), Some(ms(45)));
        assert_eq!(look(&mut watch, 45, runnable(12, 0)), Some(ms(53)));
    }

    #[test]
    fn credit_has_a_ceiling() {
        assert!(look(&mut watch(&idle(0, 0)), 1019, runnable(1, 1018)).is_some());
        assert_eq!(look(&mut watch(&idle(0, 0)), 1020, runnable(1, 1019)), None);
    }

    #[test]
    fn a_reply_found_late_is_in_time_unless_its_computing_was_too_long() {
        assert_eq!(stop(45, idle(1, 0)), ms(20));
        assert_eq!(stop(45, idle(40, 0)), ms(40));
    }

    #[test]
    fn a_suspended_arbiter_voids_the_game_only_across_the_deadline() {
        let (baseline, late) = (idle(0, 0), Lateness { gap: ms(505), overrun: ms(495) });
        assert_eq!(watch(&baseline).stop(ms(510), &idle(8, 0), late), Err(Stalled(ms(495))));
        let mut patient = Stopwatch::new(ms(1000), &baseline, Duration::ZERO, Duration::ZERO);
        assert_eq!(patient.stop(ms(510), &idle(8, 0), late), Ok(ms(15)));
    }
}
