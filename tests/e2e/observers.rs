//! Programs that watch a match, and `xobserve`.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items, json_lines, puppet};

fn observer(steps: &[&str]) -> String {
    format!("--observer {}", puppet(&[&["line:mute"], steps].concat()))
}

#[test]
fn every_observer_hears_each_action_board_fault_and_result() {
    let lab = Lab::new();
    let flags = [observer(&["line:record=one"]), observer(&["line:record=two"])].join(" ");
    let illegal = r#"turn2@x:say={"type":"move","id":$id,"move":"z9"}"#;
    lab.duel(&[illegal, "turn2@x:mute"], &format!("--jobs 1 {flags}"));
    assert_eq!(lab.read("one"), lab.read("two"));

    let events = json_lines(&lab.read("one"));
    let (first, second): (Vec<_>, Vec<_>) = events.into_iter().partition(|e| e["number"] == 1);
    let kinds = ["start", "action", "board", "action", "board", "action", "fault", "result"];
    assert_eq!(column(&first, "type"), json!(kinds));
    assert_eq!((&first[5]["move"], &first[7]["reason"]), (&json!("z9"), &json!("illegal_move")));
    let boards: Vec<_> = second.into_iter().filter(|event| event["type"] == "board").collect();
    assert_eq!(column(&boards, "move"), lab.records()[1]["moves"]);
}

#[test]
fn a_slow_observer_is_waited_for_off_the_clocks() {
    let lab = Lab::new();
    let slow = observer(&["board1:sleep=1500", "line:record=events"]);
    let output = lab.duel(&[], &format!("--games 1 --clock 1s {slow}"));
    assert_eq!(output.stderr, "");
    assert_eq!(column(&lab.heard("events", "result"), "reason"), json!(["connected"]));
}

#[test]
fn an_observer_that_stalls_is_dropped_and_the_others_go_on() {
    let lab = Lab::new();
    let flags = [observer(&["board1:hang"]), observer(&["line:record=events"])].join(" ");
    let output = lab.duel(&[], &flags);
    assert_eq!(output.stderr.matches("dropped the observer").count(), 1, "{}", output.stderr);
    assert_has(&output.stderr, "stalled");
    assert_eq!(column(&lab.heard("events", "result"), "reason"), json!(["connected", "connected"]));
}

#[test]
fn an_observer_that_dies_is_dropped_with_a_warning() {
    let lab = Lab::new();
    let output = lab.duel(&[], &observer(&["board1:exit=4"]));
    assert_has(&output.stderr, "warning: dropped the observer");
    assert_eq!(column(&lab.records(), "reason"), json!(["connected", "connected"]));
}

#[test]
fn what_an_observer_prints_stays_out_of_the_json() {
    let output = Lab::new().duel(&[], &format!("--json {}", observer(&["line:say=seen"])));
    assert_eq!(output.json()["games"], 2);
}

#[test]
fn a_missing_observer_is_refused() {
    Lab::new().refuses("hex ./puppet ./puppet --observer ./nobody", &["--observer", "./nobody"]);
}

#[test]
fn xobserve_prints_boards_actions_and_the_winner_and_nothing_else() {
    let lab = Lab::new();
    let output = lab.run("xobserve").exits(0);
    assert_eq!(output.stderr, "");
    let values = json_lines(&output.stdout);
    let (last, game) = values.split_last().unwrap();
    assert!(last.as_str().unwrap().ends_with(" wins"), "{last}");
    let is_board = |value: &Value| {
        items(value).len() == 6
            && items(value).iter().all(|row| row.as_array().is_some_and(|row| row.len() == 6))
    };
    let is_action = |value: &Value| {
        [3, 5].contains(&items(value).len()) && items(value).iter().all(Value::is_string)
    };
    assert!(game.len() > 4 && game.iter().step_by(2).all(is_board), "{}", output.stdout);
    assert!(game[1..].iter().step_by(2).all(is_action), "{}", output.stdout);
    assert!(!lab.path("arbiter-runs").exists());
}

#[test]
fn xobserve_reports_the_misbehaviour_of_a_given_engine() {
    let output = Lab::new().run("xobserve './puppet turn1:exit=1' builtin:random").exits(0);
    let values = json_lines(&output.stdout);
    let [.., fault, result] = &values[..] else { panic!("{}", output.stdout) };
    assert_has(fault.as_str().unwrap(), "puppet crashed");
    assert_eq!(result, "random wins");
}
