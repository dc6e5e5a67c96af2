//! The schedule of a match, what engines are sent, and the flags that change either.

use serde_json::json;

use crate::harness::{Lab, assert_has, column, items};

#[test]
fn games_come_in_pairs_with_one_start_and_the_seats_swapped() {
    let lab = Lab::new();
    lab.play("chat-noir ./puppet ./puppet --a name=ann --b name=ben --games 3 --seed 1");
    let records = lab.records();
    let (first, swapped) =
        (json!({"keeper": "ann", "cat": "ben"}), json!({"keeper": "ben", "cat": "ann"}));
    assert_eq!(column(&records, "players"), json!([first, swapped, first]));
    assert_eq!(records[0]["start"], records[1]["start"]);
    assert_ne!(records[0]["start"], records[2]["start"]);
}

#[test]
fn an_engine_is_sent_every_move_once_with_its_own_and_the_forced_ones() {
    let lab = Lab::new();
    lab.duel(&["line:record=heard"], "--games 1 --opening-moves 2");
    let requests = [lab.heard("heard", "turn"), lab.heard("heard", "end")].concat();
    let played: Vec<_> = requests.iter().flat_map(|r| items(&r["played"])).collect();
    let record = &lab.records()[0];
    assert_eq!((json!(played), &record["forced"]), (record["moves"].clone(), &json!(2)));
    assert_eq!(requests.last().unwrap()["winner"], record["winner"]);
    assert!(!lab.read("heard").contains("random"), "the opponent's name was sent");
}

#[test]
fn an_engine_is_not_sent_what_it_omits() {
    let lab = Lab::new();
    let ready = r#"start:say={"type":"ready","omit":["state"]}"#;
    lab.duel(&["line:record=heard", ready, "start:mute"], "--games 1");
    let turn = &lab.heard("heard", "turn")[0];
    assert!(turn.get("state").is_none() && turn.get("legal").is_some(), "{turn}");
}

#[test]
fn withheld_legal_moves_are_announced_and_not_sent() {
    let lab = Lab::new();
    lab.duel(&["line:record=heard", "turn:exit=0"], "--withhold legal --jobs 1");
    assert_eq!(lab.heard("heard", "start")[0]["withheld"], json!(["legal"]));
    let turn = &lab.heard("heard", "turn")[0];
    assert!(turn.get("legal").is_none() && turn.get("state").is_some(), "{turn}");
    assert_eq!(items(&lab.records()[1]["moves"]).len(), 1, "builtin:random needs no list");
}

#[test]
fn the_move_limit_draws_a_game() {
    let lab = Lab::new();
    lab.duel(&[], "--games 1 --move-limit 3");
    let record = &lab.records()[0];
    assert_eq!((&record["reason"], items(&record["moves"]).len()), (&json!("move_limit"), 3));
    assert_eq!(record["points"], json!({"x": 0.5, "o": 0.5}));
}

#[test]
fn a_run_without_out_or_seed_prints_both() {
    let lab = Lab::new();
    let stdout = lab.run("match hex ./puppet ./puppet --set size=2").exits(0).stdout;
    let folder = stdout.lines().last().unwrap().strip_prefix("Saved in ").unwrap();
    assert!(folder.starts_with("arbiter-runs/"), "{folder}");
    let manifest: serde_json::Value = lab.read(&format!("{folder}/run.json")).parse().unwrap();
    assert_has(&stdout, &format!("seed {}", manifest["seed"]));
}

#[test]
fn a_folder_takes_more_games_but_no_other_settings() {
    let lab = Lab::new();
    lab.play("hex ./puppet builtin:random --set size=3");
    let before = lab.read("run/games.jsonl");
    let result = lab.play("hex ./puppet builtin:random --set size=3 --games 5 --json").json();
    assert_eq!((&result["games"], &result["played"]), (&json!(5), &json!(3)));
    assert!(lab.read("run/games.jsonl").starts_with(&before));
    let refusal = lab.try_match("hex ./puppet builtin:random --set size=4 --games 6").exits(2);
    assert_has(&refusal.stderr, "size was 3, and would be 4");
    assert_eq!(lab.records().len(), 5);
}

#[test]
fn logs_are_kept_of_a_clean_game_only_on_request() {
    let lab = Lab::new();
    lab.duel(&["start:log=hello"], "");
    assert!(!lab.path("run/logs").exists());

    let lab = Lab::new();
    lab.duel(&["start:log=hello", "line:record=heard"], "--games 1 --keep-logs");
    let logs = format!("run/{}", lab.records()[0]["engines"]["x"]["logs"].as_str().unwrap());
    assert_eq!(lab.read(&format!("{logs}.stderr")), "hello\n");
    assert_eq!(lab.read(&format!("{logs}.input.jsonl")), lab.read("heard"));
}
