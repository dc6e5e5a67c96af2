//! What a position in Chess is worth.

use bot_arbiter_games::Seat;
use bot_arbiter_games::chess::Chess;

use super::Evaluate;

impl Evaluate for Chess {
    fn evaluate(&self, _: Seat) -> i32 {
        0
    }
}
