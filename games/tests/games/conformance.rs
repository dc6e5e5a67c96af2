//! The suite that every built-in game passes. A game joins it with one line of the table.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_games::chat_noir::ChatNoir;
use bot_arbiter_games::chess::Chess;
use bot_arbiter_games::hex::Hex;
use bot_arbiter_games::santorini::Santorini;
use bot_arbiter_games::{
    Cell, Game, History, Options, Position, Rules, Status, all, conformance, find,
};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use crate::positions::options;
use crate::vectors;

const MAX_PLIES: usize = 400;

/// A line is a game's type, a function that spells every conceivable move, and its rule sets.
macro_rules! suite {
    ($($name:ident: $game:ty, $spellings:ident, $rule_sets:tt;)*) => {
        #[test]
        fn every_game_has_joined_the_suite() {
            assert!(all().map(|about| about.name).eq([$(<$game>::ABOUT.name),*]));
        }

        $(mod $name {
            use super::*;

            fn each(check: impl Fn(&Options)) {
                json!($rule_sets).as_array().unwrap().iter().for_each(|set| check(&options(set.clone())));
            }

            #[test]
            fn move_sequences_number_as_the_vectors_say() {
                vectors::check_perft(&*rules::<$game>());
            }

            #[test]
            fn whole_games_go_as_the_vectors_say() {
                vectors::check_games(&*rules::<$game>());
            }

            #[test]
            fn random_games_pass_the_checks_for_any_rules() {
                each(check_as_any_rules::<$game>);
            }

            #[test]
            fn the_validator_agrees_with_the_generator_on_every_conceivable_move() {
                each(|options| check_validator::<$game>(options, &$spellings()));
            }

            #[test]
            fn picking_a_move_agrees_with_listing_them() {
                each(check_picking::<$game>);
            }

            #[test]
            fn a_key_depends_on_the_position_and_not_on_the_way_there() {
                each(check_keys::<$game>);
            }

            #[test]
            fn a_mutated_state_is_refused_or_plays_soundly() {
                each(check_mutations::<$game>);
            }
        })*
    };
}

suite! {
    chat_noir: ChatNoir, cells, [{}, {"size": 5, "blocked": 12}, {"size": 25, "blocked": 300}];
    hex: Hex, cells, [{}, {"size": 2, "swap": true}, {"size": 4, "swap": true}, {"size": 26}];
    santorini: Santorini, paths, [{}, {"rules": "published"}];
    chess: Chess, uci, [{}];
    antichess: Antichess, uci, [{}, {"rules": "mit-encastle"}, {"draws": false}];
}

fn names(width: u8, height: u8) -> Vec<String> {
    (0..height).flat_map(|y| (0..width).map(move |x| Cell::new(x, y).to_string())).collect()
}

fn joined(heads: &[String], between: &str, tails: &[String]) -> Vec<String> {
    let extend = |head| tails.iter().map(move |tail| format!("{head}{between}{tail}"));
    heads.iter().flat_map(extend).collect()
}

fn cells() -> Vec<String> {
    [names(26, 27), vec!["swap".to_owned()]].concat()
}

fn paths() -> Vec<String> {
    let cells = names(6, 7);
    let steps = joined(&cells, "-", &cells);
    [joined(&steps, "-", &cells), steps, cells].concat()
}

fn uci() -> Vec<String> {
    let steps = joined(&names(8, 8), "", &names(8, 8));
    joined(&steps, "", &["", "q", "r", "b", "n", "k"].map(String::from))
}

fn rules<G: Game>() -> Arc<dyn Rules> {
    find(G::ABOUT.name).unwrap()
}

fn moves_of<G: Game>(history: &History<G>) -> Vec<G::Move> {
    let mut moves = Vec::new();
    history.moves(&mut moves);
    moves
}

/// Every position of `count` random games.
fn positions<G: Game>(options: &Options, count: u64) -> Vec<History<G>> {
    let game = |seed| {
        let mut random = Pcg64Mcg::seed_from_u64(seed);
        let next = move |history: &History<G>| {
            let mut history = history.clone();
            history.play(*moves_of(&history).choose(&mut random)?);
            Some(history)
        };
        std::iter::successors(Some(History::start(options, seed).unwrap()), next)
            .take(2 * MAX_PLIES)
    };
    (0..count).flat_map(game).collect()
}

fn check_as_any_rules<G: Game>(options: &Options) {
    for seed in 0..3 {
        if let Err(failure) = conformance::check_game(&*rules::<G>(), options, seed, MAX_PLIES) {
            panic!("{options:?}: {failure}");
        }
    }
}

