//! One seat's clock. It is told how long each move took, and never reads the time itself.

use std::time::Duration;

use crate::config::TimeControl;

/// A game clock is budgeted as if this many moves were still to come, or fewer if it repeats.
const MOVES_TO_GO: u32 = 30;

/// The state of one seat's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Clock {
    control: TimeControl,
    /// The game clock with the margin added, so that an overdraft needs no sign.
    credit: Option<Duration>,
    /// The moves that have been charged.
    moves: u32,
}

impl Clock {
    /// A clock before the first move.
    pub fn new(control: TimeControl) -> Self {
        let credit = control.clock.map(|clock| clock.saturating_add(control.margin));
        Self { control, credit, moves: 0 }
    }

    /// The time control that the clock was set up with.
    pub fn control(&self) -> TimeControl {
        self.control
    }

    /// What the game clock shows.
    pub fn remaining(&self) -> Option<Duration> {
        self.credit.map(|credit| credit.saturating_sub(self.control.margin))
    }

    /// On a repeating clock, the moves that are to be made before it gains its time again.
    pub fn moves_to_go(&self) -> Option<u32> {
        self.control.clock_moves.map(|each| each.get() - self.moves % each)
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
        let shares = self.moves_to_go().map_or(MOVES_TO_GO, |moves| moves.min(MOVES_TO_GO - 1) + 1);
        let of_clock = self.remaining().map(|left| {
            (left / shares).saturating_add(self.control.increment / 4 * 3).min(left / 2)
        });
        shorter(of_move, of_clock)
    }

    /// Takes a move's time off the game clock, then adds the increment and any new period.
    pub(crate) fn charge(&mut self, time: Duration) {
        let period = self.control.clock.filter(|_| self.moves_to_go() == Some(1));
        let gain = self.control.increment.saturating_add(period.unwrap_or_default());
        self.moves += 1;
        if let Some(credit) = &mut self.credit {
            *credit = credit.saturating_sub(time).saturating_add(gain);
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
    fn a_repeating_clock_gains_its_time_after_its_moves_and_keeps_what_was_left() {
        let mut clock = clock("none", "2/100ms+1ms");
        let seen = [(); 5].map(|()| {
            let before = (clock.moves_to_go().unwrap(), clock.remaining().unwrap().as_millis());
            clock.charge(ms(31));
            before
        });
        assert_eq!(seen, [(2, 100), (1, 70), (2, 140), (1, 110), (2, 180)]);
        for text in ["0/5m", "/5m", "40/none", "x/5m", "40/"] {
            assert!(TimeControl::default().set_clock(text).is_err(), "{text}");
        }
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
        for control in ["1s", "1s+10ms", "10ms+5s", "1/1s", "40/1s+10ms"] {
            let mut clock = clock("none", control);
            for _ in 0..1000 {
                let budget = clock.budget().unwrap();
                assert!(budget <= clock.limit().unwrap(), "{control}");
                clock.charge(budget);
            }
        }
    }
}
