//! Limits on an engine's memory, threads, processes, disk and cores, and the machine's own limits.

use std::fs;
use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, setrlimit};
use serde_json::json;

use crate::harness::{Lab, assert_has, cheater, column, lacks_sandbox, outcome, puppet};

/// Checks that an attempt works with no limits, and that under `flags` it is a fault with this
/// `reason` and these `words`.
#[track_caller]
fn exceeds(attempt: &str, flags: &str, reason: &str, words: &str) {
    let lab = Lab::new();
    lab.game(&cheater(&[attempt], &["turn:hang"]), flags, reason);
    assert_has(&lab.records()[0]["faults"].to_string(), words);
    assert_eq!(lab.records()[0]["winner"], "o");
    assert_eq!(fs::read_dir(lab.path("tmp")).unwrap().count(), 0);
    lab.run("verify run").exits(0);
    assert_eq!(outcome(&lab.attempts(&[attempt], ""), attempt), Ok(""));
}

#[test]
fn memory_is_limited_without_the_sandbox_and_summed_over_children() {
    exceeds("hold 60", "--memory 40MB", "memory_limit", "limit 40 MB");
    exceeds("fork 3 20", "--memory 40MB", "memory_limit", "limit 40 MB");
}

#[test]
fn memory_is_limited_in_the_sandbox_and_summed_over_children() {
    if lacks_sandbox() {
        return;
    }
    exceeds("hold 60", "--sandbox --memory 40MB", "memory_limit", "limit 40 MB");
    let flags = "--sandbox --memory 40MB --a subprocesses=true";
    exceeds("fork 3 20", flags, "memory_limit", "limit 40 MB");
}

#[test]
fn memory_that_children_share_counts_once() {
    let engine = cheater(&["hold 20", "fork 4 0"], &["turn1:sleep=100"]);
    Lab::new().game(&engine, "--memory 40MB", "connected");
}

#[test]
fn threads_and_granted_processes_are_capped() {
    if lacks_sandbox() {
        return;
    }
    exceeds("threads 150", "--sandbox", "crash", "over 128 threads");
    exceeds("fork 40 0", "--sandbox --a subprocesses=true", "crash", "over 32 processes");
}

#[test]
fn the_scratch_folder_is_bounded_in_files_and_in_bytes_even_deleted_ones() {
    if lacks_sandbox() {
        return;
    }
    for attempt in ["fill 1100 0", "fill 9 8192", "hide 9 8192"] {
        exceeds(attempt, "--sandbox", "crash", "in its scratch folder");
    }
}

#[test]
fn an_engine_gets_its_cores_and_in_the_sandbox_cannot_take_more() {
    let lab = Lab::new();
    let all = rustix::thread::sched_getaffinity(None).unwrap().count();
    let cores = |attempts: &[&str], flags| -> u32 {
        outcome(&lab.attempts(attempts, flags), "cores").unwrap().parse().unwrap()
    };
    assert_eq!(cores(&["cores"], ""), all);
    assert_eq!(cores(&["cores"], "--cores 1"), 1);
    assert!(cores(&["widen", "cores"], "--cores 1") >= all);
    if !lacks_sandbox() {
        assert_eq!(cores(&["widen", "cores"], "--sandbox"), 1);
        assert_eq!(cores(&["widen", "cores"], "--sandbox --cores 2"), all.min(2));
    }
}

#[test]
fn an_engine_that_thinks_or_has_threads_keeps_every_core_however_instant_it_has_been() {
    let all = rustix::thread::sched_getaffinity(None).unwrap().count().to_string();
    // Hex on 25 by 25 gives each side 300 turns, of which only the last is slow.
    let counts = |steps: &[&str]| -> Vec<String> {
        let (lab, engine) = (Lab::new(), puppet(steps));
        lab.play(&format!(
            "hex {engine} ./puppet --set size=25 --games 1 --keep-logs --withhold ask"
        ));
        lab.log(0, "x")
            .lines()
            .filter_map(|line| Some(line.split_once("cores: worked ")?.1.into()))
            .collect()
    };
    assert_eq!(counts(&["turn290:sleep=1000", "turn290:try=cores"]), [&*all]);
    assert_eq!(counts(&["launch:try=threads 1", "turn290:try=cores"]), [&*all]);
}

#[test]
fn a_sandbox_that_is_built_ahead_runs_nothing_early_and_confines_like_any_other() {
    if lacks_sandbox() {
        return;
    }
    let lab = Lab::new();
    lab.write("secret", "x");
    let engine =
        cheater(&["widen", "cores", "read secret", "list $TMPDIR", "write $TMPDIR/note"], &[]);
    lab.play(&format!(
        "hex {engine} {engine} --set size=3 --sandbox --games 4 --jobs 1 --keep-logs"
    ));
    let first = lab.log(0, "x");
    assert_eq!(
        (outcome(&first, "cores"), outcome(&first, "read secret").is_err()),
        (Ok("1"), true)
    );
    assert!((1..4).all(|game| lab.log(game, "o") == first), "{first}");
}

#[test]
fn too_few_descriptors_lower_the_jobs_or_stop_the_run_and_are_no_fault() {
    let lab = Lab::new();
    let run = |limit| {
        let mut command = lab.game_command("./puppet ./puppet", "--games 8 --jobs 8");
        let limit = Rlimit { current: Some(limit), maximum: Some(limit) };
        // SAFETY: it is one system call.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Nofile, limit)?)) };
        lab.start(&mut command).finish()
    };
    assert_has(&run(60).exits(0).stderr, "running 2 of 8 jobs, for want of open files");
    assert_eq!(column(&lab.records(), "faults"), json!(vec![json!([]); 8]));
    assert_eq!(lab.read("run/void.jsonl"), "");
    assert_has(&run(24).exits(1).stderr, "ulimit -n");
    assert!(lab.records().is_empty());
}
