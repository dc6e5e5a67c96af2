//! The lives of engines' processes: reused, pinned, and ended with all that they started.

use std::fs;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::{
    Lab, assert_has, cheater, column, items, lacks_sandbox, outcome, puppet, state, wait_until,
};

/// Checks that the `count` processes in the file `pids` have ended. Reaping an orphan is the
/// system's job, so a zombie has ended too.
#[track_caller]
fn assert_ended(lab: &Lab, count: usize) {
    let pids = lab.read("pids");
    assert_eq!(pids.lines().count(), count);
    for pid in pids.lines() {
        let stat = || fs::read_to_string(format!("/proc/{pid}/stat"));
        wait_until("the process ends", || stat().map_or(true, |stat| stat.contains(") Z ")));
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

/// The flags for a match without the sandbox, and for one inside it if there is one.
fn either_way() -> impl Iterator<Item = &'static str> {
    [""].into_iter().chain((!lacks_sandbox()).then_some("--sandbox --a subprocesses=true"))
}

#[test]
fn a_daemon_outlives_its_parent_but_not_its_game() {
    let lab = Lab::new();
    let mut alone = Command::new(lab.path("puppet"));
    alone.arg("launch:try=daemon").stdin(Stdio::null()).stdout(Stdio::null());
    assert!(alone.stderr(fs::File::create(lab.path("log")).unwrap()).status().unwrap().success());
    let daemon = |log: &str| outcome(log, "daemon").unwrap().parse::<u32>().unwrap();
    let survivor = daemon(&lab.read("log"));
    assert!(state(survivor).is_some_and(|state| state != 'Z'));
    kill_process(Pid::from_raw(survivor as i32).unwrap(), Signal::KILL).unwrap();

    for flags in either_way() {
        let lab = Lab::new();
        let engines = cheater(&["daemon"], &["turn@o:try=await gate"]) + " ./puppet";
        let flags = format!("--games 2 --jobs 1 {flags}");
        let running = lab.start(&mut lab.game_command(&engines, &flags));
        wait_until("game 1 is recorded", || lab.read("run/games.jsonl").ends_with('\n'));
        let first = daemon(&lab.log(0, "x"));
        wait_until("its daemon has gone, while game 2 waits", || state(first).is_none());
        lab.write("gate", "");
        running.finish().exits(0);
        assert_eq!(state(daemon(&lab.log(1, "o"))), None);
    }
}

#[test]
fn no_daemon_frozen_engine_or_scratch_folder_outlives_a_killed_arbiter() {
    for flags in either_way() {
        let lab = Lab::new();
        let waiting = cheater(&["daemon"], &["launch:ignore=1", "eof:hang"]);
        let engines =
            format!("{waiting} {}", puppet(&["turn:try=write $TMPDIR/on-move", "turn:hang"]));
        let running = lab.start(&mut lab.game_command(&engines, flags));
        let left = || fs::read_dir(lab.path("tmp")).unwrap().flatten().map(|entry| entry.path());
        wait_until("o is on move", || {
            left().any(|p| p.ends_with("on-move") || p.join("on-move").exists())
        });
        let all = running.puppets("hang");
        assert_eq!(all.len(), 3);
        if !flags.is_empty() {
            assert_eq!(left().count(), 2);
            let frozen = || all.iter().filter(|&&pid| state(pid) == Some('T')).count();
            wait_until("x and its daemon are frozen", || frozen() == 2);
        }
        running.signal(Signal::KILL);
        running.finish();
        wait_until("all have gone", || all.iter().all(|&pid| state(pid).is_none()));
        wait_until("no scratch folder is left", || !left().any(|path| path.is_dir()));
    }
}

#[test]
fn a_signal_ends_every_process_and_keeps_the_finished_games() {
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

#[test]
fn pinned_engines_share_one_core() {
    let lab = Lab::new();
    lab.write("bot.sh", "grep Cpus_allowed_list /proc/self/status >> cores\nexec ./puppet\n");
    lab.play("hex bot.sh bot.sh --set size=3 --games 1 --jobs 1 --pin");
    let cores = lab.read("cores");
    let cores: Vec<_> = cores.lines().filter_map(|line| line.split('\t').nth(1)).collect();
    assert!(cores[0] == cores[1] && cores[0].parse::<u32>().is_ok(), "{cores:?}");
    assert!(items(&lab.records()[0]["protections"]).contains(&json!("pinned")));
}
