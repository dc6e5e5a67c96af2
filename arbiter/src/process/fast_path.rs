//! When to hand a child the core and read its reply at once, with no wait in between.
//!
//! A wait puts the arbiter to sleep, and the reply must then wake it. If the two share one core and
//! the child answers instantly, yielding spares both steps, which are a tenth of the move. It is
//! slower on a core that others want too, and it leaves stderr unread, so a child must have shown
//! that neither matters.

use std::time::Duration;

/// A slower answer means a child that thinks, or a core that is contested.
const INSTANT: Duration = Duration::from_micros(200);
/// Enough instant answers to outlast the time slice of a rival for the core.
const REQUIRED_STREAK: u32 = 256;

pub(super) struct FastPath {
    /// How many answers in a row have been instant. `None` rules out the fast path for good.
    streak: Option<u32>,
}

impl FastPath {
    pub(super) fn new(is_allowed: bool) -> Self {
        Self { streak: is_allowed.then_some(0) }
    }

    pub(super) fn is_on(&self) -> bool {
        self.streak == Some(REQUIRED_STREAK)
    }

    pub(super) fn answered(&mut self, wall: Duration) {
        if let Some(streak) = &mut self.streak {
            *streak = if wall < INSTANT { REQUIRED_STREAK.min(*streak + 1) } else { 0 };
        }
    }

    /// A child that writes to stderr has it read on every move, to keep its log in order.
    pub(super) fn logged(&mut self) {
        self.streak = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_instant_answers(mut fast_path: FastPath, count: u32) -> FastPath {
        (0..count).for_each(|_| fast_path.answered(INSTANT / 2));
        fast_path
    }

    #[test]
    fn the_fast_path_is_earned_by_instant_answers_and_lost_by_one_slow_one() {
        let nearly = after_instant_answers(FastPath::new(true), REQUIRED_STREAK - 1);
        assert!(!nearly.is_on());
        let mut fast_path = after_instant_answers(nearly, 2);
        assert!(fast_path.is_on());
        fast_path.answered(INSTANT);
        assert!(!after_instant_answers(fast_path, REQUIRED_STREAK - 1).is_on());
    }

    #[test]
    fn the_fast_path_is_off_where_it_is_not_allowed_or_once_the_child_has_logged() {
        assert!(!after_instant_answers(FastPath::new(false), REQUIRED_STREAK).is_on());
        let mut fast_path = FastPath::new(true);
        fast_path.logged();
        assert!(!after_instant_answers(fast_path, REQUIRED_STREAK).is_on());
    }
}
