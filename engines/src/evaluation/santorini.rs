//! What a position in Santorini is worth.

use bot_arbiter_games::Seat;
use bot_arbiter_games::santorini::Santorini;

use super::Evaluate;

impl Evaluate for Santorini {
    fn evaluate(&self, _: Seat) -> i32 {
        0
    }
}
