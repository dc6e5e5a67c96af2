//! Whether clocks stay fair on a crowded machine, and what the sandbox costs and buys.

use bot_arbiter_core::Record;

use crate::rig::{RANDOM, Rig, quantile, role, show};
use crate::throughput::per_move;

const ROUNDS: usize = 7;

/// Four times as many jobs as cores, a limit of 20 ms and a margin of 2 ms.
pub(crate) fn crowded() {
    const MOVES_OF_EACH: usize = 12_500;
    let jobs = 4 * std::thread::available_parallelism().map_or(1, usize::from);
    let script = |name| format!("{}/benches/speed/engines/{name}", env!("CARGO_MANIFEST_DIR"));
    let honest = [
        ("one thread", "hex", role("compute 16000")),
        ("a pool in Python", "hex", script("pool.py")),
        ("Node", "hex", script("node.js")),
        ("behind the UCI bridge", "chess", format!("uci:{}", role("uci 16000"))),
    ];
    for terms in ["", "--sandbox"] {
        let play = |rig: &Rig, game: &str, engine: &str, games: usize| {
            let limits = "--move-time 20ms --margin 2ms --move-limit 100";
            rig.play(game, [engine; 2], &format!("{limits} --jobs {jobs} --games {games} {terms}"));
            rig.records()
        };
        let moves = |records: &[Record]| records.iter().map(|r| r.moves.len()).sum::<usize>();
        for (name, game, engine) in &honest {
            let (rig, mut records) = (Rig::new(), Vec::new());
            while moves(&records) < MOVES_OF_EACH {
                let more = (MOVES_OF_EACH - moves(&records)).div_ceil(100).max(jobs);
                records = play(&rig, game, engine, records.len() + more);
            }
            let faults: Vec<_> = records.iter().flat_map(|record| &record.faults).collect();
            let (moves, void) = (moves(&records), rig.text("run/void.jsonl").lines().count());
            let figure = format!("{} in {moves} moves, {void} void games", faults.len());
            show(&format!("losses at 80%, {name} {terms}"), figure, "0");
            faults.iter().take(3).for_each(|fault| print!("{}", fault.explanation()));
        }
        for deed in ["compute", "sleep"] {
            let records = play(&Rig::new(), "hex", &role(&format!("{deed} 40000")), 200);
            let lost = records.iter().filter(|record| record.reason == "timeout").count();
            let figure = format!(
                "{lost} of {} games lost; {} moves let pass",
                records.len(),
                moves(&records)
            );
            show(&format!("{deed} for twice the limit {terms}"), figure, "all lost");
        }
    }
}

/// The wall time of a fixed piece of work, against an idle opponent and one that never rests.
pub(crate) fn burner() {
    for terms in ["", "--sandbox"] {
        let wall = |opponent: &str| {
            let rig = Rig::new();
            let flags = format!("--games 1 --move-limit 40 {terms}");
            rig.play("hex", [&role("work 8000000"), &role(opponent)], &flags);
            rig.records()[0].engines["x"].usage.wall_us as f64
        };
        let speeds: Vec<f64> = (0..ROUNDS).map(|_| wall("burn 0") / wall("burn 4")).collect();
        let target = if terms.is_empty() { "" } else { "95%" };
        show(
            &format!("speed kept beside a four-thread burner {terms}"),
            format!("{:.0}%", 100.0 * quantile(&speeds, 0.5)),
            target,
        );
    }
}

pub(crate) fn sandbox_cost() {
    const GAMES: u32 = 200;
    let start = |terms: &str| {
        let flags = format!("--games {GAMES} --move-limit 1 --pin --jobs 1 {terms}");
        Rig::new().play("hex", [RANDOM; 2], &flags).as_secs_f64() * 1e3 / f64::from(2 * GAMES)
    };
    let one_move = |terms: &str| per_move(&format!("--games 200 --reuse --pin --jobs 1 {terms}"));
    let compare = |what: &str, measure: &dyn Fn(&str) -> f64, unit: &str, target: &str| {
        let round = |_| {
            let without = measure("");
            (without, measure("--sandbox") - without)
        };
        let (without, added): (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).unzip();
        show(
            &format!("{what}, without the sandbox"),
            format!("{:.2} {unit}", quantile(&without, 0.5)),
            "",
        );
        show("added by the sandbox", format!("{:.2} {unit}", quantile(&added, 0.5)), target);
    };
    compare("starting and ending an engine", &start, "ms", "under 3 ms");
    compare("a move", &one_move, "µs", "under 10 µs");
}
