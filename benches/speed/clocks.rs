//! Measures the clock's accuracy, and how soon a hung engine's game is recorded.

use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::rig::{RANDOM, Rig, quantile, role, show};

/// The time charged for a move, less the time that the engine itself measured.
pub(crate) fn error() {
    let rig = Rig::new();
    let flags = "--a name=thinker --set size=5 --games 400 --reuse --pin --jobs 1";
    rig.play("hex", [&role("think 1000 notes"), RANDOM], flags);
    let charged = rig.records().into_iter().flat_map(|record| {
        let first = usize::from(record.player("o") == "thinker");
        record.times_us.into_iter().skip(first).step_by(2)
    });
    let notes = rig.text("notes");
    let own = notes.lines().map(|line| line.parse::<f64>().expect("a time"));
    let errors: Vec<f64> =
        charged.zip(own).map(|(charged, own)| (charged as f64 - own).abs() / 1e3).collect();
    show(
        &format!("error over {} moves of 1 ms, median", errors.len()),
        format!("{:.3} ms", quantile(&errors, 0.5)),
        "",
    );
    show("99th percentile", format!("{:.3} ms", quantile(&errors, 0.99)), "under 0.2 ms");
}

/// From a hung engine's deadline to its game's line in the journal.
pub(crate) fn hang() {
    const GAMES: usize = 40;
    const LIMIT: Duration = Duration::from_millis(50);
    let rig = Rig::new();
    let flags =
        format!("--a move_time={}ms --margin 0ms --games {GAMES} --jobs 1", LIMIT.as_millis());
    let mut arbiter = rig.start("hex", [&role("hang notes"), RANDOM], &flags);
    let (mut delays, mut survivors, mut journal_bytes) = (Vec::new(), 0, 0);
    while delays.len() < GAMES {
        let running = arbiter.try_wait().expect("a status").is_none();
        let bytes = rig.path("run/games.jsonl").metadata().map_or(0, |file| file.len());
        if std::mem::replace(&mut journal_bytes, bytes) == bytes {
            assert!(running, "{}", rig.text("stderr"));
            std::thread::sleep(Duration::from_micros(200));
            continue;
        }
        let now = SystemTime::UNIX_EPOCH.elapsed().expect("a clock").as_secs_f64();
        let notes = rig.text("notes");
        let (pid, asked) =
            notes.lines().nth(delays.len()).and_then(|l| l.split_once(' ')).expect("a note");
        survivors += usize::from(Path::new("/proc").join(pid).exists());
        delays.push((now - asked.parse::<f64>().expect("a time") - LIMIT.as_secs_f64()) * 1e3);
    }
    rig.finish(arbiter);
    show(
        "deadline to record, first timeout of the run",
        format!("{:.1} ms", delays[0]),
        "under 210 ms",
    );
    show("later ones, median", format!("{:.1} ms", quantile(&delays[1..], 0.5)), "");
    show("later ones, worst", format!("{:.1} ms", quantile(&delays[1..], 1.0)), "under 10 ms");
    show("engines still there by then", format!("{survivors} of {GAMES}"), "0");
}
