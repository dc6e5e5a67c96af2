//! Holds a game to the counts and whole games in `tests/data`, which separate models computed.

use bot_arbiter_games::{Options, Rules, Status, about};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::positions::Board;

const PERFT: &str = include_str!("../data/perft.jsonl");
const GAMES: &str = include_str!("../data/games.jsonl");

#[derive(Deserialize)]
struct Vector<T> {
    game: String,
    options: Options,
    start: Option<Value>,
    #[serde(flatten)]
    expected: T,
}

#[derive(Deserialize)]
struct Counts {
    counts: Vec<u64>,
}

#[derive(Deserialize)]
struct WholeGame {
    moves: Vec<String>,
    legal_counts: Vec<usize>,
    last: Options,
    winner: Option<String>,
    reason: String,
}

/// The lines of `file` that are about `rules`: each one's number, start and expectation.
fn read<T: DeserializeOwned>(file: &str, rules: &dyn Rules) -> Vec<(usize, Board, T)> {
    let mut found = Vec::new();
    for (line, number) in file.lines().zip(1..) {
        if serde_json::from_str::<Vector<Value>>(line).unwrap().game == rules.name() {
            let Vector { options, start, expected, .. } = serde_json::from_str(line).unwrap();
            let position = match start {
                Some(state) => rules.load(&options, &state),
                None => rules.start(&options, 0),
            };
            found.push((number, position.unwrap(), expected));
        }
    }
    assert!(!found.is_empty(), "{} has no vectors", rules.name());
    found
}

pub(crate) fn check_perft(rules: &dyn Rules) {
    for (line, position, Counts { counts }) in read(PERFT, rules) {
        for (count, depth) in counts.into_iter().zip(1..) {
            assert_eq!(position.perft(depth), Ok(count), "line {line}, depth {depth}");
        }
    }
}

pub(crate) fn check_games(rules: &dyn Rules) {
    for (line, mut position, game) in read::<WholeGame>(GAMES, rules) {
        assert_eq!(game.moves.len(), game.legal_counts.len(), "line {line}");
        for (text, count) in game.moves.iter().zip(game.legal_counts) {
            assert_eq!(position.legal().len(), count, "line {line}, before {text}");
            assert_eq!(position.play(text).as_ref(), Ok(text), "line {line}");
        }
        let Status::Over(outcome) = position.status() else { panic!("line {line} goes on") };
        let winner = outcome.winner.map(|seat| rules.seats()[seat]);
        assert_eq!((winner, &*outcome.reason), (game.winner.as_deref(), &*game.reason), "{line}");
        assert!(about(rules.name()).unwrap().reasons.contains(&&*game.reason));

        let state = position.state();
        assert_eq!(state.get("to_move"), Some(&Value::Null), "line {line}");
        for (field, value) in &game.last {
            assert_eq!(&state[field], value, "line {line}, {field}");
        }
        let loaded = rules.load(&position.options(), &state).unwrap();
        if game.reason != "repetition" {
            assert_eq!(loaded.status(), position.status(), "line {line}, loaded again");
        }
    }
}
