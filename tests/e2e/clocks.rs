//! Time limits on real processes. The clock's unit tests check its arithmetic.

use serde_json::{Value, json};

use crate::harness::{Lab, assert_has, column, items};

/// The first `start` and all the turns that alice is sent in one game.
fn told(flags: &str) -> (Value, Vec<Value>) {
    let lab = Lab::new();
    lab.duel(&["line:record=heard"], &format!("--games 1 {flags}"));
    (lab.heard("heard", "start").remove(0), lab.heard("heard", "turn"))
}

#[test]
fn the_default_is_a_second_a_move() {
    let lab = Lab::new();
    lab.run("match hex ./puppet ./puppet --set size=2 --out run").exits(0);
    let records = lab.records();
    assert_eq!(records.len(), 2);
    let limits = &records[0]["engines"]["x"]["limits"];
    assert_eq!((&limits["move_us"], &limits["margin_us"]), (&json!(1_000_000), &json!(20_000)));
}

#[test]
fn a_turn_has_the_limit_and_a_smaller_budget_but_not_the_margin() {
    let (start, turns) = told("--move-time 20s --margin 5s --cores 1");
    assert_eq!(start["limits"], json!({"move_ms": 20_000, "cores": 1, "plies": 2000}));
    assert_eq!(turns[0]["limit_ms"], 20_000);
    assert!(turns[0]["budget_ms"].as_u64().unwrap() < 20_000);
}

#[test]
fn a_game_clock_alone_lifts_the_move_limit_and_gains_its_increment() {
    let (start, turns) = told("--clock 60s+30s --b clock=90s");
    assert_eq!(start["limits"], json!({"clock_ms": 60_000, "increment_ms": 30_000, "plies": 2000}));
    assert_eq!(turns[0]["clock_ms"], json!({"x": 60_000, "o": 90_000}));
    assert_eq!(turns[0]["limit_ms"], 60_000);
    let left = |seat: &str| turns[1]["clock_ms"][seat].as_u64().unwrap();
    assert!((60_001..90_000).contains(&left("x")) && left("o") < 90_000, "{}", turns[1]);
}

#[test]
fn under_both_limits_the_smaller_holds() {
    assert_eq!(told("--clock 60s --move-time 20s").1[0]["limit_ms"], 20_000);
    assert_eq!(told("--clock 20s --move-time 60s").1[0]["limit_ms"], 20_000);
}

#[test]
fn an_untimed_engine_is_told_no_limit_and_is_waited_for() {
    let lab = Lab::new();
    lab.duel(&["line:record=heard", "turn1:sleep=1200"], "--games 1 --move-time none");
    assert_eq!(lab.records()[0]["reason"], "connected");
    assert!(lab.records()[0]["times_us"][0].as_u64().unwrap() >= 1_000_000);
    let turn = &lab.heard("heard", "turn")[0];
    assert!(turn.get("limit_ms").is_none() && turn.get("budget_ms").is_none(), "{turn}");
}

#[test]
fn a_late_move_loses_though_it_is_legal() {
    let lab = Lab::new();
    let output = lab.duel(&["turn:sleep=600"], "--games 1 --a move_time=100ms");
    let record = &lab.records()[0];
    assert_eq!((&record["reason"], &record["moves"]), (&json!("timeout"), &json!([])));
    assert_has(&output.stdout, "alice lost on time at move 1 (limit 100 ms)");
}

#[test]
fn a_move_within_the_margin_is_in_time() {
    let lab = Lab::new();
    lab.duel(&["turn1:sleep=200"], "--games 1 --move-time 50ms --margin 30s");
    assert_eq!(lab.records()[0]["reason"], "connected");
}

#[test]
fn a_game_clock_runs_out_over_several_moves() {
    let lab = Lab::new();
    lab.play("hex './puppet turn:sleep=200' ./puppet --games 1 --a clock=1100ms");
    let record = &lab.records()[0];
    assert_eq!((&record["reason"], &record["winner"]), (&json!("timeout"), &json!("o")));
    // Five sleeps fit in the clock. A reading that lands on a waking forgives one more, if rarely.
    assert!((2..=16).contains(&items(&record["moves"]).len()), "{record}");
    let charges = items(&record["times_us"]).iter().step_by(2).map(|time| time.as_u64().unwrap());
    assert!((1..=1_120_000).contains(&charges.sum::<u64>()), "{record}");
}

#[test]
fn each_engine_keeps_its_own_limit_in_either_seat() {
    let lab = Lab::new();
    let slow = "'./puppet turn1:sleep=600'";
    lab.play(&format!("hex {slow} {slow} --jobs 2 --b move_time=100ms"));
    assert_eq!(column(&lab.records(), "winner"), json!(["x", "o"]));
    assert_eq!(column(&lab.records(), "reason"), json!(["timeout", "timeout"]));
}

#[test]
fn start_up_is_off_the_clock() {
    let lab = Lab::new();
    lab.duel(&["launch:sleep=1500"], "--games 1 --a clock=1s");
    let record = &lab.records()[0];
    assert_eq!(record["reason"], "connected");
    assert!(record["engines"]["x"]["startup_us"].as_u64().unwrap() >= 1_500_000);
}

#[test]
fn start_up_has_a_limit_of_its_own() {
    let lab = Lab::new();
    let output = lab.duel(&["launch:hang"], "--games 1 --startup 1s");
    assert_has(&output.stdout, "alice lost on time at start-up (limit 1 s)");
}

#[test]
fn a_move_that_only_the_margin_saves_stands_and_is_warned_of_once() {
    let flags = "--a move_time=50ms --margin 30s";
    let stderr = Lab::new().duel(&["turn:sleep=400"], flags).stderr;
    assert_eq!(stderr.matches("past its limit of 50 ms, and only the margin saved it").count(), 1);
    assert!(!Lab::new().duel(&[], "--margin 30s").stderr.contains("margin"));
}
