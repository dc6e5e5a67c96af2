//! A crowded or failing machine costs no engine a game, and no engine can make itself a victim.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use rustix::process::{Pid, Signal, kill_process, setpriority_process};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use serde_json::json;

use crate::harness::{
    Lab, assert_has, column, lacks_sandbox, puppet, quote, stat, state, wait_until,
};

/// Keeps the tests that crowd [`one_core`] from starving each other.
fn alone() -> MutexGuard<'static, ()> {
    static CORE: Mutex<()> = Mutex::new(());
    CORE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first core that the tests may use.
fn one_core() -> CpuSet {
    let (allowed, mut one) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    one.set((0..CpuSet::MAX_CPU).find(|&core| allowed.is_set(core)).unwrap());
    one
}

fn on_one_core(command: &mut Command) -> &mut Command {
    let core = one_core();
    // SAFETY: it is one system call.
    unsafe { command.pre_exec(move || Ok(sched_setaffinity(None, &core)?)) }
}

/// Keeps three threads busy on [`one_core`] until `work` is done.
fn swamped(work: impl FnOnce()) {
    struct Stop<'a>(&'a AtomicBool);

    impl Drop for Stop<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let stop = AtomicBool::new(false);
    thread::scope(|scope| {
        let _even_on_a_panic = Stop(&stop);
        for _ in 0..3 {
            scope.spawn(|| {
                sched_setaffinity(None, &one_core()).unwrap();
                while !stop.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        work();
    });
}

#[test]
fn threads_that_take_turns_lose_nothing_by_sharing_a_core_and_the_crowd_is_warned_of() {
    let (_alone, lab) = (alone(), Lab::new());
    let engines = puppet(&["turn1:try=relay 4 200"]) + " ./puppet";
    let mut command = lab.game_command(&engines, "--games 6 --jobs 6 --move-time 400ms");
    let stderr = lab.start(on_one_core(&mut command)).finish().exits(0).stderr;
    assert_eq!(column(&lab.records(), "faults"), json!([[], [], [], [], [], []]));
    assert_has(&stderr, "the machine is crowded");
    assert_has(&stderr, "Use fewer --jobs");
}

#[test]
fn waiting_behind_a_launcher_script_is_not_charged() {
    let (_alone, lab) = (alone(), Lab::new());
    lab.write("launch.sh", "/bin/true\n./puppet 'launch:try=compute 200'\nexit\n");
    let flags = "--games 6 --jobs 6 --move-limit 1 --startup 700ms";
    let mut command = lab.match_command(&format!("hex {} ./puppet {flags}", quote("sh launch.sh")));
    lab.start(on_one_core(&mut command)).finish().exits(0);
    assert_eq!(column(&lab.records(), "faults"), json!([[], [], [], [], [], []]));
}

#[test]
fn a_game_that_the_machine_starves_is_void_and_played_again() {
    let (_alone, lab) = (alone(), Lab::new());
    let engines = [&["turn1:try=compute 100"][..], &["start:pid=pids", "start:try=await gate"]];
    let mut command = lab.game_command(&engines.map(puppet).join(" "), "--a move_time=200ms");
    // SAFETY: it is one system call.
    unsafe { command.pre_exec(|| Ok(setpriority_process(None, 19)?)) };
    let running = lab.start(on_one_core(&mut command));
    wait_until("both engines have started", || !lab.read("pids").is_empty());
    swamped(|| {
        lab.write("gate", "");
        wait_until("the game has ended", || {
            !(lab.read("run/void.jsonl") + &lab.read("run/games.jsonl")).is_empty()
        });
    });
    // Other tests may starve the next attempts too.
    drop(running);
    assert_has(&lab.read("run/void.jsonl"), "the machine is so crowded");
    assert!(!lab.read("run/games.jsonl").contains("timeout"));
}

#[test]
fn an_engine_that_starves_itself_loses_and_gets_no_second_game() {
    let (_alone, lab) = (alone(), Lab::new());
    let engines = puppet(&["turn1:try=nice", "turn1:try=compute 100"]) + " ./puppet";
    let mut command = lab.game_command(&engines, "--a move_time=20ms");
    swamped(|| drop(lab.start(on_one_core(&mut command)).finish().exits(0)));
    assert_eq!(column(&lab.records(), "reason"), json!(["timeout"]));
    assert_eq!(lab.read("run/void.jsonl"), "");
}

#[test]
fn orphans_that_come_and_go_earn_no_thinking_time() {
    let (_alone, lab) = (alone(), Lab::new());
    let orphan = "(./puppet 'launch:try=compute 15' launch:exit=0 &) | cat";
    let script = format!(
        "read -r start; echo '{{\"type\":\"ready\"}}'; read -r turn\n\
         for each in $(seq 30); do {orphan}; done; exit 1"
    );
    lab.write("orphans.sh", script);
    let mut command = lab.game_command("'sh orphans.sh' ./puppet", "--a move_time=300ms");
    swamped(|| drop(lab.start(on_one_core(&mut command)).finish().exits(0)));
    assert_eq!(column(&lab.records(), "reason"), json!(["timeout"]));
}

#[test]
fn a_build_that_the_machine_holds_up_gets_longer() {
    let (_alone, lab) = (alone(), Lab::new());
    let program = lab.path("puppet");
    let build = json!([program, "launch:try=compute 700", "launch:exit=0"]);
    lab.write("slow/engine.toml", format!("run = {}\nbuild = {build}", json!([program])));
    let mut command = lab.game_command("slow ./puppet", "--build-time 2s");
    swamped(|| drop(lab.start(on_one_core(&mut command)).finish().exits(0)));
    assert_eq!(column(&lab.records(), "faults"), json!([[]]));
}

#[test]
fn a_sandboxed_engine_whose_keeper_is_killed_plays_its_game_again() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    let engines = [&["turn1:try=await gate"][..], &["start:log=frozen"]].map(puppet).join(" ");
    let running = lab.start(&mut lab.game_command(&engines, "--sandbox"));
    let frozen = || running.puppets("frozen").into_iter().find(|&pid| state(pid) == Some('T'));
    wait_until("o is frozen", || frozen().is_some());
    let keeper = stat(frozen().unwrap(), 4).unwrap().parse().unwrap();
    let engine = frozen().unwrap();
    kill_process(Pid::from_raw(keeper).unwrap(), Signal::KILL).unwrap();
    // On a busy machine, the whole game could otherwise be played before the signal took effect.
    wait_until("o has died with it", || matches!(state(engine), None | Some('Z')));
    lab.write("gate", "");
    running.finish().exits(0);
    assert_has(&lab.read("run/void.jsonl"), "the keeper process of an engine was killed");
    assert_eq!(column(&lab.records(), "faults"), json!([[]]));
}

#[test]
fn an_engine_that_kills_its_own_keeper_gets_no_second_game() {
    for (then, reason) in [("turn1:exit=1", "crash"), ("turn1:hang", "timeout")] {
        let lab = Lab::new();
        lab.game(&puppet(&["turn1:try=kill-parent", then]), "--a move_time=2s", reason);
        assert_eq!(lab.read("run/void.jsonl"), "");
    }
}

#[test]
fn a_timeout_says_where_the_time_went() {
    let lab = Lab::new();
    let engine = puppet(&["turn1:try=compute 130", "turn1:hang"]);
    assert_has(&lab.game(&engine, "--a move_time=500ms", "timeout").stdout, "it computed for 1");
    let fault = &lab.records()[0]["faults"][0];
    let [wall, cpu, waited] =
        ["wall_us", "cpu_us", "waited_us"].map(|key| fault[key].as_u64().unwrap());
    assert!(
        (100_000..200_000).contains(&cpu) && wall >= 500_000 && waited <= wall - 500_000,
        "{fault}"
    );
}
