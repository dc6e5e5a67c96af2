//! Measures the arbiter against a bare pipe, and against other arbiters, in one run.
//!
//! It prints figures beside their targets and judges nothing, since they depend on the machine.
//! The engines that it needs are this same executable, run again with `role`.

mod asking;
mod book;
mod clocks;
mod containment;
mod fresh;
mod ladder;
mod memory;
mod peers;
mod pipe;
mod rig;
mod roles;
mod rules;
mod size;
mod threads;
mod throughput;
mod tournament;
mod uci;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use crate::peers::Peer;

#[derive(Parser)]
#[command(bin_name = "cargo bench --bench speed --")]
struct Arguments {
    /// What to measure [default: everything]
    parts: Vec<Part>,

    /// Compare `moves`, `games` and `book` with this build of fastchess
    #[arg(long, value_name = "PATH")]
    fastchess: Option<PathBuf>,

    /// Compare `moves` with this build of c-chess-cli
    #[arg(long, value_name = "PATH")]
    c_chess_cli: Option<PathBuf>,

    /// Compare `fresh` with this other build of the arbiter
    #[arg(long, value_name = "PATH")]
    earlier: Option<PathBuf>,

    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Part {
    Moves,
    Games,
    Version,
    Rules,
    Asking,
    Clock,
    Hang,
    Flood,
    Crowded,
    Burner,
    Sandbox,
    Threads,
    Tournament,
    Ladder,
    Fresh,
    Entrants,
    Million,
    Book,
}

fn main() {
    let words: Vec<String> = std::env::args().collect();
    if let [_, role, rest @ ..] = &words[..]
        && role == "role"
    {
        return roles::play(rest);
    }
    let Arguments { parts, fastchess, c_chess_cli, earlier, .. } = Arguments::parse();
    let fastchess = fastchess.as_deref().map(Peer::fastchess);
    let c_chess_cli = c_chess_cli.as_deref().map(Peer::c_chess_cli);
    for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
        println!("\n{}", format!("{part:?}").to_lowercase());
        match part {
            Part::Moves => throughput::moves(c_chess_cli.as_ref(), fastchess.as_ref()),
            Part::Games => throughput::games(fastchess.as_ref()),
            Part::Version => throughput::version(),
            Part::Rules => rules::cost(),
            Part::Asking => asking::walk(),
            Part::Clock => clocks::error(),
            Part::Hang => clocks::hang(),
            Part::Flood => memory::flood(),
            Part::Crowded => containment::crowded(),
            Part::Burner => containment::burner(),
            Part::Sandbox => containment::sandbox_cost(),
            Part::Threads => threads::scaling(),
            Part::Tournament => tournament::round_robin(),
            Part::Ladder => ladder::full_term(),
            Part::Fresh => fresh::added(earlier.as_deref()),
            Part::Entrants => size::entrants(),
            Part::Million => size::million(),
            Part::Book => book::short_run(fastchess.as_ref()),
        }
    }
}
