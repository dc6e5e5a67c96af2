//! An engine for Arbiter that plays every game. Write yours in `choose_move`.
//! stdout is for the protocol, so debug with `eprintln!` or `dbg!`.

mod json;
#[allow(dead_code)] // not needed to play at random
mod position;

use json::{quote, Json};

/// What the engine remembers during one game.
struct Bot {
    #[allow(dead_code)] // not needed to play at random
    start: Json,
    random_state: u64,
}

impl Bot {
    /// Returns the move to play.
    ///
    /// - `self.start["you"]`: your seat; `"game"` and `"options"` say what is played
    /// - `turn["state"]`: the position; `arbiter games GAME` explains it
    /// - `turn["legal"]`: the legal moves, as strings
    /// - `turn["budget_ms"]`: the time that is safe to spend, or `Json::Null` if there is no limit
    /// - `position::Position::of(&self.start, turn)`: where to begin looking ahead
    fn choose_move(&mut self, turn: &Json) -> String {
        let legal = turn["legal"].items();
        let chosen = &legal[self.random_below(legal.len())];
        chosen.as_str().expect("a move is a string").to_string()
    }

    /// Sets up for a game, off the clock. Each game gets a new `Bot`.
    fn new(start: Json) -> Self {
        let random_state = start["seed"].as_u64().expect("a start has a seed");
        Self { start, random_state }
    }

    /// A number from 0 to `limit - 1`, from a linear congruential generator.
    fn random_below(&mut self, limit: usize) -> usize {
        self.random_state = self.random_state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.random_state >> 33) as usize % limit
    }
}

/// Answers `start` and `turn` until the input ends, and ignores every other message.
/// `println!` flushes each line by itself.
fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut bot = None;
    while let Some(message) = Json::read()? {
        match message["type"].as_str() {
            // Delete this arm once you generate moves from the state yourself.
            Some("start")
                if message["withheld"].items().contains(&Json::String("legal".into())) =>
            {
                let text = quote("I need the legal moves, and they are withheld");
                println!(r#"{{"type":"error","text":{text}}}"#);
            }
            Some("start") => {
                bot = Some(Bot::new(message));
                println!(r#"{{"type":"ready","name":"rust-starter"}}"#);
            }
            Some("turn") => {
                let bot = bot.as_mut().ok_or("a turn came before the start")?;
                let id = message["id"].as_u64().ok_or("a turn has no id")?;
                let chosen = quote(&bot.choose_move(&message));
                println!(r#"{{"type":"move","id":{id},"move":{chosen}}}"#);
            }
            _ => {}
        }
    }
    Ok(())
}
