//! Continuing a run after it has been stopped in any way, or changed.

use std::os::unix::process::CommandExt;

use rustix::process::{Resource, Rlimit, Signal, setrlimit};
use serde_json::{Value, json};

use super::{COMMAND, RANDOM, engine, file, lasting, players, randoms};
use crate::harness::{Lab, Running, assert_has, column, wait_until};

const SWISS: &str = "format = 'swiss'\nrounds = 3";
const FORMATS: [&str; 3] = ["", SWISS, "best_of = 3"];

/// A puppet that, once three games are stored, does not start while there is a file `hold`.
const GATE: &str = r#"
while [ -e hold ] && [ "$(cat run/games.jsonl 2>/dev/null | wc -l)" -ge 3 ]; do
    : > held
    sleep 0.05
done
exec ./puppet
"#;

fn field() -> String {
    randoms("ab") + &engine("gate", "sh gate.sh") + &randoms("de")
}

fn lab_with(keys: &str) -> Lab {
    let lab = Lab::new();
    lab.write("gate.sh", GATE);
    lab.write("t.toml", file(keys, &field()));
    lab
}

/// Starts a run, which gets part of the way and waits.
fn held<'a>(lab: &'a Lab, arguments: &str) -> Running<'a> {
    lab.write("hold", "");
    let running = lab.start(&mut lab.command(arguments));
    wait_until("the run is held", || lab.path("held").exists());
    running
}

fn release(lab: &Lab) {
    std::fs::remove_file(lab.path("hold")).unwrap();
}

/// The standings of the finished run, and every line's game.
fn finish(lab: &Lab, keys: &str) -> [Value; 3] {
    let kept = lab.read("run/games.jsonl").matches('\n').count();
    let result = lab.tournament(keys, &field(), "--json").json();
    let records = lab.records();
    assert!(records.len() > kept, "nothing was left to play");
    assert_eq!(result["played"], records.len() - kept);
    [lasting(result), column(&records, "id"), column(&records, "moves")]
}

/// Checks that in each format, a run that `stop` leaves unfinished ends as an unbroken one.
fn survives(stop: impl Fn(&Lab)) {
    for keys in FORMATS {
        let lab = lab_with(keys);
        stop(&lab);
        assert_eq!(lab.run("standings run --json").exits(0).json()["complete"], false);
        assert_eq!(finish(&lab, keys), finish(&lab_with(keys), keys), "{keys}");
    }
}

fn signalled(lab: &Lab, arguments: &str, signal: Signal) -> String {
    let running = held(lab, arguments);
    running.signal(signal);
    let stderr = running.finish().stderr;
    release(lab);
    stderr
}

#[test]
fn a_tournament_continues_after_ctrl_c() {
    survives(|lab| assert_has(&signalled(lab, COMMAND, Signal::INT), "To continue: "));
}

#[test]
fn a_tournament_continues_after_sigkill() {
    survives(|lab| drop(signalled(lab, COMMAND, Signal::KILL)));
}

#[test]
fn a_tournament_continues_after_a_full_disk() {
    survives(|lab| {
        let mut command = lab.command(COMMAND);
        let limit = Rlimit { current: Some(7000), maximum: Some(7000) };
        // SAFETY: setrlimit is one system call, which is safe between fork and exec.
        unsafe { command.pre_exec(move || Ok(setrlimit(Resource::Fsize, limit)?)) };
        assert_has(&lab.start(&mut command).finish().exits(1).stderr, "run/games.jsonl");
    });
}

#[test]
fn a_tournament_continues_after_a_torn_line() {
    survives(|lab| {
        lab.run(COMMAND).exits(0);
        let journal = lab.read("run/games.jsonl");
        let fifth = journal.match_indices('\n').nth(4).unwrap().0;
        lab.write("run/games.jsonl", &journal[..fifth - 100]);
    });
}

