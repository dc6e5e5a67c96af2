//! The keeper process on Linux: pinning an engine's processes, and ending even a daemon.

use std::fs;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::harness::{Lab, cheater, items, lacks_sandbox, outcome, puppet, state, wait_until};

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
fn pinned_engines_share_one_core() {
    let mut lab = Lab::new();
    // Cores are claimed among all the machine's arbiters, so other tests may hold every one.
    wait_until("a game has been pinned", || {
        lab = Lab::new();
        lab.write("bot.sh", "grep Cpus_allowed_list /proc/self/status >> cores\nexec ./puppet\n");
        lab.play("hex bot.sh bot.sh --set size=3 --games 1 --jobs 1 --pin");
        items(&lab.records()[0]["protections"]).contains(&json!("pinned"))
    });
    let cores = lab.read("cores");
    let cores: Vec<_> = cores.lines().filter_map(|line| line.split('\t').nth(1)).collect();
    assert!(cores[0] == cores[1] && cores[0].parse::<u32>().is_ok(), "{cores:?}");
}

#[test]
fn after_a_long_run_of_instant_moves_a_pinned_engine_still_loses_on_time_with_its_last_words() {
    let lab = Lab::new();
    let resign = r#"turn:say={"type":"resign","id":$id}"#;
    // Each game is three lines, so this one is a turn.
    let steps = ["line1202:log=last words", "line1202:hang", resign, "turn:mute"];
    lab.duel(&steps, "--games 420 --reuse --pin --jobs 1 --move-time 5s");
    let faults: Vec<_> = lab.records().iter().flat_map(|r| items(&r["faults"]).to_vec()).collect();
    let [fault] = &faults[..] else { panic!("{faults:?}") };
    assert_eq!([&fault["reason"], &fault["stderr"]], ["timeout", "last words"]);
}
