//! One seat's clock. It is told how long each move took, and never reads the time itself.

use std::time::Duration;

use crate::config::TimeControl;

/// A game clock is budgeted as if this many moves were always still to come.
const MOVES_TO_GO: u32 = 30;

/// The state of one seat's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    control: TimeControl,
    /// The game clock with the margin added, so that an overdraft needs no sign.
    credit: Option<Duration>,
}

impl Clock {
    /// A clock before the first move.
    pub fn new(control: TimeControl) -> Self {
        Self { control, credit: control.clock.map(|clock| clock.saturating_add(control.margin)) }
    }

    /// The time control that the clock was set up with.
    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// What the game clock shows.
    pub fn remaining(&self) -> Option<Duration> {
        self.credit.map(|credit| credit.saturating_sub(self.control.margin))
    }

    /// The limit that the player is told for its next move.
    pub fn limit(&self) -> Option<Duration> {
        shorter(self.control.move_time, self.remaining())
    }

    /// What the game clock shows once the next move has run out of time.
    #[doc(hidden)]
    pub fn after_timeout(&self) -> Option<Duration> {
        Some(self.remaining()?.saturating_sub(self.limit()?))
    }

    /// The longest that the next move can take without losing.
    pub fn allowance(&self) -> Option<Duration> {
        let for_move = self.control.move_time.map(|time| time.saturating_add(self.control.margin));
        shorter(for_move, self.credit)
    }

    /// Whether a move that took `time` is in time.
    pub fn allows(&self, time: Duration) -> bool {
        self.allowance().is_none_or(|allowance| time <= allowance)
    }

    /// A share of the time that is safe to spend on every move.
    pub fn budget(&self) -> Option<Duration> {
        let of_move = self.control.move_time.map(|time| time - time / 10);
        let of_clock = self.remaining().map(|left| {
            (left / MOVES_TO_GO).saturating_add(self.control.increment / 4 * 3).min(left / 2)
        });
        shorter(of_move, of_clock)
    }

    /// Takes a move's time off the game clock, then adds the increment.
    pub(crate) fn charge(&mut self, time: Duration) {
        if let Some(credit) = &mut self.credit {
            *credit = credit.saturating_sub(time).saturating_add(self.control.increment);
        }
    }
}

/// The tighter of two limits, either of which may not apply.
fn shorter(a: Option<Duration>, b: Option<Duration>) -> Option<Duration> {
    a.into_iter().chain(b).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NANOSECOND: Duration = Duration::from_nanos(1);

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clock(move_time: &str, clock: &str) -> Clock {
        let mut control = TimeControl { margin: ms(20), ..TimeControl::default() };
        control.set_move_time(move_time).unwrap();
        control.set_clock(clock).unwrap();
        Clock::new(control)
    }

    #[test]
    fn a_move_loses_one_nanosecond_past_the_limit_and_the_margin() {
        let clock = clock("1s", "none");
        assert_eq!((clock.limit(), clock.budget()), (Some(ms(1000)), Some(ms(900))));
        assert!(clock.allows(ms(1020)));
        assert!(!clock.allows(ms(1020) + NANOSECOND));
    }

    #[test]
    fn an_overdraft_carries_over() {
        let mut clock = clock("none", "100ms");
        clock.charge(ms(115));
        assert_eq!((clock.limit(), clock.allowance()), (Some(ms(0)), Some(ms(5))));
    }

    #[test]
    fn the_increment_comes_after_the_check() {
        let mut clock = clock("none", "100ms+1s");
        assert!(!clock.allows(ms(121)));
        clock.charge(ms(110));
        assert_eq!(clock.remaining(), Some(ms(990)));
    }

    #[test]
    fn with_both_limits_the_smaller_applies() {
        let mut clock = clock("1s", "1500ms");
        assert_eq!(clock.limit(), Some(ms(1000)));
        clock.charge(ms(900));
        assert_eq!(clock.limit(), Some(ms(600)));
    }

    #[test]
    fn fractions_of_a_millisecond_add_up() {
        let mut clock = clock("none", "1s");
        (0..1000).for_each(|_| clock.charge(Duration::from_nanos(900_001)));
        assert_eq!(clock.remaining(), Some(ms(100) - Duration::from_micros(1)));
    }

    #[test]
    fn an_untimed_move_may_take_any_time() {
        let clock = clock("none", "none");
        assert_eq!((clock.limit(), clock.budget()), (None, None));
        assert!(clock.allows(Duration::MAX));
    }

    #[test]
    fn spending_the_budget_every_move_never_loses() {
        for control in ["1s", "1s+10ms", "10ms+5s"] {
            let mut clock = clock("none", control);
            for _ in 0..1000 {
                let budget = clock.budget().unwrap();
                assert!(budget <= clock.limit().unwrap(), "{control}");
                clock.charge(budget);
            }
        }
    }
}
