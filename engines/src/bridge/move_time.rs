//! The time that a bridged program is given for a move: the limit, less a reserve for relaying.

use std::time::{Duration, Instant};

use bot_arbiter_protocol::Turn;

/// The time for a move in a game with no clock.
const UNTIMED: Duration = Duration::from_secs(1);
/// The bounds of the reserve, which is otherwise a tenth of the limit.
const MIN_RESERVE: Duration = Duration::from_millis(4);
const MAX_RESERVE: Duration = Duration::from_millis(250);
/// The least time given, since many programs take zero for no limit at all.
const MIN_TIME: Duration = Duration::from_millis(1);

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub(super) struct MoveTime {
    /// What the program may spend on every move.
    pub(super) share: Duration,
    /// When the answer is overdue, if the move has a limit: halfway through the reserve.
    pub(super) overdue: Option<Instant>,
}

impl MoveTime {
    /// The time for a turn that has just arrived.
    pub(super) fn of(turn: &Turn) -> Self {
        let Some(limit) = turn.limit_ms.map(Duration::from_millis) else {
            return Self { share: UNTIMED, overdue: None };
        };
        let budget = turn.budget_ms.map_or(limit, Duration::from_millis);
        Self {
            share: less_reserve(limit).min(budget).max(MIN_TIME),
            overdue: Instant::now().checked_add(limit.saturating_sub(reserve(limit) / 2)),
        }
    }

    /// The time for the same `turn`, if the program may have all of its limit.
    pub(super) fn without_reserve(self, turn: &Turn) -> Self {
        let Some(limit) = turn.limit_ms.map(Duration::from_millis) else { return self };
        Self { share: limit.max(MIN_TIME), overdue: Instant::now().checked_add(limit) }
    }
}

/// `time` less the reserve, but never zero.
pub(super) fn less_reserve(time: Duration) -> Duration {
    time.saturating_sub(reserve(time)).max(MIN_TIME)
}

fn reserve(time: Duration) -> Duration {
    (time / 10).clamp(MIN_RESERVE, MAX_RESERVE)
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
