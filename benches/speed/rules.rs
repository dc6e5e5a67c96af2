//! The cost of a move under a compiled rules program, beside that of one in a built-in game.

use std::fs;
use std::path::Path;

use crate::rig::{RANDOM, Rig, quantile, show};
use crate::throughput::per_move;

const ROUNDS: usize = 7;
const FLAGS: &str = "--reuse --pin --jobs 1";

pub(crate) fn cost() {
    // A copy, so that the build leaves nothing in the repository.
    let home = Rig::new();
    let reversi = home.path("reversi");
    fs::create_dir(&reversi).expect("a folder");
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reversi");
    for entry in sources.read_dir().expect("the sources").flatten() {
        if entry.path().is_file() {
            fs::copy(entry.path(), reversi.join(entry.file_name())).expect("a copy");
        }
    }
    // This builds it, so that no round does.
    home.finish(home.launch(&["games", "reversi"], ""));

    // Each round measures both, so that a change in the machine's mood hits both.
    let round = |_| (per_move(&format!("--games 400 {FLAGS}")), per_move_under(&reversi));
    let (built_in, program): (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).collect();
    let ratios: Vec<f64> = program.iter().zip(&built_in).map(|(its, ours)| its / ours).collect();
    let median = |times: &[f64]| format!("{:.2} µs", quantile(times, 0.5));
    show(&format!("chess move, {FLAGS}"), median(&built_in), "");
    show("Reversi move under rules in C, likewise", median(&program), "");
    show("ratio", format!("{:.2}x", quantile(&ratios, 0.5)), "under 3x");
}

/// As [`per_move`], over about as many moves.
fn per_move_under(rules: &Path) -> f64 {
    let rig = Rig::new();
    let elapsed = rig.play(&rules.to_string_lossy(), [RANDOM; 2], &format!("--games 2000 {FLAGS}"));
    let moves: usize = rig.records().iter().map(|record| record.moves.len()).sum();
    elapsed.as_secs_f64() * 1e6 / moves as f64
}
