//! Two shortcuts for a child that answers instantly, and when it has earned each.
//!
//! *Sharing a core.* The system wakes a child on an idle core, which in a virtual machine costs
//! several times the move itself. So an unpinned game moves onto one core for as long as the child
//! has shown no use for another. At a slow answer both get their cores back.
//!
//! *Yielding.* A wait puts the arbiter to sleep, and the reply must then wake it. On one core,
//! yielding spares both steps, which are a tenth of the move. It is slower on a core that others
//! want too, and it leaves stderr unread, so a child must have shown that neither matters.

use std::time::Duration;

use super::stopwatch::{QUICK, Timing};

/// A slower answer means a child that thinks, or a core that is contested.
const INSTANT: Duration = Duration::from_micros(200);
/// Enough instant answers to outlast an engine's opening book, or the time slice of a rival.
const REQUIRED_STREAK: u32 = 256;
/// The instant answers after which a core that was contested is tried again.
const RETRY_AFTER: u32 = 16;

/// The shortcuts that a job allows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Shortcuts {
    /// Whether the job has always had one core with its engines.
    pub(crate) is_on_one_core: bool,
    pub(crate) may_share_core: bool,
    /// Whether the logs matter only at a fault.
    pub(crate) may_yield: bool,
    /// Whether each engine will be started again, and a spare core can build its sandbox meanwhile.
    pub(crate) prepares_next_start: bool,
}

pub(super) struct FastPath {
    allowed: Shortcuts,
    /// How many answers in a row have been instant.
    streak: u32,
    /// How many have been since the engine last computed, in this process or an earlier one.
    pub(super) instant_answers: u32,
    pub(super) is_sharing_core: bool,
    /// Whether the next request begins a game, when an engine may count its cores.
    pub(super) is_starting: bool,
}

impl FastPath {
    pub(super) fn new(allowed: Shortcuts) -> Self {
        Self { allowed, streak: 0, instant_answers: 0, is_sharing_core: false, is_starting: false }
    }

    pub(super) fn wants_shared_core(&self) -> bool {
        self.allowed.may_share_core && self.instant_answers >= REQUIRED_STREAK && !self.is_starting
    }

    /// Notes whether the child could be moved. If not, it must earn another try.
    pub(super) fn tried_sharing(&mut self, is_sharing: bool) {
        self.is_sharing_core = is_sharing;
        if !is_sharing {
            self.instant_answers = 0;
        }
    }

    pub(super) fn may_leave_stderr_unread(&self) -> bool {
        self.allowed.may_yield && self.streak == REQUIRED_STREAK
    }

    pub(super) fn yields(&self) -> bool {
        self.may_leave_stderr_unread() && (self.allowed.is_on_one_core || self.is_sharing_core)
    }

    /// Counts an answer. Its processor time is known only if it was not [`QUICK`].
    pub(super) fn answered(&mut self, Timing { wall, cpu, .. }: Timing) {
        if std::mem::take(&mut self.is_starting) {
            return;
        }
        self.streak = if wall < INSTANT { REQUIRED_STREAK.min(self.streak + 1) } else { 0 };
        self.instant_answers = match wall {
            _ if wall < INSTANT => self.instant_answers.saturating_add(1),
            _ if wall < QUICK => self.instant_answers,
            _ if cpu < wall / 2 => self.instant_answers.min(REQUIRED_STREAK - RETRY_AFTER),
            _ => 0,
        };
    }

    /// A child that writes to stderr has it read on every move, to keep its log in order.
    pub(super) fn logged(&mut self) {
        self.allowed.may_yield = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PINNED: Shortcuts = Shortcuts {
        is_on_one_core: true,
        may_share_core: false,
        may_yield: true,
        prepares_next_start: false,
    };
    const UNPINNED: Shortcuts = Shortcuts { is_on_one_core: false, may_share_core: true, ..PINNED };

    fn after(mut fast_path: FastPath, count: u32, wall: Duration, cpu: Duration) -> FastPath {
        (0..count).for_each(|_| fast_path.answered(Timing { wall, cpu, ..Timing::default() }));
        fast_path
    }

    fn after_instant(fast_path: FastPath, count: u32) -> FastPath {
        after(fast_path, count, INSTANT / 2, Duration::ZERO)
    }

    #[test]
    fn yielding_is_earned_by_instant_answers_and_lost_by_one_slow_one() {
        let nearly = after_instant(FastPath::new(PINNED), REQUIRED_STREAK - 1);
        assert!(!nearly.yields());
        let earned = after_instant(nearly, 2);
        assert!(earned.yields());
        assert!(!after_instant(after(earned, 1, INSTANT, INSTANT), REQUIRED_STREAK - 1).yields());
    }

    #[test]
    fn there_is_no_yielding_between_cores_or_once_the_child_has_logged() {
        let mut unpinned = after_instant(FastPath::new(UNPINNED), REQUIRED_STREAK);
        assert!(!unpinned.yields());
        unpinned.tried_sharing(true);
        assert!(unpinned.yields());
        unpinned.logged();
        assert!(!after_instant(unpinned, REQUIRED_STREAK).yields());
    }

    #[test]
    fn a_child_that_computes_must_earn_a_shared_core_again_and_one_that_was_kept_waiting_need_not()
    {
        let earned = || after_instant(FastPath::new(UNPINNED), REQUIRED_STREAK);
        assert!(earned().wants_shared_core());
        let computed = after(earned(), 1, QUICK, QUICK);
        assert!(!after_instant(computed, REQUIRED_STREAK - 1).wants_shared_core());
        let waited = after(earned(), 1, 5 * QUICK, INSTANT);
        assert!(!waited.wants_shared_core());
        assert!(after_instant(waited, RETRY_AFTER).wants_shared_core());
    }

    #[test]
    fn a_game_begins_on_all_cores_and_a_slow_start_costs_nothing() {
        let mut fast_path = after_instant(FastPath::new(UNPINNED), REQUIRED_STREAK);
        fast_path.is_starting = true;
        assert!(!fast_path.wants_shared_core());
        assert!(after(fast_path, 1, QUICK, QUICK).wants_shared_core());
    }
}
