//! `arbiter standings`, and the tables that it shares with a run.

use serde_json::{Value, json};

use super::{QUITTER, engine, lasting, randoms, rows};
use crate::harness::{Lab, assert_has, repository};

#[test]
fn standings_are_worked_out_again_from_the_folder_alone() {
    let lab = Lab::new();
    let engines = randoms("abc") + &engine("d", "./puppet");
    let result = lab.tournament("games = 6", &engines, "--json").json();
    let shown = lab.tournament("games = 6", &engines, "").stdout;
    ["puppet", "t.toml"].iter().for_each(|name| std::fs::remove_file(lab.path(name)).unwrap());
    assert_eq!(lasting(lab.run("standings run --json").exits(0).json()), lasting(result));
    assert_has(&shown, &lab.run("standings run").exits(0).stdout);
}

#[test]
fn an_entrant_that_is_left_out_might_never_have_entered() {
    let lab = Lab::new();
    lab.tournament("games = 6", &randoms("abcd"), "");
    let without = lab.run("standings run --without b --json").exits(0).json();
    let never = Lab::new().tournament("games = 6", &randoms("acd"), "--json").json();
    assert_eq!(lasting(without), lasting(never));
    assert_has(&lab.run("standings run --without z").exits(2).stderr, "are: a, b, c, d");
    let nobody = "standings run --without a --without b --without c --without d";
    assert_has(&lab.run(nobody).exits(0).stdout, "Engine");
}

#[test]
fn the_terminal_shows_the_ranking_the_cross_table_and_the_seats() {
    let engines = engine("q", QUITTER) + &engine("b", "./puppet") + &engine("a", "./puppet");
    let stdout = Lab::new().tournament("", &engines, "").stdout;
    let words = stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, "1 a 3 75.0% 3 0 1 0 2/2 1/2 ");
    assert_has(&words, "# Points against 1 2 3 1 a . 1 2 2 b 1 . 2 3 q 0 0 . ");
    assert_has(&words, "x 4 66.7% 4 0 2 0 o 2 33.3% 2 0 4 0");
}

#[test]
fn a_name_stays_inert_in_every_table_and_notice() {
    let engines = engine("\x1b[2J", "./puppet").repeat(3) + &engine("\x1b[3J", "./gone");
    let output = Lab::new().tournament("", &engines, "");
    assert_has(&output.stdout, r"\x1b[2J");
    assert!(!(output.stdout + &output.stderr).contains('\x1b'));
}

/// Every later version must pair and rank the stored run alike, so it is never regenerated.
#[test]
fn a_stored_swiss_keeps_its_standings() {
    let lab = Lab::new();
    let run = |command| {
        let mut command = lab.command(command);
        lab.start(command.arg(repository("tests/fixtures/swiss-of-7"))).finish().exits(0)
    };
    assert_has(&run("verify").stdout, "Verified 24 games");
    let result = run("standings --json").json();
    assert_eq!((&result["games"], &result["complete"]), (&json!(24), &json!(true)));
    let pinned: Value = json!([
        ["fay", 6, false, 91.7],
        ["dee", 5, false, 0.0],
        ["ben", 5, false, 0.0],
        ["cy", 5, true, null],
        ["eve", 4, true, -91.7],
        ["ann", 4, true, null],
        ["gus", 3, true, null],
    ]);
    assert_eq!(rows(&result, ["name", "points", "bye", "elo"]), pinned);
}
