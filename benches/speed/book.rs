//! What a large book adds to a short run.

use std::fmt::Write;
use std::fs;

use bot_arbiter_games::Options;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use crate::peers::Peer;
use crate::rig::{RANDOM, Rig, quantile, show};

const LINES: usize = 240_000;
const GAMES: u32 = 20;
const ROUNDS: usize = 7;

pub(crate) fn short_run(fastchess: Option<&Peer>) {
    let shelf = Rig::new();
    let book = shelf.path("book.epd").display().to_string();
    fs::write(&book, positions()).expect("a book");
    let ours = || {
        let (rig, games) = (Rig::new(), GAMES.to_string());
        let words =
            ["match", "chess", RANDOM, RANDOM, "--reuse", "--out", "run", "--games", &games];
        let cost = rig.measure(&[&words[..], &["--shuffle", "--openings", &book]].concat());
        let files = rig.path("run").read_dir().expect("a run").flatten();
        let copies =
            files.filter(|file| file.file_name().to_string_lossy().starts_with("openings"));
        (cost.cpu, copies.map(|file| file.metadata().expect("a size").len()).sum::<u64>())
    };
    let flags = format!("-openings file={book} format=epd order=random");
    let rounds: Vec<_> =
        (0..ROUNDS).map(|_| (ours(), fastchess.map(|peer| peer.cpu(GAMES, &flags)))).collect();
    let cpu = quantile(&Vec::from_iter(rounds.iter().map(|((cpu, _), _)| *cpu)), 0.5);
    show(
        &format!("{GAMES} games from {LINES} positions"),
        format!("{cpu:.2} s of processor time"),
        "",
    );
    let [whole, copy] =
        [shelf.text("book.epd").len() as u64, rounds[0].0.1].map(|it| it as f64 / 1e6);
    show("the run's copy of the book", format!("{copy:.2} MB of {whole:.1} MB"), "");
    let ratios: Vec<f64> =
        rounds.iter().filter_map(|((cpu, _), theirs)| Some(cpu / (*theirs)?)).collect();
    if !ratios.is_empty() {
        show(
            "processor time over fastchess's",
            format!("{:.2}x", quantile(&ratios, 0.5)),
            "1x or less",
        );
    }
}

/// Positions of chess after three random moves, in which no game is over yet.
fn positions() -> String {
    let (chess, mut rng) =
        (bot_arbiter_games::find("chess").expect("chess"), Pcg64Mcg::seed_from_u64(1));
    let start = chess.start(&Options::new(), 0).expect("a start");
    let mut book = String::new();
    for _ in 0..LINES {
        let mut position = start.fork();
        for _ in 0..3 {
            let legal = position.legal();
            position.play(legal.choose(&mut rng).expect("a move")).expect("a legal one");
        }
        writeln!(book, "{}", position.state()["fen"].as_str().expect("a FEN")).expect("room");
    }
    book
}
