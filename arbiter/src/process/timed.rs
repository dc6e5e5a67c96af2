//! One timed request to a child: thawing it, waiting as long as is fair, and freezing it again.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::child::{Child, Silence};
use super::reading::Reading;
use super::stopwatch::{Lateness, QUICK, Stalled, Stopwatch};
use crate::duration::show_duration;
use crate::error::Error;
use crate::procfs;

/// A reading costs as much as five quick moves. One serves until it is this old, or a hundredth
/// of the allowance if that is less.
const MAX_BASELINE_AGE: Duration = Duration::from_millis(20);

/// The longest wait for a frozen child to stop.
const FREEZING: Duration = Duration::from_millis(500);

/// What is known of the time that a child has used.
#[derive(Default)]
pub(super) struct Meter {
    cores: u32,
    /// The latest reading between requests, and when it was taken.
    baseline: Option<(Reading, Instant)>,
    /// The time of the quick moves since.
    unread: Duration,
    /// Its processes and how many threads they have, as of the latest reading.
    family: Vec<Pid>,
    threads: usize,
    on_request: Times,
}

/// Time over some requests.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Times {
    pub(crate) wall: Duration,
    /// For a quick move this is the wall time, so it errs on the high side.
    pub(crate) cpu: Duration,
}

impl Meter {
    pub(super) fn new(cores: usize) -> Self {
        Self { cores: cores as u32, ..Self::default() }
    }
}

impl Child {
    /// Sends `line`, and shows `judge` each line of stdout until it accepts one. Returns that and
    /// the time to charge for it, or a silence once the child has had its `allowance`.
    pub(crate) fn exchange<T>(
        &mut self,
        line: &[u8],
        allowance: Option<Duration>,
        judge: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration), Silence> {
        let allowance = allowance.unwrap_or(Duration::MAX);
        let mut sent = Instant::now();
        let is_fresh = |(_, at): &(_, Instant)| sent - *at < MAX_BASELINE_AGE.min(allowance / 100);
        let baseline = self.meter.baseline.take().filter(is_fresh).unwrap_or_else(|| {
            let reading = self.take_reading();
            (sent, self.meter.unread) = (Instant::now(), Duration::ZERO);
            (reading, sent)
        });
        self.send(line)?;
        self.process.thaw();
        let (answer, wall, charge) = self.await_answer(sent, allowance, &baseline.0, judge)?;
        if self.process.freeze() && self.meter.threads > 1 {
            self.await_stillness();
        }
        self.meter.on_request.wall += wall;
        if wall < QUICK {
            self.meter.on_request.cpu += wall;
            self.meter.unread += wall;
            self.meter.baseline = Some(baseline);
        }
        Ok((answer, charge))
    }

    /// The answer, its wall time and its charge.
    fn await_answer<T>(
        &mut self,
        sent: Instant,
        allowance: Duration,
        baseline: &Reading,
        mut judge: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration, Duration), Silence> {
        let mut now = Instant::now();
        let mut watch = Stopwatch::new(allowance, baseline, self.meter.unread, now - sent);
        let (mut due, mut is_last_look) = (allowance, false);
        self.lateness = Lateness::default();
        loop {
            match self.receive_from(now, sent.checked_add(due), &mut judge) {
                Ok((answer, at)) if at - sent < QUICK => {
                    return Ok((answer, at - sent, allowance.min(at - sent)));
                }
                Ok((answer, at)) => {
                    let reading = self.take_reading();
                    self.meter.on_request.cpu += reading.cpu.saturating_sub(baseline.cpu);
                    return Ok((
                        answer,
                        at - sent,
                        watch.stop(at - sent, &reading, self.lateness)?,
                    ));
                }
                Err(Silence::Deadline) if !is_last_look => {
                    let reading = self.take_reading();
                    now = Instant::now();
                    let extended = watch.extend(due, now - sent, reading, self.lateness)?;
                    // An engine that was found asleep may have replied just before.
                    (due, is_last_look) = (extended.unwrap_or(due), extended.is_none());
                }
                Err(other) => return Err(other),
            }
        }
    }

    fn take_reading(&mut self) -> Reading {
        self.meter.family = self.family();
        let reading = Reading::take(&self.meter.family, self.meter.cores);
        self.meter.threads = reading.thread_count();
        reading
    }

    /// Waits for a freeze to take hold. One thread must get a core to act on the signal, and until
    /// then the others would go on computing, on the opponent's time.
    fn await_stillness(&self) {
        let deadline = Instant::now() + FREEZING;
        let is_awake = |pid| procfs::threads(pid).any(|thread| procfs::wakefulness(pid, thread).0);
        while self.known_family().any(is_awake) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(100));
        }
    }

    /// The time from request to answer, since the last call.
    pub(crate) fn take_times(&mut self) -> Times {
        std::mem::take(&mut self.meter.on_request)
    }

    /// It, and every process that has come of it.
    pub(crate) fn family(&self) -> Vec<Pid> {
        self.process.family()
    }

    /// Whether any of its threads is running or waiting for a core.
    pub(crate) fn is_runnable(&self) -> bool {
        Reading::take(&self.family(), 1).is_runnable()
    }

    /// The processor time of its processes, as far as they are known.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        self.known_family().filter_map(procfs::cpu_time).reduce(|a, b| a + b)
    }

    /// The most memory that each of them has held, added up.
    pub(crate) fn peak_memory_kb(&self) -> Option<u64> {
        self.known_family().filter_map(|pid| procfs::holdings(pid).peak_kb).reduce(|a, b| a + b)
    }

    fn known_family(&self) -> impl Iterator<Item = Pid> {
        self.meter.family.iter().copied().filter(|_| !self.process.is_ended())
    }
}

impl From<Stalled> for Silence {
    fn from(Stalled(lost): Stalled) -> Self {
        let lost = show_duration(lost);
        Self::Abort(Error::Host(format!("the arbiter was stalled for {lost}, across a deadline")))
    }
}
