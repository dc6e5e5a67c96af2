//! What a position in Hex is worth.

use bot_arbiter_games::Seat;
use bot_arbiter_games::hex::Hex;

use super::Evaluate;

impl Evaluate for Hex {
    fn evaluate(&self, _: Seat) -> i32 {
        0
    }
}
