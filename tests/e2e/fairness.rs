//! Fair clocks: no thinking out of turn, no loss that the machine caused, no unearned credit.

use std::thread;
use std::time::Duration;

use rustix::process::Signal;
use serde_json::json;

use crate::harness::{
    Lab, assert_has, cheater, column, json_lines, lacks_sandbox, outcome, puppet, stat, state,
    wait_until,
};

const THAWS: [&str; 3] = ["timer", "setsid", "waker"];

/// Plays a game in which o tries to stay awake and burn a core. While x is on its first move, o's
/// process id is shown to `watch`. Returns the arbiter's stderr.
fn against_a_burner(lab: &Lab, flags: &str, watch: impl FnOnce(u32)) -> String {
    let patient = puppet(&["turn1:try=write $TMPDIR/on-move", "turn1:try=await gates/open"]);
    lab.write("gates/README", "");
    let flags = &format!("{flags} --a read=gates");
    let burner = cheater(&[&THAWS[..], &["burn 1"]].concat(), &[]);
    let running = lab.start(&mut lab.game_command(&format!("{patient} {burner}"), flags));
    wait_until("x is on move", || {
        let mut made = lab.path("tmp").read_dir().unwrap().flatten().map(|entry| entry.path());
        made.any(|path| path.ends_with("on-move") || path.join("on-move").exists())
    });
    watch(running.puppets("burn")[0]);
    lab.write("gates/open", "");
    let output = running.finish().exits(0);
    assert_eq!(column(&lab.records(), "faults"), json!([[]]));
    output.stderr
}

/// A process's processor time, in hundredths of a second.
fn ticks(pid: u32) -> u64 {
    [14, 15].iter().map(|&field| stat(pid, field).unwrap().parse::<u64>().unwrap()).sum()
}

#[test]
fn a_sandboxed_engine_is_frozen_out_of_turn_and_cannot_thaw_itself() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let stderr = against_a_burner(&lab, "--sandbox --b subprocesses=true", |pid| {
        wait_until("o is frozen", || state(pid) == Some('T'));
        let before = ticks(pid);
        thread::sleep(Duration::from_millis(300));
        assert_eq!(state(pid), Some('T'));
        assert!(ticks(pid) <= before + 2);
    });
    assert!(!stderr.contains("out of turn"), "{stderr}");
    let log = lab.log(0, "o");
    THAWS.iter().for_each(|thaw| assert_has(outcome(&log, thaw).unwrap_err(), "not permitted"));
}

#[test]
fn without_the_sandbox_thinking_out_of_turn_is_reported() {
    let lab = Lab::new();
    let stderr = against_a_burner(&lab, "", |pid| {
        let before = ticks(pid);
        wait_until("o has thought for a while", || ticks(pid) >= before + 50);
    });
    assert_has(&stderr, "of CPU out of turn");
    let used = |seat| lab.records()[0]["engines"][seat]["out_of_turn_cpu_us"].as_u64().unwrap_or(0);
    assert!(used("o") > 250_000 && used("x") < 100_000, "{} and {}", used("o"), used("x"));
    THAWS.iter().for_each(|thaw| assert_eq!(outcome(&lab.log(0, "o"), thaw), Ok("")));
}

#[test]
fn a_game_is_played_again_if_the_arbiter_was_stopped_across_a_deadline() {
    let lab = Lab::new();
    let engines = puppet(&["turn1:pid=pids", "turn1:try=await gate"]) + " ./puppet";
    let running = lab.start(&mut lab.game_command(&engines, "--move-time 2s"));
    wait_until("x is on move", || !lab.read("pids").is_empty());
    running.signal(Signal::STOP);
    thread::sleep(Duration::from_millis(2500));
    lab.write("gate", "");
    running.signal(Signal::CONT);
    assert_has(&running.finish().exits(0).stderr, "game 1 is void and will be played again");
    assert_has(&json_lines(&lab.read("run/void.jsonl"))[0].to_string(), "stalled");
    assert_eq!(column(&lab.records(), "faults"), json!([[]]));
    assert_eq!(lab.read("pids").lines().count(), 2);
}

#[test]
fn an_engine_earns_no_time_by_sleeping_or_starving_itself() {
    // Each would answer within the ceiling on credit, which is a second.
    let cheats: [&[&str]; 3] = [
        &["turn1:sleep=700"],
        &["turn1:try=burn 8", "turn1:try=compute 100"],
        &["turn1:try=burn 8", "turn1:sleep=700"],
    ];
    for flags in ["--cores 1"].into_iter().chain((!lacks_sandbox()).then_some("--sandbox")) {
        for steps in cheats {
            let lab = Lab::new();
            lab.game(&puppet(steps), &format!("{flags} --a move_time=50ms"), "timeout");
            assert_eq!(lab.records()[0]["winner"], "o");
        }
    }
}

#[test]
fn records_tell_wall_time_from_processor_time() {
    let lab = Lab::new();
    lab.game(&puppet(&["turn1:sleep=400", "turn1:try=compute 50"]), "", "connected");
    let time = |field| lab.records()[0]["engines"]["x"][field].as_u64().unwrap();
    assert!(time("wall_us") >= 450_000, "{}", time("wall_us"));
    assert!((50_000..time("wall_us") - 200_000).contains(&time("cpu_us")), "{}", time("cpu_us"));
}
