//! Many short games in which one engine in ten misbehaves, and the arbiter's resource use.

use std::time::{Duration, Instant};
use std::{array, thread};

use serde_json::Value;

use crate::family::{Family, children, descendants, descriptors, memory_kb};
use crate::harness::{items, lacks_sandbox, puppet, state};
use crate::scaled;

/// The number of games in each of the four tests, at full length.
const GAMES: usize = 5000;

/// What an engine may do in a game, and the fault that it is if it is one.
#[rustfmt::skip]
const MISDEEDS: [(&[&str], Option<&str>); 8] = [
    (&["turn2:log=oops", "turn2:signal=9"], Some("crash")),
    (&["turn2:ignore=15", "turn2:hang"], Some("timeout")),
    (&["turn2:times=2000000", "turn2:out=x"], Some("output_limit")),
    (&[r"turn2:say=\xff\x00{", r#"turn2:say={"type":"move"}"#], Some("bad_message")),
    (&[r#"turn2:say={"type":"move","id":$id,"move":"z9"}"#], Some("illegal_move")),
    (&["start:times=5000", "start:say=chatter", "start:times=50000", "start:log=chatter"], None),
    (&["start:try=daemon", "start:try=fork 2 0"], None),
    (&["eof:ignore=15", "eof:hang"], None),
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
    endures("");
}

#[test]
fn reused_processes_leave_nothing_behind() {
    endures("--reuse");
}

#[test]
fn fresh_processes_in_the_sandbox_leave_nothing_behind() {
    endures("--sandbox");
}

#[test]
fn reused_processes_in_the_sandbox_leave_nothing_behind() {
    endures("--sandbox --reuse");
}

fn endures(flags: &str) {
    let (family, games) = (Family::new(), scaled(GAMES));
    if flags.contains("--sandbox") && lacks_sandbox() {
        return;
    }
    let grants = "--a subprocesses=true --b subprocesses=true";
    let terms = format!("--set size=3 --seed 1 --move-time 250ms --startup 30s --jobs 2 {grants}");
    let engine = misbehaving_puppet();
    let arguments =
        format!("match hex {engine} {engine} {terms} --games {games} --out run {flags}");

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

    family.lab.run("verify run").exits(0);
    let records = family.lab.records();
    assert_eq!((records.len(), family.lab.read("run/void.jsonl").as_str()), (games, ""));
    let faults = records.iter().filter(|record| !items(&record["faults"]).is_empty()).count();
    let delayed = records.iter().filter(|record| !ended_as_expected(record)).count();
    assert!(faults > 0 && delayed <= games / 10, "{faults} faults, {delayed} delayed");
    println!("[{flags}] {games} games in {seconds} s: {faults} faults, {delayed} by delay alone");
    // What cannot be read from /proc counts as 0, which would never grow.
    assert!(samples.iter().any(|sample| !sample[..5].contains(&0)), "nothing was measured");
    // A shorter run is mostly warming up.
    if games >= GAMES {
        assert_flat(&samples);
    }
}

/// A puppet that commits each misdeed in its share of the games.
fn misbehaving_puppet() -> String {
    let in_lot = |lot: usize, step: &str| step.replacen(':', &format!("%{LOTS}={lot}:"), 1);
    let all = MISDEEDS.iter().enumerate();
    let steps = all.flat_map(|(lot, (steps, _))| steps.iter().map(move |step| in_lot(lot, step)));
    puppet(&steps.collect::<Vec<_>>().iter().map(String::as_str).collect::<Vec<_>>())
}

/// Checks that a game ended as its engines' misdeeds say. False if a busy machine made one late.
fn ended_as_expected(record: &Value) -> bool {
    let due = ["x", "o"].into_iter().find_map(|seat| {
        let lot = record["engines"][seat]["seed"].as_u64()? as usize % LOTS;
        Some((seat, MISDEEDS.get(lot)?.1?))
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
