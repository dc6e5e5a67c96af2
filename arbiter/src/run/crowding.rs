//! Playing on a crowded machine: making room for a game that was void, and warning of the crowd.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::engine::Usage;
use crate::sync::lock;

/// Engines must have waited this long in all, and a third of their time, for a warning.
const MIN_WAITED_US: u64 = 1_000_000;

/// One slot for each job. A game takes more than one in order to have fewer games beside it.
pub(super) struct Slots {
    count: usize,
    /// Held while waiting for slots, so that a game which wants many is not overtaken for ever.
    queue: Mutex<()>,
    free: Mutex<usize>,
    freed: Condvar,
}

/// Slots that are taken until this is dropped.
pub(super) struct Taken<'a>(&'a Slots, usize);

impl Slots {
    pub(super) fn new(count: usize) -> Self {
        Self { count, queue: Mutex::default(), free: Mutex::new(count), freed: Condvar::new() }
    }

    /// Waits for room for this `attempt` at a game, from 1. With the second, half as many games
    /// are played at once, and the third is played alone.
    pub(super) fn take(&self, attempt: u32) -> Taken<'_> {
        let wanted = match attempt {
            1 => 1,
            2 => self.count.min(self.count.div_ceil(2) + 1),
            _ => self.count,
        };
        let _first_in_queue = self.queue.lock();
        let free = lock(&self.free);
        let free = self.freed.wait_while(free, |free| *free < wanted);
        *free.unwrap_or_else(PoisonError::into_inner) -= wanted;
        Taken(self, wanted)
    }
}

impl Drop for Taken<'_> {
    fn drop(&mut self) {
        *lock(&self.0.free) += self.1;
        self.0.freed.notify_one();
    }
}

/// How much of their time on move the engines of a run have spent waiting for a core.
#[derive(Default)]
pub(super) struct Crowding {
    wall_us: u64,
    waited_us: u64,
    has_warned: bool,
}

impl Crowding {
    /// Counts one engine's game, and returns a warning the first time that one is due.
    pub(super) fn add(&mut self, usage: &Usage) -> Option<String> {
        self.wall_us += usage.wall_us;
        self.waited_us += usage.waited_us.unwrap_or(0);
        let is_crowded = self.waited_us > MIN_WAITED_US.max(self.wall_us / 3);
        (is_crowded && !std::mem::replace(&mut self.has_warned, true)).then(|| {
            format!(
                "the machine is crowded: engines have spent {}% of their time waiting for a core.\n  \
                 That is not charged, but one that watches the wall clock thinks less. Use fewer \
                 --jobs, or stop whatever else is running.",
                100 * self.waited_us / self.wall_us.max(1)
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_attempt_at_a_game_leaves_room_for_fewer_others() {
        for (jobs, beside) in [(1, [0, 0, 0]), (2, [1, 0, 0]), (3, [2, 0, 0]), (8, [7, 3, 0])] {
            let slots = Slots::new(jobs);
            let left = [1, 2, 3].map(|attempt| {
                let _taken = slots.take(attempt);
                *slots.free.lock().unwrap()
            });
            assert_eq!(left, beside);
        }
    }

    #[test]
    fn only_a_large_share_of_waiting_is_warned_of_and_only_once() {
        let usage =
            |wall_us, waited| Usage { wall_us, waited_us: Some(waited), ..Usage::default() };
        let mut crowding = Crowding::default();
        assert_eq!(crowding.add(&usage(400_000, 300_000)), None);
        assert_eq!(crowding.add(&usage(9_600_000, 1_700_000)), None);
        assert!(crowding.add(&usage(10_000_000, 8_000_000)).unwrap().contains("50%"));
        assert_eq!(crowding.add(&usage(10_000_000, 8_000_000)), None);
    }
}
