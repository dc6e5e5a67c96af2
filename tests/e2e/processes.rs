//! Reusing engines' processes, and ending them with all their children.

use serde_json::json;

use crate::harness::{Lab, column, is_alive, items, puppet, wait_until};

/// Checks that the `count` processes in the file `pids` have ended.
#[track_caller]
fn assert_ended(lab: &Lab, count: usize) {
    let pids = lab.read("pids");
    assert_eq!(pids.lines().count(), count);
    for pid in pids.lines() {
        wait_until("the process ends", || !is_alive(pid));
    }
}

/// How many processes alice needs for four games, none of which she may forfeit.
#[track_caller]
fn launches(steps: &[&str], flags: &str) -> usize {
    let lab = Lab::new();
    lab.duel(&[&["launch:pid=pids"], steps].concat(), &format!("--games 4 --jobs 1 {flags}"));
    assert_eq!(column(&lab.records(), "faults"), json!([[], [], [], []]));
    lab.read("pids").lines().count()
}

#[test]
fn an_engine_that_will_not_leave_is_ended_with_its_children() {
    let lab = Lab::new();
    lab.duel(&["launch:ignore=15", "launch:pid=pids", "launch:spawn=pids", "eof:hang"], "");
    assert_eq!(column(&lab.records(), "faults"), json!([[], []]));
    assert_ended(&lab, 4);
}

#[test]
fn a_child_is_ended_though_its_engine_exited_or_crashed() {
    let lab = Lab::new();
    lab.duel(&["launch:spawn=pids", "turn@x:exit=1"], "");
    assert_ended(&lab, 2);
}

#[test]
#[cfg(unix)]
fn a_signal_ends_every_process_and_keeps_the_finished_games() {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    use rustix::process::Signal;

    use crate::harness::assert_has;

    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let lab = Lab::new();
        let stuck =
            puppet(&["turn@o:ignore=15", "turn@o:pid=pids", "turn@o:spawn=pids", "turn@o:hang"]);
        let mut command = lab.match_command(&format!("hex {stuck} ./puppet --set size=3 --jobs 1"));
        // SAFETY: signal is async-signal-safe. Under nohup the tests inherit SIGHUP as ignored.
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            })
        };
        let running = lab.start(&mut command);
        wait_until("game 2 is stuck", || lab.read("pids").lines().count() == 2);
        assert!(lab.read("pids").lines().all(is_alive));
        running.signal(signal);
        let output = running.finish();
        assert_eq!(output.status.signal(), Some(signal.as_raw()));
        assert_has(&output.stderr, "Stopped with 1 of 2 games kept");
        assert_ended(&lab, 2);
        assert_eq!(column(&lab.records(), "reason"), json!(["connected"]));
    }
}

#[test]
fn each_game_has_a_fresh_process_unless_they_are_reused() {
    assert_eq!(launches(&[], ""), 4);
    assert_eq!(launches(&[], "--reuse"), 1);
}

#[test]
fn a_reused_process_that_has_gone_is_restarted_without_penalty() {
    assert_eq!(launches(&["end:exit=0"], "--reuse"), 4);
    assert_eq!(launches(&["start3:exit=1"], "--reuse"), 2);
}

#[test]
fn what_a_reused_process_says_between_games_is_discarded() {
    assert_eq!(launches(&[r#"end:say={"type":"move","id":1,"move":"a1"}"#], "--reuse"), 1);
}

#[test]
fn a_process_that_faulted_is_never_reused() {
    let lab = Lab::new();
    let illegal = r#"turn@x:say={"type":"move","id":$id,"move":"z9"}"#;
    lab.duel(&["launch:pid=pids", illegal, "turn@x:mute"], "--reuse --jobs 1");
    assert_ended(&lab, 2);
}

#[test]
fn ids_never_repeat_in_a_reused_process() {
    let lab = Lab::new();
    lab.duel(&["turn:record=heard"], "--reuse --jobs 1");
    let ids = column(&lab.heard("heard", "turn"), "id");
    assert!(items(&ids).len() >= 4);
    assert!(items(&ids).is_sorted_by(|a, b| a.as_u64() < b.as_u64()), "{ids}");
}
