//! What a rules program does wrong is the host's failure, and never an engine's.

use std::process::Command;

use serde_json::json;

use super::{PUPPETS, nim};
use crate::harness::{Lab, assert_has, column, json_lines, puppet};
use crate::tournaments::COMMAND;

/// The error of a match that stops, with its first game void three times and none scored.
#[track_caller]
fn void_match(lab: &Lab) -> String {
    let stderr = lab.try_match(&format!("{PUPPETS} --games 10 --jobs 1")).exits(1).stderr;
    assert_eq!(lab.read("run/games.jsonl"), "");
    assert_eq!(stderr.matches("Reproduce: ").count(), 1, "{stderr}");
    assert_eq!(column(&json_lines(&lab.read("run/void.jsonl")), "attempt"), json!([1, 2, 3]));
    stderr.split_once("game 1 was void 3 times").unwrap_or_else(|| panic!("{stderr}")).1.into()
}

#[test]
#[cfg(unix)]
fn a_crash_stops_the_run_with_its_stderr_and_a_command_that_reproduces_it() {
    let lab = nim("crash");
    let error = void_match(&lab);
    assert_has(&error, "the rules program failed: it crashed");
    assert_has(&error, "| the heap fell over");
    let command = error.lines().find_map(|line| line.trim().strip_prefix("Reproduce: ")).unwrap();
    let again = Command::new("sh").args(["-c", command]).output().unwrap();
    assert_eq!((again.status.code(), &again.stderr[..]), (Some(3), &b"the heap fell over\n"[..]));
}

#[test]
fn a_contradiction_stops_the_run_and_is_named() {
    for (flaw, wanted) in [
        ("refuse", "it lists take1 as legal, yet refuses it: not today"),
        ("restless", "the game is over, yet it lists moves"),
        ("reason=illegal_move", "illegal_move is one of the arbiter's own reasons"),
    ] {
        assert_has(&void_match(&nim(flaw)), wanted);
    }
}

#[test]
fn a_hang_is_given_up_on_and_no_move_is_called_illegal() {
    let stderr = nim("hang").run("apply nim take3 take3 take1").exits(1).stderr;
    assert_has(&stderr, "it gave no answer in 10 s");
    assert!(!stderr.contains("illegal"), "{stderr}");
}

#[test]
fn a_program_that_fails_under_verify_does_not_make_the_record_wrong() {
    let lab = nim("");
    lab.try_match(&format!("{PUPPETS} --games 1")).exits(0);
    super::write_nim(&lab, "nim", "crash");
    let output = lab.run("verify run --rules nim").exits(1);
    assert_eq!(output.stdout, "");
    assert_has(&output.stderr, "not the rules program that the run was played with");
    assert_has(&output.stderr, "| the heap fell over");
}

#[test]
fn a_built_in_games_name_is_refused() {
    nim("name=Hex").refuses(PUPPETS, &["Hex is the name of a built-in game"]);
}

#[test]
fn junk_that_crashes_the_program_is_the_illegal_move_of_the_engine_that_sent_it() {
    let lab = nim("choke");
    let junk = r#"turn@left:say={"type":"move","id":$id,"move":"junk"}"#;
    let engine = puppet(&[junk, "turn@left:mute"]);
    let output = lab.try_match(&format!("nim {engine} ./puppet --games 2 --jobs 1")).exits(0);
    assert_has(&output.stdout, " --seat left --rules nim --relative-to ");
    let records = lab.records();
    assert_eq!(column(&records, "reason"), json!(["illegal_move", "last_stone"]));
    assert_eq!(records[0]["faults"][0]["seat"], "left");
    assert_eq!(lab.read("run/void.jsonl"), "");
    lab.run("verify run --rules nim").exits(0);
}

#[test]
fn a_program_that_fails_in_a_trial_sets_no_submission_aside() {
    let lab = nim("crash");
    let run = json!([lab.path("puppet")]);
    for name in ["a", "b"] {
        lab.write(&format!("handins/{name}/engine.toml"), format!("run = {run}"));
    }
    let keys = "game = 'nim'\noptions.heap = 3\nsubmissions = 'handins'\nsandbox = false";
    lab.write("t.toml", keys);
    assert_has(&lab.run(COMMAND).exits(1).stderr, "was void 3 times");
    assert!(!lab.read("run/run.json").contains("set_aside"));
}

#[test]
#[cfg(unix)]
fn a_reply_that_is_written_before_the_first_request_is_read_is_no_second_answer() {
    let lab = Lab::new();
    let game =
        json!({"type": "game", "name": "nim", "seats": ["left", "right"], "options": {"heap": 7}});
    lab.write("rules.sh", format!("#!/bin/sh\necho '{game}'\nread -r line\nexec ./puppet nim\n"));
    // Only now and then does the program write before the arbiter does.
    for _ in 0..100 {
        assert_has(&lab.run("legal rules.sh").exits(0).stdout, "take1");
    }
}
