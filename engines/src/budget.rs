//! How much one move may cost: in time, as the turn says, and in work, as the arguments say.

use std::time::{Duration, Instant};

use bot_arbiter_protocol::Turn;

/// The time for a move when nothing else limits it.
const UNTIMED: Duration = Duration::from_secs(1);
/// Kept back from the limit, for the reply to be written and for the system's whims.
const RESERVE: Duration = Duration::from_millis(3);

/// When a search must stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub(crate) began: Instant,
    pub(crate) time: Option<Duration>,
}

impl Budget {
    /// The time for `turn`. A search that is `bounded` by depth or nodes is hurried only when its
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
        self.time.is_some_and(|time| self.began.elapsed() >= time)
    }
}
