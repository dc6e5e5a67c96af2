//! Walking the tree of chess from Python: by asking, beside python-chess in the engine's own process.

use std::path::Path;

use crate::rig::{RANDOM, Rig, quantile, show};

const ROUNDS: usize = 7;

pub(crate) fn walk() {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/speed/engines/walk.py");
    let engine = shlex::try_quote(&script.to_string_lossy()).map(|path| format!("python3 {path}"));
    let engine = engine.expect("a plain path");
    // The engine walks both ways in one turn, and logs the microseconds a position of each.
    let round = |_| {
        let rig = Rig::new();
        rig.play("chess", [&engine, RANDOM], "--games 1 --move-time 60s --keep-logs");
        let record = rig.records().remove(0);
        let log = rig
            .text(&format!("run/{}.stderr", record.engines["white"].logs.as_ref().expect("logs")));
        let times = log.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>();
        let Ok(&[asked, own]) = times.as_deref() else {
            panic!("the walk failed; it needs python-chess:\n{log}")
        };
        (asked, own)
    };
    let (asked, own): (Vec<f64>, Vec<f64>) = (0..ROUNDS).map(round).unzip();
    let ratios: Vec<f64> = own.iter().zip(&asked).map(|(own, asked)| own / asked).collect();
    show(
        "a position and its legal moves, by asking",
        format!("{:.1} µs", quantile(&asked, 0.5)),
        "",
    );
    show("the same with python-chess", format!("{:.1} µs", quantile(&own, 0.5)), "");
    let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&ratios, share));
    show("ratio", format!("{median:.2}x ({least:.2} to {most:.2})"), "at least 2x");
}
