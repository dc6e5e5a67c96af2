//! Many short games in which one engine in ten misbehaves, and the arbiter's resource use.

use std::time::{Duration, Instant};
use std::{array, thread};

use serde_json::Value;

use crate::family::{Family, children, descendants, descriptors, memory_kb};
use crate::harness::{items, lacks_sandbox, puppet, state};
use crate::{SECRET_NIM, scaled};

/// The number of games in each test, at full length.
const GAMES: usize = 5000;

/// A question that a game without secrets answers, and one that a game with them does.
const ASK: &str = r#"turn1:say={"type":"ask","id":$id,"children":true}"#;
const ASK_FROM_A_GUESS: &str =
    r#"turn2:say={"type":"ask","id":$id,"seed":1,"children":true,"state":{"heap":5,"turn":0}}"#;
const HEX: &str = "hex --set size=3";

/// What an engine may do in a game, and the fault that it is if it is one.
#[rustfmt::skip]
const MISDEEDS: [(&[&str], Option<&str>); 12] = [
    (&["turn2:log=oops", "turn2:signal=9"], Some("crash")),
    (&["turn2:ignore=15", "turn2:hang"], Some("timeout")),
    (&["turn2:times=2000000", "turn2:out=x"], Some("output_limit")),
    (&[r"turn2:say=\xff\x00{", r#"turn2:say={"type":"move"}"#], Some("bad_message")),
    (&[r#"turn2:say={"type":"move","id":$id,"move":"z9"}"#], Some("illegal_move")),
    (&["start:times=5000", "start:say=chatter", "start:times=50000", "start:log=chatter"], None),
    (&["start:try=daemon", "start:try=fork 2 0"], None),
    (&["eof:ignore=15", "eof:hang"], None),
    (&["turn1:times=20", ASK, "turn2:times=20", ASK_FROM_A_GUESS], None),
    (&[r#"turn1:say={"type":"ask","id":$id,"moves":["z9",7]}"#, r#"end:say={"type":"ask","id":1}"#], None),
    (&[ASK_FROM_A_GUESS, "turn2:signal=9"], Some("crash")),
    (&["turn2:times=100000", ASK_FROM_A_GUESS, "turn2:hang"], Some("timeout")),
];

/// An engine's seed for a game, divided by this, leaves the index of its misdeed if it has one.
const LOTS: usize = 10 * MISDEEDS.len();

/// What is measured, and how far it may rise by chance.
const MEASURES: [(&str, usize); 6] = [
    ("arbiter's kB", 4096),
    ("keeper's kB", 256),
    ("arbiter's descriptors", 12),
    ("keeper's descriptors", 3),
    ("processes", 8),
    ("scratch folders", 4),
];

#[test]
fn fresh_processes_leave_nothing_behind() {
    endures(HEX, "");
}

#[test]
fn reused_processes_leave_nothing_behind() {
    endures(HEX, "--reuse");
}

#[test]
fn fresh_processes_in_the_sandbox_leave_nothing_behind() {
    endures(HEX, "--sandbox");
}

#[test]
fn reused_processes_in_the_sandbox_leave_nothing_behind() {
    endures(HEX, "--sandbox --reuse");
}

#[test]
fn a_game_with_secrets_and_sandboxes_that_are_built_ahead_leave_nothing_behind() {
    endures(SECRET_NIM, "--sandbox --jobs 1");
}

#[test]
fn a_ladder_of_misbehaving_uploads_leaves_nothing_behind() {
    if lacks_sandbox() {
        return;
    }
    let (family, games) = (Family::new(), scaled(GAMES).div_ceil(20) * 2);
    let (lab, names) = (&family.lab, Vec::from_iter((0..10).map(|number| format!("s{number}"))));
    lab.ladder(
        &Vec::from_iter(names.iter().map(String::as_str)),
        &format!("games = {games}\nsubprocesses = true"),
    );
    lab.write("t.toml", lab.read("t.toml").replace("'30s'", "'250ms'"));
    let (served, steps) = (lab.serve_ladder(""), misdeeds());
    for name in &names {
        let recipe = lab.version(name, &Vec::from_iter(steps.iter().map(String::as_str)));
        served.student(name).1.upload(&recipe).is(200);
    }
    served.settle();
    drop(served);
    family.assert_nothing_is_left();
    assert_faults_are_as_due(&family, 10 * games, "verify run", "a ladder");
}

fn endures(game: &str, flags: &str) {
    let (family, games) = (Family::new(), scaled(GAMES));
    if flags.contains("--sandbox") && lacks_sandbox() {
        return;
    }
    let grants = "--a subprocesses=true --b subprocesses=true";
    let jobs = if flags.contains("--jobs") { "" } else { "--jobs 2" };
    let terms = format!("--seed 1 --move-time 250ms --startup 30s {jobs} {grants}");
    let engine = puppet(&Vec::from_iter(misdeeds().iter().map(String::as_str)));
    let arguments =
        format!("match {game} {engine} {engine} {terms} --games {games} --out run {flags}");

    let (began, mut samples) = (Instant::now(), Vec::new());
    let running = family.lab.start(&mut family.command(&arguments));
    while state(running.id()) != Some('Z') {
        assert!(began.elapsed() < Duration::from_secs(240 + games as u64 / 5), "it hangs");
        samples.push(sample(&family, running.id()));
        thread::sleep(Duration::from_millis(50));
    }
    let seconds = began.elapsed().as_secs();
    running.finish().exits(0);
    family.assert_nothing_is_left();

    let rules = if game == HEX { String::new() } else { format!("--rules {game}") };
    assert_faults_are_as_due(
        &family,
        games,
        &format!("verify run {rules}"),
        &format!("{game} {flags}, {seconds} s"),
    );
    // What cannot be read from /proc counts as 0, which would never grow.
    assert!(samples.iter().any(|sample| !sample[..5].contains(&0)), "nothing was measured");
    // A shorter run is mostly warming up.
    if games >= GAMES {
        assert_flat(&samples);
    }
}

/// Checks that the run has this many `games`, none void, and passes the command to `verify` it.
fn assert_faults_are_as_due(family: &Family, games: usize, verify: &str, name: &str) {
    family.lab.run(verify).exits(0);
    let records = family.lab.records();
    assert_eq!((records.len(), family.lab.read("run/void.jsonl").as_str()), (games, ""));
    let faults = records.iter().filter(|record| !items(&record["faults"]).is_empty()).count();
    let delayed = records.iter().filter(|record| !ended_as_expected(record)).count();
    assert!(faults > 0 && delayed <= games / 10, "{faults} faults, {delayed} delayed");
    println!("[{name}] {games} games: {faults} faults, {delayed} by delay alone");
}

/// The steps of a puppet that commits each misdeed in its share of the games.
fn misdeeds() -> Vec<String> {
    let in_lot = |lot: usize, step: &str| step.replacen(':', &format!("%{LOTS}={lot}:"), 1);
    let all = MISDEEDS.iter().enumerate();
    all.flat_map(|(lot, (steps, _))| steps.iter().map(move |step| in_lot(lot, step))).collect()
}

/// Checks that a game ended as its engines' misdeeds say. False if a busy machine made one late.
fn ended_as_expected(record: &Value) -> bool {
    let mut players = Vec::from_iter(record["players"].as_object().unwrap());
    // If both misbehave, the fault is that of whoever moves first after the opening.
    players.rotate_left(record["forced"].as_u64().unwrap() as usize % 2);
    let mut puppets = players.into_iter().filter(|(_, name)| *name != "easy" && *name != "hard");
    let due = puppets.find_map(|(seat, _)| {
        let lot = record["engines"][seat]["seed"].as_u64()? as usize % LOTS;
        Some((seat.as_str(), MISDEEDS.get(lot)?.1?))
    });
    let fault = &record["faults"][0];
    let found = fault["seat"].as_str().zip(fault["reason"].as_str());
    assert!(found == due || record["reason"] == "timeout", "{due:?} was due in {record}");
    found == due
}

/// Each of [`MEASURES`]. Of the keepers, which are the arbiter's children, the largest counts.
fn sample(family: &Family, arbiter: u32) -> [usize; MEASURES.len()] {
    let keepers = children(arbiter);
    let most = |measure: fn(u32) -> usize| keepers.iter().copied().map(measure).max().unwrap_or(0);
    [
        memory_kb(arbiter),
        most(memory_kb),
        descriptors(arbiter),
        most(descriptors),
        descendants(arbiter).len(),
        family.temporary_files().len(),
    ]
}

/// Compares the medians of the second fifth of the samples and the last.
fn assert_flat(samples: &[[usize; MEASURES.len()]]) {
    for (index, (name, slack)) in MEASURES.into_iter().enumerate() {
        let medians: [usize; 5] = array::from_fn(|fifth| {
            let part = &samples[samples.len() * fifth / 5..samples.len() * (fifth + 1) / 5];
            let mut values: Vec<_> = part.iter().map(|sample| sample[index]).collect();
            values.sort_unstable();
            values.get(values.len() / 2).copied().unwrap_or(0)
        });
        println!("  {name}, by fifths: {medians:?}");
        assert!(medians[4] <= medians[1] + slack, "{name} grew: {medians:?}");
    }
}
