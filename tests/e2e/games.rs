//! The five games: played, listed, explained and counted.

use serde_json::json;

use crate::harness::{Lab, assert_has, column, items, quote, repository};

const GAMES: [&str; 5] = ["chat-noir", "hex", "santorini", "chess", "antichess"];

fn finishes_every_game(engine: &str) {
    let variants = ["santorini --set rules=published", "antichess --set rules=mit-encastle"];
    for game in GAMES.into_iter().chain(variants) {
        let lab = Lab::new();
        lab.play(&format!("{game} {engine} builtin:random --seed 3"));
        let records = lab.records();
        assert_eq!(column(&records, "faults"), json!([[], []]), "{game}");
        assert!(records.iter().all(|record| items(&record["moves"]).len() > 3), "{game}");
    }
}

#[test]
fn an_engine_that_reads_the_legal_moves_finishes_every_game() {
    finishes_every_game("./puppet");
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_finishes_every_game() {
    let starter = repository("engines/starters/python/bot.py");
    finishes_every_game(&quote(&format!("python3 {}", quote(starter.to_str().unwrap()))));
}

#[test]
fn one_seed_gives_the_same_games_however_they_are_run() {
    for game in GAMES {
        let played = |flags: &str| {
            let lab = Lab::new();
            let engines = "builtin:random builtin:random";
            lab.play(&format!("{game} {engines} --games 6 --opening-moves 2 {flags}"));
            ["start", "moves", "winner"].map(|field| column(&lab.records(), field))
        };
        let alone = played("--seed 5 --jobs 1");
        assert_eq!(alone, played("--seed 5 --jobs 4"), "{game}");
        assert_eq!(alone, played("--seed 5 --jobs 2 --reuse"), "{game}");
        assert_ne!(alone, played("--seed 6 --jobs 1 --reuse"), "{game}");
    }
}

#[test]
fn every_game_is_listed_and_explained() {
    let lab = Lab::new();
    let list = lab.run("games").exits(0).stdout;
    for game in GAMES {
        assert!(list.lines().any(|line| line.starts_with(game)), "{game} is not in:\n{list}");
        let page = lab.run(&format!("games {game}")).exits(0).stdout;
        for section in ["\nRules\n", "\nOptions\n", "\nNotation\n", "\nBoard\n", "a "] {
            assert_has(&page, section);
        }
    }
}

#[test]
fn perft_prints_its_count_as_the_last_line() {
    let lab = Lab::new();
    for (arguments, count) in [
        ("chess 3", "8902"),
        ("chess 3 --start '8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1'", "2812"),
        ("hex 3 --set size=3", "504"),
        ("hex 0", "1"),
    ] {
        let output = lab.run(&format!("perft {arguments}")).exits(0);
        assert_eq!(output.stdout.lines().last(), Some(count), "{arguments}");
    }
}
