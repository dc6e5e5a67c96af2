//! A person at the terminal, whose lines are given on stdin.

use std::fs::File;

use serde_json::json;

use crate::harness::{Lab, Output, assert_has};

pub(crate) fn typing(lab: &Lab, lines: &str, arguments: &str) -> Output {
    lab.write("typed", lines);
    let mut command = lab.match_command(arguments);
    lab.start(command.stdin(File::open(lab.path("typed")).unwrap())).finish()
}

#[test]
fn an_illegal_move_is_explained_and_asked_for_again() {
    let lab = Lab::new();
    let lines = "z9\n\nnonsense\nmoves\n(1 0)\na1\nB2\r\n(1, 2)";
    let output = typing(&lab, lines, "hex human ./puppet --set size=3").exits(0);
    for wanted in
        ["z9 is off the board", "a1 is taken", "The legal moves: a1 b1", "x to move>", "a b c"]
    {
        assert_has(&output.stderr, wanted);
    }
    let [game] = &lab.records()[..] else { panic!("a person plays one game") };
    assert_eq!(game["moves"], json!(["b1", "a1", "b2", "c1", "b3"]));
    assert_eq!((&game["winner"], &game["faults"]), (&json!("x"), &json!([])));
    assert_eq!(game["engines"]["x"]["limits"]["move_us"], json!(null));
    lab.run("verify run").exits(0);
}

#[test]
fn two_people_share_the_keyboard_and_one_can_resign() {
    let lab = Lab::new();
    let output = typing(&lab, "e2e4\ne7e5\nresign\n", "chess human human --json").exits(0);
    assert_eq!(output.json()["games"], 1);
    let game = &lab.records()[0];
    assert_eq!((&game["winner"], &game["reason"]), (&json!("black"), &json!("resign")));
}

#[test]
fn the_end_of_input_scores_nothing() {
    let lab = Lab::new();
    assert_has(&typing(&lab, "a1\n", "hex human builtin:random").exits(2).stderr, "input ended");
    assert!(lab.records().is_empty());
}