/// Spellings that are accepted but not canonical must name a listed move too.
fn check_validator<G: Game>(options: &Options, spellings: &[String]) {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let sample_size = 2_000_000 / spellings.len();
    for history in positions::<G>(options, 8).choose_multiple(&mut random, sample_size.min(300)) {
        let accepted = spellings.iter().filter_map(|text| history.parse_move(text).ok());
        let accepted: BTreeSet<String> = accepted.map(G::spell).collect();
        assert_eq!(accepted, BTreeSet::from_iter(history.legal()), "{}", history.state());

        for legal in moves_of(history) {
            assert_eq!(history.parse_move(&format!(" {legal}\t").to_uppercase()), Ok(legal));
            assert!(!history.game().touches(legal).is_empty());
        }
    }
}

fn check_picking<G: Game>(options: &Options) {
    for history in positions::<G>(options, 3) {
        let (mut listed, mut scratch) = (Vec::new(), Vec::new());
        history.game().moves(&mut listed);
        for index in (0..listed.len().min(60)).chain([listed.len()]) {
            let picked = history.game().pick_move(&mut scratch, |count| {
                assert_eq!(count, listed.len());
                index
            });
            assert_eq!(picked.as_ref(), listed.get(index));
        }
    }
}

fn check_keys<G: Game>(options: &Options) {
    let mut seen = HashMap::new();
    for history in positions::<G>(options, 8) {
        let (key, state) = (history.game().key(), history.state());
        assert_eq!(history.keys().last(), Some(&key));
        assert_eq!(History::<G>::load(options, &state).unwrap().game().key(), key, "{state}");

        let looks = (history.game().picture().to_string(), history.game().status());
        assert_eq!(*seen.entry(key).or_insert_with(|| looks.clone()), looks);
    }
}

fn check_mutations<G: Game>(options: &Options) {
    let mut random = Pcg64Mcg::seed_from_u64(0);
    let positions = positions::<G>(options, 4);
    let mut verdicts = BTreeSet::new();
    for _ in 0..2000 {
        let mut state = positions.choose(&mut random).unwrap().state();
        if state.get("fen").is_some() {
            state = json!({"fen": state["fen"]});
        }
        for _ in 0..random.random_range(1..3) {
            mutate(&mut state, &mut random);
        }
        let loaded = History::<G>::load(options, &state);
        verdicts.insert(loaded.is_ok());
        match loaded {
            Ok(history) => {
                let legal = history.legal();
                assert_eq!(
                    legal.is_empty(),
                    matches!(history.status(), Status::Over(_)),
                    "{state}"
                );
                for text in legal.choose_multiple(&mut random, 3) {
                    let mut next = history.fork();
                    assert_eq!(next.play(text).as_ref(), Ok(text), "{state}");
                    History::<G>::load(options, &next.state()).unwrap();
                }
            }
            Err(why) => {
                let is_inert = |byte| matches!(byte, b' '..=b'~' | b'\n');
                assert!(why.to_string().bytes().all(is_inert), "{why:?}");
            }
        }
    }
    assert_eq!(verdicts.len(), 2, "some mutations load and some do not");
}

/// Changes one small thing somewhere in `value`.
fn mutate(value: &mut Value, random: &mut Pcg64Mcg) {
    let goes_deeper = random.random_bool(0.9);
    match value {
        Value::Object(fields) if goes_deeper && !fields.is_empty() => {
            mutate(fields.values_mut().choose(random).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let index = random.random_range(0..items.len());
            match goes_deeper {
                true => mutate(&mut items[index], random),
                false if random.random() => items.push(items[index].clone()),
                false => items.truncate(index),
            }
        }
        Value::String(text) if goes_deeper && !text.is_empty() => {
            let mut symbols: Vec<char> = text.chars().collect();
            let [here, there] = [(); 2].map(|()| random.random_range(0..symbols.len()));
            let other = "xo#.-/ 01389abfwzKQRBNPkqrnp\u{1b}é".chars().choose(random).unwrap();
            match random.random_range(0..4) {
                0 => symbols.swap(here, there),
                1 => symbols.insert(here, other),
                _ => symbols[here] = other,
            }
            *text = symbols.into_iter().collect();
        }
        Value::Number(_) if goes_deeper => *value = json!(random.random_range(0..6)),
        _ => {
            let others = json!([null, true, -1, 1e30, 256, "", "z99", [], {}]);
            *value = others.as_array().unwrap().choose(random).unwrap().clone();
        }
    }
}
