//! Plays any built-in game to its end, knowing none of its rules, and draws the last position.
//!
//! `cargo run -p bot-arbiter-games --example play_out [GAME]`

use std::env;
use std::process::ExitCode;

use bot_arbiter_games::{Options, RulesError, Status, find};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

const SEED: u64 = 1;

fn play_out(name: &str) -> Result<(), RulesError> {
    let rules = find(name)?;
    let mut position = rules.start(&Options::new(), SEED)?;
    let (mut random, mut moves) = (Pcg64Mcg::seed_from_u64(SEED), Vec::new());
    while let Some(chosen) = position.legal().choose(&mut random) {
        moves.push(position.play(chosen)?);
    }
    println!("{}\n", moves.join(" "));
    if let Some(picture) = position.picture() {
        println!("{picture}\n");
    }
    if let Status::Over(outcome) = position.status() {
        let winner = outcome.winner.map_or("nobody", |seat| rules.seats()[seat]);
        println!("{winner} wins ({})", outcome.reason);
    }
    Ok(())
}

fn main() -> ExitCode {
    match play_out(env::args().nth(1).as_deref().unwrap_or("hex")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}
