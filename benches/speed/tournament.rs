//! A large round robin of instant engines: memory, time, descriptors, standings and two jobs.
//!
//! `ARBITER_BENCH_ENTRANTS` sets its size. There is no sandbox, and no reuse: a pairing is only two
//! games, so each game starts two processes.

use std::fs;
use std::time::{Duration, Instant};

use bot_arbiter_core::Folder;

use crate::memory::peak_so_far_mb;
use crate::rig::{RANDOM, Rig, quantile, show};

const ENTRANTS: usize = 300;
const ROUNDS: usize = 5;
/// Rarely enough that watching takes next to nothing from the jobs.
const SAMPLE_EVERY: Duration = Duration::from_millis(20);

/// One round robin that has been played.
struct Played {
    rig: Rig,
    games: usize,
    seconds: f64,
    peak_mb: f64,
    /// The arbiter's open descriptors, at even intervals.
    descriptors: Vec<f64>,
}

pub(crate) fn round_robin() {
    let size = std::env::var("ARBITER_BENCH_ENTRANTS");
    let entrants = size.map_or(ENTRANTS, |size| size.parse().expect("a number of entrants"));
    println!("  {entrants} x {RANDOM}, 5x5 Hex, no sandbox, fresh processes for each game");

    let [small, full] = [entrants / 3, entrants].map(|entrants| play(entrants, "jobs = 2"));
    let per_game = |run: &Played| run.seconds * 1e3 / run.games as f64;
    for run in [&small, &full] {
        let figure = format!("{:.2} ms a game, {:.1} s", per_game(run), run.seconds);
        show(&format!("{} games, 2 jobs", run.games), figure, "");
    }
    let growth = per_game(&full) / per_game(&small);
    show("time a game, larger over smaller", format!("{growth:.2}x"), "about 1x");
    show("peak memory", format!("{:.1} MB", full.peak_mb), "under 64 MB");
    let (early, late) = full.descriptors.split_at(full.descriptors.len() / 2);
    let [early, late] = [early, late].map(|counts| counts.iter().copied().fold(0.0, f64::max));
    show("most descriptors, first half and second", format!("{early} and {late}"), "flat");

    let standings = |_| {
        let began = Instant::now();
        full.rig.finish(full.rig.launch(&["standings", "run"], ""));
        began.elapsed().as_secs_f64()
    };
    let times: Vec<f64> = (0..ROUNDS).map(standings).collect();
    show("arbiter standings", format!("{:.2} s", quantile(&times, 0.5)), "under 2 s");

    // Each round measures both, so that a change in the machine's load affects both.
    let pinned = |jobs: u8| play(entrants / 5, &format!("jobs = {jobs}\npin = true")).seconds;
    let ratios: Vec<f64> = (0..ROUNDS).map(|_| pinned(1) / pinned(2)).collect();
    let what = format!("pinned, two jobs against one, {} entrants", entrants / 5);
    show(&what, format!("{:.2}x", quantile(&ratios, 0.5)), "at least 1.8x");
}

/// Plays a round robin under these further `keys`, and watches the arbiter meanwhile.
fn play(entrants: usize, keys: &str) -> Played {
    let rig = Rig::new();
    let engine = |number| format!("[[engine]]\nname = 'e{number}'\nrun = '{RANDOM}'\n");
    let engines: String = (0..entrants).map(engine).collect();
    let fixed = "game = 'hex'\noptions.size = 5\nseed = 1\nsandbox = false\nout = 'run'";
    fs::write(rig.path("t.toml"), format!("{fixed}\n{keys}\n{engines}")).expect("a file");

    let began = Instant::now();
    let mut arbiter = rig.launch(&["tournament", "t.toml"], "");
    let process = format!("/proc/{}", arbiter.id());
    let (mut peak_mb, mut descriptors) = (0.0, Vec::new());
    while arbiter.try_wait().expect("a status").is_none() {
        peak_mb = peak_so_far_mb(&arbiter).unwrap_or(peak_mb);
        descriptors.extend(fs::read_dir(format!("{process}/fd")).map(|open| open.count() as f64));
        std::thread::sleep(SAMPLE_EVERY);
    }
    let seconds = began.elapsed().as_secs_f64();
    rig.finish(arbiter);

    let games = entrants * (entrants - 1);
    let standings = Folder::open(&rig.path("run")).and_then(|folder| folder.standings(&[]));
    assert_eq!(standings.expect("standings").games, games as u64, "{}", rig.text("stderr"));
    Played { rig, games, seconds, peak_mb, descriptors }
}
