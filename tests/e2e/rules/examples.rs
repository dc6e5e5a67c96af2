//! Real rules programs: the Connect Four that `new-game` writes, and Reversi in C.

use std::fs;

use serde_json::json;

use crate::harness::{Lab, assert_has, column, items, repository};
use crate::site::serve;

pub(super) fn connect_four() -> Lab {
    let lab = Lab::new();
    lab.run("new-game four").exits(0);
    lab
}

pub(super) fn reversi() -> Lab {
    let lab = Lab::new();
    let sources = repository("tests/reversi").read_dir().unwrap().map(Result::unwrap);
    for file in sources.filter(|entry| entry.path().is_file()) {
        let copy = format!("reversi/{}", file.file_name().display());
        lab.write(&copy, fs::read(file.path()).unwrap());
    }
    lab
}

/// The counts for depths 1, 2 and so on.
#[track_caller]
fn assert_perft(lab: &Lab, game: &str, counts: &[u64]) {
    for (depth, count) in (1..).zip(counts) {
        let counted = lab.run(&format!("perft {game} {depth} --json")).exits(0).json();
        assert_eq!(counted["total"], *count, "at depth {depth}");
    }
}

#[test]
fn new_game_overwrites_nothing() {
    let lab = Lab::new();
    lab.write("four/README.md", "mine");
    assert_has(&lab.run("new-game four").exits(2).stderr, "README.md already exists");
    assert_eq!(lab.read("four/README.md"), "mine");
    assert!(!lab.path("four/rules.py").exists());
}

#[test]
fn new_game_suggests_a_path_that_is_not_a_built_in_games_name() {
    assert_has(&Lab::new().run("new-game hex").exits(0).stdout, "arbiter check-game ./hex\n");
}

#[test]
#[ignore = "needs python3"]
fn connect_four_passes_check_game_and_has_the_known_perft_counts() {
    let lab = connect_four();
    lab.run("check-game four --games 5").exits(0);
    assert_perft(&lab, "four", &[7, 49, 343, 2401, 16807]);
}

#[test]
#[ignore = "needs python3"]
fn the_python_starter_plays_connect_four() {
    let lab = connect_four();
    lab.run("new python bot").exits(0);
    lab.try_match("four bot builtin:random --games 2 --startup 60s").exits(0);
    assert_eq!(column(&lab.records(), "faults"), json!([[], []]));
    lab.run("verify run --rules four").exits(0);
}

#[test]
#[ignore = "needs python3"]
fn a_person_drops_a_disc_in_connect_four() {
    let lab = connect_four();
    let (offered, game) = serve(&lab, "play four human human").1[0].make_first_move();
    let cells = items(&game["frame"]["picture"]["cells"]);
    let filled: Vec<_> = cells.iter().filter(|cell| cell["piece"].is_object()).collect();
    assert_eq!((cells.len(), filled.len()), (42, 1));
    assert!(items(&offered["touches"]).contains(&filled[0]["name"]), "{offered}");
}

#[test]
#[ignore = "needs cc"]
fn reversi_passes_check_game_and_has_the_published_perft_counts() {
    let lab = reversi();
    lab.run("check-game reversi --games 10").exits(0);
    assert_perft(&lab, "reversi", &[4, 12, 56, 244, 1396, 8200, 55092]);
}
