//! How much of a turn's time a program may be promised, given that its answer must be passed on.

use std::time::{Duration, Instant};

use bot_arbiter_protocol::Turn;

/// The time for a move in a game with no clock.
const UNTIMED: Duration = Duration::from_secs(1);
/// A tenth of the limit is kept back, but no less and no more than this.
const LEAST_RESERVE: Duration = Duration::from_millis(4);
const MOST_RESERVE: Duration = Duration::from_millis(250);
/// Many programs take a time of zero for no limit at all.
const LEAST_TIME: Duration = Duration::from_millis(1);

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    /// What the program may spend on every move.
    pub(super) share: Duration,
    /// When half of the reserve has gone too, if the move has a limit.
    pub(super) overdue: Option<Instant>,
}

impl Allowance {
    /// The allowance for a turn that has just arrived.
    pub(super) fn of(turn: &Turn) -> Self {
        let Some(limit) = turn.limit_ms.map(Duration::from_millis) else {
            return Self { share: UNTIMED, overdue: None };
        };
        let budget = turn.budget_ms.map_or(limit, Duration::from_millis);
        Self {
            share: less_reserve(limit).min(budget).max(LEAST_TIME),
            overdue: Instant::now().checked_add(limit.saturating_sub(reserve(limit) / 2)),
        }
    }
}

/// What can be promised of `time`.
pub(super) fn less_reserve(time: Duration) -> Duration {
    time.saturating_sub(reserve(time)).max(LEAST_TIME)
}

fn reserve(time: Duration) -> Duration {
    (time / 10).clamp(LEAST_RESERVE, MOST_RESERVE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reserve_is_a_tenth_within_bounds_and_never_leaves_zero() {
        for (time, promised) in [(0, 1), (3, 1), (10, 6), (50, 45), (1000, 900), (60_000, 59_750)] {
            assert_eq!(less_reserve(Duration::from_millis(time)).as_millis(), promised);
        }
    }
}
