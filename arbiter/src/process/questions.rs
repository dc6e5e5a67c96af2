//! Answering a child's questions while it has a request, on its own clock.
//!
//! An answer is worked out in short steps, so that no question holds up a deadline. Answers that
//! the child does not read pile up only so far, and then its questions are left unread.

use std::time::{Duration, Instant};

use super::backend;
use super::child::{Child, Heard, ReadError};
use super::stopwatch::Work;
use crate::error::Error;

/// A step that ends this long after its deadline means that the arbiter was suspended.
const SUSPENDED: Duration = Duration::from_secs(2);

/// Whoever knows what a child's questions mean.
pub(crate) trait Answerer {
    /// Takes up `line` in place of the last question, if it is one.
    fn accept_question(&mut self, line: &[u8]) -> bool;

    /// Does one step of the answer, and says whether there was any left to do. A step that has to
    /// wait for something gives up at `deadline`.
    fn step(&mut self, deadline: Option<Instant>) -> Result<bool, Error>;

    /// The finished answer, as a line.
    fn answer(&self) -> &[u8];

    /// All the work so far of any other process that answers for this thread.
    fn work_elsewhere(&self) -> Work;
}

/// The questions during one request.
pub(super) struct Questions<'a> {
    answerer: Option<&'a mut dyn Answerer>,
    /// Whether the last question is still unanswered.
    pub(super) is_open: bool,
    /// The work that had been done when it was last counted, from the first question on.
    counted: Option<Work>,
}

/// How long a conversation may go on.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// When to return, so that the child's clock can be read.
    pub(super) pause: Option<Instant>,
    /// The longest that the child could still have, or `None` if it is out of time already.
    pub(super) left: Option<Duration>,
}

impl<'a> Questions<'a> {
    pub(super) fn new(answerer: Option<&'a mut dyn Answerer>) -> Self {
        Self { answerer, is_open: false, counted: None }
    }

    fn work(&self) -> Work {
        let elsewhere = self.answerer.as_ref().map(|answerer| answerer.work_elsewhere());
        backend::work_of_this_thread() + elsewhere.unwrap_or_default()
    }

    /// The work of answering since the last call. It costs nothing if nothing has been asked.
    pub(super) fn take_work(&mut self) -> Work {
        let Some(before) = self.counted else { return Work::default() };
        let now = self.work();
        self.counted = Some(now);
        now.since(before)
    }
}

impl Child {
    /// As [`receive`](Self::receive), and answers questions meanwhile.
    pub(super) fn receive_and_answer<T>(
        &mut self,
        mut now: Instant,
        Bounds { pause, left }: Bounds,
        questions: &mut Questions<'_>,
        mut accept: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Instant), ReadError> {
        let deadline = left.and_then(|left| now.checked_add(left));
        let is_due = |now| pause.is_some_and(|pause| now >= pause);
        loop {
            let may_ask = left.is_some() && self.is_listening();
            if let Some(answerer) =
                questions.answerer.as_mut().filter(|_| questions.is_open && may_ask)
            {
                // The clock is read before a slow answer goes, while the child is seen to wait.
                while answerer.step(deadline)? {
                    now = Instant::now();
                    if is_due(now) {
                        let late = deadline
                            .map(|deadline| now - deadline)
                            .filter(|&late| late > SUSPENDED);
                        self.lateness.overrun += late.unwrap_or_default();
                        return self.pause();
                    }
                }
                self.send_answer(answerer.answer())?;
                (questions.is_open, now) = (false, Instant::now());
                if is_due(now) {
                    return self.pause();
                }
            }
            let hear = |line: &[u8]| match accept(line) {
                Some(reply) => Heard::Reply(reply),
                None if questions.answerer.as_mut().is_some_and(|a| a.accept_question(line)) => {
                    Heard::Question
                }
                None => Heard::Other,
            };
            if let (Some(reply), at) = self.listen(now, pause, may_ask, hear)? {
                return Ok((reply, at));
            }
            questions.is_open = true;
            questions.counted = questions.counted.or_else(|| Some(questions.work()));
        }
    }

    fn pause<T>(&self) -> Result<T, ReadError> {
        Err(if self.is_interrupted() { Error::Interrupted.into() } else { ReadError::Deadline })
    }
}
