//! Time management: how long a bundled engine may search for one move.

use std::time::{Duration, Instant};

use bot_arbiter_protocol::Turn;

/// The time for a move when nothing else limits it.
const UNTIMED: Duration = Duration::from_secs(1);
/// The least time kept back from the limit, for writing the reply and for scheduling delays.
const RESERVE: Duration = Duration::from_millis(3);

/// When a search must stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) began: Instant,
    pub(crate) time: Option<Duration>,
}

impl Budget {
    /// The time for `turn`. A search that is `bounded` by depth or nodes is cut short only when its
    /// clock leaves no choice, so that its moves depend on the machine as little as they can.
    pub(crate) fn of(turn: &Turn, bounded: bool) -> Self {
        let [limit, share] =
            [turn.limit_ms, turn.budget_ms].map(|ms| ms.map(Duration::from_millis));
        let safe = limit.map(|limit| limit.saturating_sub(RESERVE.max(limit / 20)));
        let time = match (safe, share) {
            (None, _) => (!bounded).then_some(UNTIMED),
            (Some(safe), share) if bounded => Some(safe.min(share.unwrap_or(safe) * 4)),
            (Some(safe), share) => Some(safe.min(share.unwrap_or(safe))),
        };
        Self { began: Instant::now(), time }
    }

    pub(crate) fn is_spent(&self) -> bool {
        !self.has_room_for(Duration::ZERO)
    }

    /// Whether `work` that is begun now would end in time.
    pub(crate) fn has_room_for(&self, work: Duration) -> bool {
        self.time.is_none_or(|time| self.began.elapsed() + work < time)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(limit_ms: u64, budget_ms: u64, bounded: bool) -> Budget {
        let mut turn = Turn::default();
        (turn.limit_ms, turn.budget_ms) = (Some(limit_ms), Some(budget_ms));
        Budget::of(&turn, bounded)
    }

    #[test]
    fn at_ten_milliseconds_a_move_a_search_is_stopped_after_seven() {
        let seven = Duration::from_millis(7);
        for bounded in [false, true] {
            let budget = budget(10, 9, bounded);
            assert_eq!(budget.time, Some(seven));
            assert!(
                Budget { began: budget.began.checked_sub(seven).unwrap(), ..budget }.is_spent()
            );
        }
    }

    #[test]
    fn a_search_takes_its_share_of_a_game_clock_or_four_shares_if_it_is_bounded() {
        let times = [false, true].map(|bounded| budget(30_000, 1_000, bounded).time);
        assert_eq!(times, [1, 4].map(|seconds| Some(Duration::from_secs(seconds))));
    }
}
