//! What a position in Antichess is worth.

use bot_arbiter_games::Seat;
use bot_arbiter_games::antichess::Antichess;

use super::Evaluate;

impl Evaluate for Antichess {
    fn evaluate(&self, _: Seat) -> i32 {
        0
    }
}
