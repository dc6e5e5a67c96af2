//! Whether clocks stay fair on a crowded machine, and what the sandbox costs and buys.

use bot_arbiter_core::Record;

use crate::rig::{RANDOM, Rig, quantile, role, show};
use crate::throughput::per_move;

const ROUNDS: usize = 7;

/// Four times as many jobs as cores, a limit of 20 ms and a margin of 2 ms.
pub(crate) fn crowded() {
    let jobs = 4 * std::thread::available_parallelism().map_or(1, usize::from);
    for terms in ["", "--sandbox"] {
        let play = |engine: &str, games: usize| {
            let (rig, engine) = (Rig::new(), role(engine));
            let limits = "--move-time 20ms --margin 2ms --move-limit 100";
            rig.play(
                "hex",
                [&engine, &engine],
                &format!("{limits} --jobs {jobs} --games {games} {terms}"),
            );
            (rig.records(), rig.text("run/void.jsonl").lines().count())
        };
        let moves = |records: &[Record]| records.iter().map(|r| r.moves.len()).sum::<usize>();
        let (records, void) = play("compute 16000", 200);
        let losses = records.iter().filter(|record| !record.faults.is_empty()).count();
        let what = format!("time losses at 80% of the limit {terms}");
        show(
            &what,
            format!("{losses} in {} moves, {void} void games", moves(&records)),
            "0 in 20,000",
        );
        for deed in ["compute", "sleep"] {
            let (records, _) = play(&format!("{deed} 40000"), 200);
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
