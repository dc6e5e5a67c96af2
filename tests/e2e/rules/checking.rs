//! `arbiter check-game`, on rules that are sound and on each kind of flaw.

use serde_json::json;

use super::nim;
use crate::harness::{Lab, assert_has, items};

#[test]
fn sound_rules_pass_whether_or_not_they_are_built_in() {
    let report = nim("").run("check-game nim --games 20 --json").exits(0).json();
    let passed = json!({"game": "nim", "passed": true, "games": 20, "failure": null, "notes": []});
    assert_eq!(report, passed);
    let stdout = Lab::new().run("check-game hex --set size=4 --games 3").exits(0).stdout;
    assert_has(&stdout, "hex did not contradict itself in 3 games");
}

#[test]
fn each_flaw_is_shown_in_as_few_moves_as_it_can_be() {
    for (flaw, wanted, moves) in [
        ("refuse", "as legal, yet refuses it", 2),
        ("restless", "the game is over, yet it lists moves", 2),
        ("crash", "the heap fell over", 2),
        ("unseeded", "one seed and the same moves give two positions", 0),
        ("choke", "which must be refused, the rules program failed: it crashed", 0),
        ("no-start", "the heap fell over", 0),
        ("stillborn", "the heap fell over", 0),
    ] {
        let report = nim(flaw).run("check-game nim --games 30 --json").exits(1).json();
        assert_eq!(report["passed"], false);
        assert_has(report["failure"]["problem"].as_str().unwrap(), wanted);
        assert_eq!(items(&report["failure"]["moves"]).len(), moves, "{report}");
    }
}

#[test]
fn a_failure_is_printed_with_its_game() {
    let stdout = nim("refuse").run("check-game nim --set heap=2").exits(1).stdout;
    assert_has(&stdout, "yet refuses it: not today");
    assert_has(&stdout, "The shortest failing game found: seed 0, at the start");
}

#[test]
fn a_game_that_does_not_end_passes_with_a_note() {
    let stdout = nim("endless").run("check-game nim --games 2").exits(0).stdout;
    assert_has(&stdout, "the game from seed 0 had not ended after");
}

#[test]
fn a_wrong_option_is_not_a_failure_of_the_rules() {
    assert_has(&nim("").run("check-game nim --set heap=0").exits(2).stderr, "1 to 20 stones");
}
