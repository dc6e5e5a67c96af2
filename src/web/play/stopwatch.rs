//! The time spent on one move, less its pauses. It is told the time, and never reads it.

use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stopwatch {
    elapsed: Duration,
    since: Option<Instant>,
}

impl Stopwatch {
    pub(super) fn stopped_at(elapsed: Duration) -> Self {
        Self { elapsed, since: None }
    }

    pub(super) fn is_running(&self) -> bool {
        self.since.is_some()
    }

    pub(super) fn read(&self, now: Instant) -> Duration {
        self.elapsed + self.since.map_or(Duration::ZERO, |since| now.duration_since(since))
    }

    pub(super) fn set_running(&mut self, running: bool, now: Instant) {
        *self = Self { elapsed: self.read(now), since: running.then_some(now) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_costs_nothing_and_a_repeated_order_changes_nothing() {
        let began = Instant::now();
        let at = |seconds| began + Duration::from_secs(seconds);
        let mut watch = Stopwatch::stopped_at(Duration::from_secs(100));
        for (running, seconds) in [(true, 0), (true, 1), (false, 3), (false, 20), (true, 50)] {
            watch.set_running(running, at(seconds));
        }
        assert_eq!(watch.read(at(54)), Duration::from_secs(107));
    }
}
