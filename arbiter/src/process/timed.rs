//! One timed request to a child: thawing it, waiting as long as is fair, and freezing it again.

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::backend::Reading;
use super::child::{Child, ReadError};
use super::questions::{Answerer, Bounds, Questions};
use super::stopwatch::{Lateness, Progress, QUICK, Stalled, Stopwatch, Timing, Work};
use crate::config::show_duration;
use crate::error::Error;

/// The least that the control thread must compute. Any new thread gets one time slice.
const MIN_CONTROL: Duration = Duration::from_millis(20);
/// The longest that a request waits for a thawed child to finish what followed its last answer.
const FINISHING: Duration = Duration::from_micros(300);

impl Child {
    /// Sends `line`, and passes each line of stdout to `accept` until that returns an answer.
    /// Returns the answer and the time to charge, or an error once the child has used its
    /// `allowance`. Any other line may be a question for `answerer`.
    pub(crate) fn exchange<T>(
        &mut self,
        line: &[u8],
        allowance: Option<Duration>,
        answerer: Option<&mut dyn Answerer>,
        accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration), ReadError> {
        let allowance = allowance.unwrap_or(Duration::MAX);
        if self.fast_path.wants_shared_core() {
            self.fast_path.tried_sharing(self.process.share_core());
        }
        let preempts = self.process.let_preempt(self.fast_path.yields());
        let mut sent = Instant::now();
        let baseline = self.meter.take_baseline(sent, allowance).unwrap_or_else(|| {
            let reading = self.process.take_reading();
            (sent, self.meter.unread) = (Instant::now(), Duration::ZERO);
            (reading, sent)
        });
        if !self.fast_path.yields() {
            self.collect_late_lines()?;
        }
        self.send(line)?;
        self.process.thaw();
        if self.fast_path.yields() {
            self.yield_and_read(preempts)?;
        }
        let answered =
            self.await_answer(sent, allowance, &baseline.0, Questions::new(answerer), accept);
        self.log.end_questions();
        let (answer, wall, charge) = answered?;
        self.process.freeze();
        self.fast_path.answered(Timing { wall, ..self.meter.last });
        self.meter.answers += 1;
        self.meter.on_request.wall += wall;
        if wall < QUICK {
            self.meter.on_request.cpu += wall;
            self.meter.unread += wall;
            self.meter.baseline = Some(baseline);
        } else {
            self.stop_sharing_core();
        }
        Ok((answer, charge))
    }

    /// Gives the child, and this thread, all their cores back.
    pub(crate) fn stop_sharing_core(&mut self) {
        self.fast_path.is_sharing_core = false;
        self.process.stop_sharing_core();
    }

    /// How many instant answers its engine has given since it last computed.
    pub(crate) fn instant_answers(&self) -> u32 {
        self.fast_path.instant_answers
    }

    /// Goes on from the [count](Self::instant_answers) of its engine's last process.
    pub(crate) fn set_instant_answers(&mut self, count: u32) {
        self.fast_path.instant_answers = count;
    }

    /// Logs what the child has written since its last answer.
    ///
    /// One that was frozen as it answered may have been about to write. If it is one that logs, or
    /// has had no chance to show that, it gets a moment to do so, on its own clock. A silent one is
    /// spared the system calls.
    fn collect_late_lines(&mut self) -> Result<(), Error> {
        if self.process.is_frozen() {
            if !self.log.has_chatter && self.meter.answers > 2 {
                return Ok(());
            }
            let until = Instant::now() + FINISHING;
            self.process.thaw();
            while self.process.is_runnable() == Some(true) && Instant::now() < until {
                std::thread::yield_now();
            }
        }
        self.read_leftovers()
    }

    /// Returns the answer, its wall time and its charge.
    fn await_answer<T>(
        &mut self,
        sent: Instant,
        allowance: Duration,
        baseline: &Reading,
        mut questions: Questions<'_>,
        mut accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Duration, Duration), ReadError> {
        let mut now = Instant::now();
        let mut watch = Stopwatch::new(allowance, baseline, self.meter.unread, now - sent);
        let (mut due, mut ending, mut control) = (watch.first_due(), None, None);
        if self.fast_path.is_sharing_core {
            due = due.min(QUICK);
        }
        self.lateness = Lateness::default();
        loop {
            let left = ending.is_none().then(|| watch.longest_left());
            let bounds = Bounds { pause: sent.checked_add(due), left };
            match self.receive_and_answer(now, bounds, &mut questions, &mut accept) {
                Ok((answer, at)) if at - sent < QUICK => {
                    return Ok((answer, at - sent, allowance.min(at - sent)));
                }
                Ok((answer, at)) => {
                    watch.add_answering(questions.take_work());
                    let charge =
                        watch.stop(at - sent, self.process.take_reading(), self.lateness)?;
                    self.meter.last = watch.timing();
                    self.meter.on_request.cpu += self.meter.last.cpu;
                    self.meter.on_request.waited += self.meter.last.waited;
                    return Ok((answer, at - sent, charge));
                }
                Err(ReadError::Deadline) if let Some(ending) = ending => return Err(ending),
                Err(ReadError::Deadline) => {}
                Err(other) => return Err(other),
            }
            self.process.give_cores_back();
            watch.add_answering(questions.take_work());
            let reading = self.process.take_reading();
            now = Instant::now();
            if questions.is_open {
                // The child has been waiting for its answer all this while.
                due = now - sent;
            }
            let progress = watch.check(due, now - sent, reading, self.lateness)?;
            self.meter.last = watch.timing();
            // An engine can make itself wait, so whether the machine is to blame is asked of a thread
            // of the arbiter's, which begins late enough to cost an ordinary move nothing.
            if control.is_none() && due > watch.ceiling() / 5 * 2 {
                control = Some(self.process.start_control(allowance.max(MIN_CONTROL)));
            }
            // The pipe is read once more in any case: an engine that is asleep may just have replied.
            match progress {
                Progress::Until(next) => due = next,
                Progress::Starved
                    if !control.as_ref().is_some_and(|done| done.load(Ordering::Relaxed)) =>
                {
                    ending = Some(starved(self.meter.last));
                }
                Progress::OutOfTime | Progress::Starved => ending = Some(ReadError::Deadline),
            }
        }
    }

    /// About how many times slower other programs are making the child just now.
    pub(crate) fn slowdown(&mut self) -> u32 {
        let reading = self.process.take_reading();
        if reading.runnable() == 0 { 1 } else { (reading.contention / 2).max(1) }
    }

    /// All that the child's threads have run, and waited for a core.
    pub(crate) fn work(&mut self) -> Work {
        let spent = self.process.take_reading().since(&Reading::default());
        Work { ran: spent.cpu, waited: spent.waited }
    }

    /// Where the time went of the last request that was not quick.
    pub(crate) fn last_timing(&self) -> Timing {
        self.meter.last
    }

    /// The time from request to answer, summed since the last call.
    pub(crate) fn take_times(&mut self) -> Timing {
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

fn starved(Timing { wall, cpu, .. }: Timing) -> ReadError {
    let [wall, cpu] = [wall, cpu].map(show_duration);
    ReadError::Abort(Error::Host(format!(
        "the machine is so crowded that an engine got {cpu} of processor time in {wall}.\n\
         Use fewer --jobs, or stop whatever else is running."
    )))
}

impl From<Stalled> for ReadError {
    fn from(Stalled(lost): Stalled) -> Self {
        let lost = show_duration(lost);
        Self::Abort(Error::Host(format!("the arbiter was stalled for {lost}, across a deadline")))
    }
}
