//! The games that `new-game --like` writes.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, json_lines};

const GAMES: [&str; 5] = ["connect-four", "kalah", "pig", "liars-dice", "tron"];

fn like(name: &str) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("new-game game --like {name}")).exits(0);
    lab
}

/// The program's replies. A request with no `options` gets the defaults.
fn ask(lab: &Lab, requests: &[Value]) -> Vec<Value> {
    let options = requests.iter().any(|request| request["type"] != "describe");
    let options = options.then(|| ask(lab, &[json!({"type": "describe"})])[0]["options"].take());
    let mut python = Command::new("python3");
    python.arg(lab.path("game/rules.py")).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = python.spawn().unwrap();
    for mut request in requests.iter().cloned() {
        request.as_object_mut().unwrap().entry("options").or_insert(json!(options));
        writeln!(child.stdin.as_mut().unwrap(), "{request}").unwrap();
    }
    let replies = json_lines(&String::from_utf8_lossy(&child.wait_with_output().unwrap().stdout));
    assert_eq!(replies.len(), requests.len(), "it crashed at {:?}", requests.get(replies.len()));
    replies
}

fn apply(lab: &Lab, state: &Value, text: &str) -> Value {
    ask(lab, &[json!({"type": "apply", "state": state, "move": text, "seed": 1})]).remove(0)
}

#[test]
fn an_example_is_found_however_it_is_spelt_and_an_unknown_one_lists_the_rest() {
    assert_has(&like("\"Liar's Dice\"").read("game/rules.py"), "NAME = \"liars-dice\"");
    let lab = Lab::new();
    let refusal = lab.run("new-game game --like ludo").exits(2).stderr;
    GAMES.iter().for_each(|name| assert_has(&refusal, name));
    assert!(!lab.path("game").exists());
}

#[test]
#[ignore = "needs python3"]
fn every_example_passes_check_game_and_plays_a_match_that_verifies() {
    for name in GAMES {
        let lab = like(name);
        lab.run("check-game game --games 2").exits(0);
        lab.try_match("game builtin:random builtin:random --games 2 --move-time 30s").exits(0);
        assert_eq!(column(&lab.records(), "faults"), json!([[], []]), "{name}");
        lab.run("verify run --rules game").exits(0);
    }
}

#[test]
#[ignore = "needs python3"]
fn every_example_has_rules_in_words_draws_only_when_asked_and_refuses_a_spoilt_state() {
    for name in GAMES {
        let lab = like(name);
        let start = |picture| json!({"type": "start", "seed": 1, "picture": picture});
        let told = ask(&lab, &[json!({"type": "describe"}), start(true), start(false)]);
        assert!(told[0]["rules"].is_string() && told[1]["picture"].is_object(), "{name}");
        assert!(told[2]["picture"].is_null() && told[2]["pictures"].is_null(), "{name}");
        let mut spoilt = Vec::new();
        for field in told[1]["state"].as_object().unwrap().keys() {
            for junk in [json!(true), json!(-1), json!("?"), json!([[]]), json!({"red": [{}]})] {
                let mut state = told[1]["state"].clone();
                state[field] = junk;
                spoilt.push(json!({"type": "start", "state": state}));
            }
        }
        for (request, reply) in spoilt.iter().zip(ask(&lab, &spoilt)) {
            assert_eq!(reply["type"], "refused", "{name} accepts {request}");
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn kalah_has_the_perft_count_of_openspiels_and_captures_and_sweeps() {
    let lab = like("kalah");
    assert_eq!(lab.run("perft game 5 --json").exits(0).json()["total"], 4690);
    let pits = json!({"south": [1, 0, 0, 0, 0, 0], "north": [2, 0, 0, 0, 5, 0]});
    let state = json!({"pits": pits, "stores": {"south": 0, "north": 0}, "to_move": "south"});
    let end = apply(&lab, &state, "1");
    assert_eq!(json!([end["winner"], end["scores"]]), json!(["south", {"south": 6, "north": 2}]));
}

#[test]
#[ignore = "needs python3"]
fn in_pig_a_one_loses_the_stake_and_holding_banks_it() {
    let lab = like("pig");
    let state =
        json!({"banked": {"red": 90, "blue": 0}, "at_stake": 10, "die": 4, "to_move": "red"});
    assert_eq!(apply(&lab, &state, "hold")["winner"], "red");
    let roll = |seed| json!({"type": "apply", "state": state, "move": "roll", "seed": seed});
    let mut faces = std::collections::BTreeSet::new();
    for reply in ask(&lab, &(0..40).map(roll).collect::<Vec<_>>()) {
        let die = reply["state"]["die"].as_u64().unwrap();
        let wanted = if die == 1 { json!(["blue", 0]) } else { json!(["red", 10 + die]) };
        assert_eq!(json!([reply["to_move"], reply["state"]["at_stake"]]), wanted);
        faces.insert(die);
    }
    assert_eq!(faces.len(), 6);
}

#[test]
#[ignore = "needs python3"]
fn in_liars_dice_the_opponents_dice_change_nothing_that_a_seat_sees_until_the_call() {
    let lab = like("liars-dice");
    let [few, many] = [[1, 1, 2, 2, 3], [5, 5, 5, 6, 6]].map(|red| {
        let dice = json!({"red": red, "blue": [1, 2, 3, 4, 5]});
        apply(&lab, &json!({"dice": dice, "calls": [], "to_move": "red"}), "4x5")
    });
    let blues = |it: &Value| {
        json!([it["views"]["blue"], it["pictures"]["blue"], it["seen"]["blue"], it["legal"]])
    };
    assert_eq!(blues(&few), blues(&many));
    assert_ne!(few["pictures"]["red"], many["pictures"]["red"]);
    assert_eq!(apply(&lab, &few["state"], "liar")["winner"], "blue");
    assert_eq!(apply(&lab, &many["state"], "liar")["winner"], "red");
}

#[test]
#[ignore = "needs python3"]
fn in_tron_riders_that_meet_draw_and_one_that_hits_a_trail_or_the_edge_loses() {
    let state = json!({"board": ["R.B.", "r...", "....", "...."], "crashed": []});
    let requests = [("right", "left"), ("down", "down"), ("right", "up")].map(
        |(red, blue)| json!({"type": "apply", "state": state, "moves": {"red": red, "blue": blue}}),
    );
    let ends = ask(&like("tron"), &requests);
    assert_eq!(column(&ends, "winner"), json!([null, "blue", "red"]));
    assert_eq!(ends[0]["reason"], "both_crashed");
}
