//! What a position in ChatNoir is worth.

use bot_arbiter_games::Seat;
use bot_arbiter_games::chat_noir::ChatNoir;

use super::Evaluate;

impl Evaluate for ChatNoir {
    fn evaluate(&self, _: Seat) -> i32 {
        0
    }
}
