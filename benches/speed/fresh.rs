//! What the arbiter adds to a class's game, whose two processes are fresh and sandboxed.
//!
//! The same engines are started, spoken to and ended with nothing in between, and that is taken off.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use crate::rig::{Rig, on_core, quantile, role, show};

const ROUNDS: usize = 7;
const GAMES: usize = 400;
const MOVES: usize = 20;

/// Compares this build with an `earlier` one, if there is one.
pub(crate) fn added(earlier: Option<&Path>) {
    let (engine, cores) =
        (role("sleep 0"), std::thread::available_parallelism().map_or(1, usize::from));
    for jobs in [1, cores] {
        let flags = format!("--sandbox --games {GAMES} --move-limit {MOVES} --jobs {jobs}");
        let per_game =
            |rig: Rig| rig.play("hex", [&engine; 2], &flags).as_secs_f64() * 1e3 / GAMES as f64;
        let round = |_| {
            let requests = requests(&engine);
            let bare = bare(&requests, jobs);
            (bare, per_game(Rig::new()) - bare, earlier.map(|it| per_game(Rig::with(it)) - bare))
        };
        let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
        let [bare, added] = [0, 1]
            .map(|at| quantile(&Vec::from_iter(rounds.iter().map(|it| [it.0, it.1][at])), 0.5));
        show(&format!("--jobs {jobs}: a game with no arbiter"), format!("{bare:.2} ms"), "");
        show("added by the arbiter and its sandbox", format!("{added:.2} ms"), "");
        let ratios: Vec<f64> =
            rounds.iter().filter_map(|&(_, ours, then)| Some(ours / then?)).collect();
        if !ratios.is_empty() {
            show(
                "that, over what the earlier build adds",
                format!("{:.2}x", quantile(&ratios, 0.5)),
                "",
            );
        }
    }
}

/// What each of two copies of `engine` is sent in one game.
fn requests(engine: &str) -> [String; 2] {
    let rig = Rig::new();
    rig.play("hex", [engine; 2], &format!("--games 1 --move-limit {MOVES} --keep-logs"));
    let record = rig.records().remove(0);
    ["x", "o"].map(|seat| {
        rig.text(&format!("run/{}.input.jsonl", record.engines[seat].logs.as_ref().expect("a log")))
    })
}

/// Milliseconds a game, where each of `jobs` has a core, and only sends the `requests`.
fn bare(requests: &[String; 2], jobs: usize) -> f64 {
    let began = Instant::now();
    std::thread::scope(|scope| {
        for job in 0..jobs {
            scope.spawn(move || {
                on_core(job, || (0..GAMES / jobs).for_each(|_| bare_game(requests)))
            });
        }
    });
    began.elapsed().as_secs_f64() * 1e3 / (GAMES / jobs * jobs) as f64
}

fn bare_game(requests: &[String; 2]) {
    for requests in requests {
        let mut engine = Command::new(std::env::current_exe().expect("this executable"));
        engine.args(["role", "sleep", "0"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut engine = engine.spawn().expect("an engine");
        let (mut input, output) = engine.stdin.take().zip(engine.stdout.take()).expect("its pipes");
        let mut replies = BufReader::new(output).lines();
        for request in requests.split_inclusive('\n') {
            input.write_all(request.as_bytes()).expect("a reader");
            if !request.starts_with(r#"{"type":"end""#) {
                replies.next().expect("a reply").expect("text");
            }
        }
        drop(input);
        assert!(engine.wait().expect("an exit").success());
    }
}
