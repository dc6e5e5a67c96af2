//! `arbiter check`: each item of the list fails for the engine that deserves it, and no other.

use serde_json::{Value, json};

use crate::harness::{IS_PORTABLE, Lab, assert_has, items, puppet};

/// The report on a puppet at Hex, and the names of the items that it failed.
fn check(steps: &[&str], status: i32) -> (Value, Value) {
    let command = format!("check hex {} --set size=3 --move-time 30s --json", puppet(steps));
    let report = Lab::new().run(&command).exits(status).json();
    let failed = items(&report["checks"]).iter().filter(|item| item["status"] == "failed");
    let failed = failed.map(|item| item["name"].clone()).collect();
    assert_eq!(report["passed"], status == 0);
    (report, failed)
}

#[test]
fn a_sound_engine_passes_in_every_game_with_its_figures() {
    for game in ["chat-noir", "hex", "santorini", "chess", "antichess"] {
        let stdout = Lab::new().run(&format!("check {game} builtin:random")).exits(0).stdout;
        for wanted in ["All 9 checks passed", "Start-up time", "Slowest move"] {
            assert_has(&stdout, wanted);
        }
        assert_eq!(stdout.contains("Peak memory"), !IS_PORTABLE);
    }
}

#[test]
fn an_engine_that_is_not_there_fails_the_first_item_and_skips_the_rest() {
    let stdout = Lab::new().run("check hex ./absent").exits(1).stdout;
    assert_has(&stdout, "FAIL  builds");
    assert_has(&stdout, "there is no file ./absent");
    assert_eq!(stdout.matches("skip  ").count(), 8);
}

#[test]
fn a_mistyped_game_option_or_flag_is_the_users_error() {
    for arguments in ["hexx ./puppet", "hex ./puppet --set size=99", "hex ./puppet --clock x"] {
        assert_eq!(Lab::new().run(&format!("check {arguments}")).exits(2).stdout, "");
    }
}

#[test]
fn a_crash_at_launch_fails_the_handshake() {
    let (report, failed) = check(&["launch:log=no config", "launch:exit=3"], 1);
    assert_eq!(failed, json!(["handshakes"]));
    assert_eq!(report["checks"][2]["fault"]["stderr"], "no config");
}

#[test]
fn declining_fails_the_handshake() {
    let steps = [r#"start:say={"type":"error","text":"chess only"}"#, "start:mute"];
    let (report, failed) = check(&steps, 1);
    assert_eq!(failed, json!(["handshakes"]));
    assert_has(&report["checks"][2]["detail"].to_string(), "chess only");
}

#[test]
fn each_seat_is_checked() {
    let steps = [r#"turn@o:say={"type":"move","id":$id,"move":"z9"}"#, "turn@o:mute"];
    assert_eq!(check(&steps, 1).1, json!(["second_seat"]));
}

#[test]
fn an_engine_is_asked_twice_running_in_antichess() {
    let lab = Lab::new();
    let engine = puppet(&["turn:record=heard"]);
    let stdout = lab.run(&format!("check antichess {engine} --move-time 30s")).exits(0).stdout;
    assert_has(&stdout, "a skipped turn");
    let after_its_own = |turn: &Value| turn["ply"] == 1 && turn["played"] == json!(["a1b1"]);
    assert!(lab.heard("heard", "turn").iter().any(after_its_own));
}

#[test]
fn an_engine_that_trips_on_a_new_message_fails_that_item() {
    let lab = Lab::new();
    lab.run(&format!("check hex {} --move-time 30s", puppet(&["line:record=heard"]))).exits(0);
    assert!(lab.heard("heard", "turn").iter().any(|turn| turn["novelty"].is_object()));
    assert_eq!(check(&["novelty:exit=1"], 1).1, json!(["unknown_input"]));
}

#[test]
fn an_engine_that_ignores_its_budget_fails_at_short_limits() {
    assert_eq!(check(&["turn1@x:sleep=300"], 1).1, json!(["short_limits"]));
}

#[test]
fn an_engine_must_exit_cleanly_at_the_end_of_its_input() {
    assert_eq!(check(&["eof:hang"], 1).1, json!(["exits"]));
    assert_eq!(check(&["eof:exit=1"], 1).1, json!(["exits"]));
}

#[test]
fn a_debug_print_is_one_warning_and_no_failure() {
    let (report, _) = check(&["turn:say=thinking"], 0);
    assert_eq!(items(&report["warnings"]).len(), 1);
    assert_has(&report["warnings"].to_string(), "stderr");
}