#[test]
fn a_match_continues_after_sigkill() {
    let arguments = "hex 'sh gate.sh' builtin:random --set size=4 --seed 1 --games 12 \
                     --move-time 30s --startup 60s --json";
    let (broken, unbroken) = (lab_with(""), lab_with(""));
    signalled(&broken, &format!("match {arguments} --out run"), Signal::KILL);
    let kept = broken.records().len();
    let result = broken.play(arguments).json();
    assert_eq!(result["played"], 12 - kept);
    assert_eq!(lasting(result), lasting(unbroken.play(arguments).json()));
}

#[test]
fn only_the_games_of_an_entrant_that_is_added_or_changed_are_played() {
    let staff = engine("s", RANDOM) + "staff = true\n";
    for (keys, opponents) in [("", 3), ("format = 'gauntlet'", 1)] {
        let lab = Lab::new();
        lab.tournament(keys, &(randoms("ab") + &staff), "");
        // The newcomer goes first, which moves everybody else's games in the schedule.
        for run in ["./puppet", "./puppet turn:log=changed"] {
            let engines = engine("new", run) + &randoms("ab") + &staff;
            let result = lab.tournament(keys, &engines, "--json").json();
            assert_eq!(result["played"], 2 * opponents);
            let afresh = Lab::new().tournament(keys, &engines, "--json").json();
            assert_eq!(lasting(result), lasting(afresh));
        }
    }
}

#[test]
fn a_newcomer_may_have_limits_of_its_own_but_one_who_returns_may_not_change_them() {
    let lab = Lab::new();
    lab.tournament("", &randoms("abc"), "");
    let result = lab.tournament("", &(randoms("abd") + "move_time = '40s'"), "--json").json();
    assert_eq!(result["played"], 4);
    lab.write("t.toml", file("", &(randoms("abc") + "move_time = '40s'")));
    assert_has(&lab.run(COMMAND).exits(2).stderr, "c move_time was 30 s, and would be 40 s");
    assert_eq!(lab.tournament("", &randoms("abc"), "--json").json()["played"], 0);
}

#[test]
fn a_swiss_takes_more_rounds_unless_that_would_pair_the_earlier_ones_anew() {
    let lab = Lab::new();
    let keys = |rounds: u32| format!("format = 'swiss'\nrounds = {rounds}");
    lab.tournament(&keys(2), &randoms("abcdef"), "");
    assert_eq!(lab.tournament(&keys(3), &randoms("abcdef"), "--json").json()["played"], 6);
    lab.write("t.toml", file(&keys(4), &randoms("abcdef")));
    assert_has(&lab.run(COMMAND).exits(2).stderr, "rounds was 3, and would be 4");
}

#[test]
fn a_rebuild_in_mid_run_stops_it_before_two_versions_mix() {
    let lab = lab_with("");
    let running = held(&lab, &format!("{COMMAND} --jobs 1"));
    let before = lab.read("run/games.jsonl");
    lab.write("gate.new", "exec ./puppet turn:log=rebuilt\n");
    std::fs::rename(lab.path("gate.new"), lab.path("gate.sh")).unwrap();
    release(&lab);
    assert_has(&running.finish().exits(2).stderr, "gate has changed in mid-run");
    assert_eq!(lab.read("run/games.jsonl"), before);

    let others = lab.records().iter().filter(|game| !players(game).contains(&"gate")).count();
    let result = lab.tournament("", &field(), "--json").json();
    assert_eq!((&result["games"], &result["played"]), (&json!(20), &json!(20 - others)));
}

#[test]
fn a_second_run_on_a_folder_is_refused_while_its_standings_can_be_read() {
    let lab = lab_with("");
    let running = held(&lab, &format!("{COMMAND} --jobs 1"));
    let manifest = lab.read("run/run.json");
    lab.write("other.toml", file("", &randoms("yz")));
    let refused = lab.run("tournament other.toml --out run").exits(2);
    assert_has(&refused.stderr, "another arbiter is writing");
    assert_eq!(lab.read("run/run.json"), manifest);
    assert_has(&lab.run("standings run").exits(0).stdout, "not finished: 17 games missing");
    release(&lab);
    running.finish().exits(0);
    assert_has(&lab.run("verify run").exits(0).stdout, "Verified 20 games");
}
