//! What is known of the time that a child has used, between one request and the next.

use std::time::{Duration, Instant};

use super::backend::Reading;
use super::stopwatch::Timing;

/// A reading costs as much as five quick moves. One serves until it is this old, or a hundredth
/// of the allowance if that is less.
const MAX_BASELINE_AGE: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct Meter {
    /// The latest reading between requests, and when it was taken.
    pub(super) baseline: Option<(Reading, Instant)>,
    /// The time of the quick moves since the baseline.
    pub(super) unread: Duration,
    /// The sum over requests. A quick one counts its wall time as processor time.
    pub(super) on_request: Timing,
    pub(super) last: Timing,
    /// How many requests have been answered.
    pub(super) answers: u64,
}

impl Meter {
    /// Takes the baseline, if it is recent enough at `now` for a request with this `allowance`.
    pub(super) fn take_baseline(
        &mut self,
        now: Instant,
        allowance: Duration,
    ) -> Option<(Reading, Instant)> {
        self.baseline.take().filter(|(_, at)| now - *at < MAX_BASELINE_AGE.min(allowance / 100))
    }
}
