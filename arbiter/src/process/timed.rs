//! One timed request to a child: thawing it, waiting as long as is fair, and freezing it again.

use std::time::{Duration, Instant};

use super::backend::Reading;
use super::child::{Child, ReadError};
use super::meter::Times;
use super::stopwatch::{Lateness, QUICK, Stalled, Stopwatch};
use crate::config::show_duration;
use crate::error::Error;

impl Child {
    /// Sends `line`, and passes each line of stdout to `accept` until that returns an answer.
    /// Returns the answer and the time to charge, or an error once the child has used its
    /// `allowance`.
    pub(crate) fn exchange<T>(
        &mut self,
        line: &[u8],
        allowance: Option<Duration>,
        accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration), ReadError> {
        let allowance = allowance.unwrap_or(Duration::MAX);
        let mut sent = Instant::now();
        let baseline = self.meter.take_baseline(sent, allowance).unwrap_or_else(|| {
            let reading = self.process.take_reading();
            (sent, self.meter.unread) = (Instant::now(), Duration::ZERO);
            (reading, sent)
        });
        self.send(line)?;
        self.process.thaw();
        if self.fast_path.is_on() {
            self.yield_and_read()?;
        }
        let (answer, wall, charge) = self.await_answer(sent, allowance, &baseline.0, accept)?;
        self.process.freeze();
        self.fast_path.answered(wall);
        self.meter.on_request.wall += wall;
        if wall < QUICK {
            self.meter.on_request.cpu += wall;
            self.meter.unread += wall;
            self.meter.baseline = Some(baseline);
        }
        Ok((answer, charge))
    }

    /// Returns the answer, its wall time and its charge.
    fn await_answer<T>(
        &mut self,
        sent: Instant,
        allowance: Duration,
        baseline: &Reading,
        mut accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration, Duration), ReadError> {
        let mut now = Instant::now();
        let mut watch = Stopwatch::new(allowance, baseline, self.meter.unread, now - sent);
        let (mut due, mut is_last_poll) = (allowance, false);
        self.lateness = Lateness::default();
        loop {
            match self.receive_from(now, sent.checked_add(due), &mut accept) {
                Ok((answer, at)) if at - sent < QUICK => {
                    return Ok((answer, at - sent, allowance.min(at - sent)));
                }
                Ok((answer, at)) => {
                    let reading = self.process.take_reading();
                    self.meter.on_request.cpu += reading.cpu.saturating_sub(baseline.cpu);
                    return Ok((
                        answer,
                        at - sent,
                        watch.stop(at - sent, &reading, self.lateness)?,
                    ));
                }
                Err(ReadError::Deadline) if !is_last_poll => {
                    let reading = self.process.take_reading();
                    now = Instant::now();
                    let extended = watch.extend(due, now - sent, reading, self.lateness)?;
                    // An engine that was found asleep may have replied just before.
                    (due, is_last_poll) = (extended.unwrap_or(due), extended.is_none());
                }
                Err(other) => return Err(other),
            }
        }
    }

    /// The time from request to answer, summed since the last call.
    pub(crate) fn take_times(&mut self) -> Times {
        std::mem::take(&mut self.meter.on_request)
    }

    /// The ids of the child and of its known descendants.
    pub(crate) fn process_ids(&self) -> Vec<u32> {
        self.process.process_ids()
    }

    /// Whether any of the child's threads is running or waiting for a core, if the system can tell.
    pub(crate) fn is_runnable(&self) -> Option<bool> {
        self.process.is_runnable()
    }

    /// The processor time of the child's known processes.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        self.process.cpu_time()
    }

    /// The sum of the peak memory of the child's known processes.
    pub(crate) fn peak_memory_kb(&self) -> Option<u64> {
        self.process.peak_memory_kb()
    }
}

impl From<Stalled> for ReadError {
    fn from(Stalled(lost): Stalled) -> Self {
        let lost = show_duration(lost);
        Self::Abort(Error::Host(format!("the arbiter was stalled for {lost}, across a deadline")))
    }
}
