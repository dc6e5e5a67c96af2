//! Asks a bundled engine, in this process, for its move in a position of chess.
//!
//! `cargo run -p bot-arbiter-engines --example best_move ["FEN"]`

use std::error::Error;
use std::{env, io};

use bot_arbiter_engines::Builtin;
use serde_json::json;

/// White mates in two, beginning with a1a6.
const PUZZLE: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

fn main() -> Result<(), Box<dyn Error>> {
    let fen = env::args().nth(1).unwrap_or_else(|| PUZZLE.into());
    let start = json!({
        "type": "start", "protocol": 1, "game": "chess", "options": {}, "seed": 1, "limits": {},
        "you": if fen.contains(" b ") { "black" } else { "white" },
        "state": {"fen": fen},
    });
    let turn = json!({"type": "turn", "id": 1, "ply": 0, "played": []});
    let engine = Builtin::from_words(&["alphabeta", "--depth", "8"])?;
    Ok(engine.serve(format!("{start}\n{turn}\n").as_bytes(), io::stdout())?)
}
