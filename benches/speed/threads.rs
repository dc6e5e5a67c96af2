//! How much more the bundled engines search with a second thread.

use bot_arbiter_engines::Builtin;
use bot_arbiter_games::{Options, find};
use serde_json::{Value, json};

use crate::rig::{quantile, show};

const ROUNDS: u64 = 9;
const MOVE_MS: u64 = 250;

/// The nodes of two threads over those of one, on a game's first move.
pub(crate) fn scaling() {
    for (engine, game) in [("alphabeta", "chess"), ("alphabeta", "santorini"), ("mcts", "hex")] {
        let round = |seed| ["1", "2"].map(|threads| nodes(engine, threads, game, seed));
        let rounds: Vec<[f64; 2]> = (0..ROUNDS).map(round).collect();
        let rates: Vec<f64> = rounds.iter().map(|[one, _]| one * 1e3 / MOVE_MS as f64).collect();
        let ratios: Vec<f64> = rounds.iter().map(|[one, two]| two / one).collect();
        show(
            &format!("{engine} in {game}, one thread, median"),
            format!("{:.0} nodes a second", quantile(&rates, 0.5)),
            "",
        );
        show("two threads over one, median", format!("{:.2}x", quantile(&ratios, 0.5)), "1.7x");
    }
}

/// The nodes that an engine reports for the first move of `game`.
fn nodes(engine: &str, threads: &str, game: &str, seed: u64) -> f64 {
    let position = find(game).and_then(|it| it.start(&Options::new(), seed)).expect("a game");
    let state = position.state();
    let start = json!({
        "type": "start", "protocol": 1, "game": game, "options": position.options(),
        "you": state["to_move"], "seed": seed, "limits": {}, "state": state,
    });
    let turn = json!({
        "type": "turn", "id": 1, "ply": 0, "played": [],
        "limit_ms": 2 * MOVE_MS, "budget_ms": MOVE_MS,
    });
    let engine = Builtin::from_words(&[engine, "--threads", threads]).expect("an engine");
    let mut output = Vec::new();
    engine.serve(format!("{start}\n{turn}\n").as_bytes(), &mut output).expect("replies");
    let replies = serde_json::Deserializer::from_slice(&output).into_iter::<Value>();
    replies.flatten().filter_map(|reply| reply["nodes"].as_f64()).last().expect("a count of nodes")
}
