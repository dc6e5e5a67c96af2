//! Giving another arbiter the same job: chess between instant random engines, at a second a move,
//! with every game recorded.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::rig::{Pace, Rig, on_core};

pub(crate) struct Peer {
    pub(crate) name: &'static str,
    path: PathBuf,
    /// The peer's arguments for an even number of games, recorded in `games.pgn`, between copies of
    /// a command that is `[program, arguments]`. Those for both engines come last.
    arguments: fn(u32, [&str; 2]) -> Vec<String>,
}

impl Peer {
    pub(crate) fn fastchess(path: &Path) -> Self {
        Self::new("fastchess", path, |games, [program, arguments]| {
            let fixed = format!(
                "-rounds {} -games 2 -pgnout file=games.pgn notation=uci -ratinginterval 0 \
                 -autosaveinterval 0 -engine name=a -engine name=b -each st=1",
                games / 2
            );
            words(&fixed).chain([format!("cmd={program}"), format!("args={arguments}")]).collect()
        })
    }

    pub(crate) fn c_chess_cli(path: &Path) -> Self {
        Self::new("c-chess-cli", path, |games, [program, arguments]| {
            let fixed = format!(
                "-games {games} -pgn games.pgn -engine name=a -engine name=b -each movetime=1"
            );
            words(&fixed).chain([format!("cmd={program} {arguments}")]).collect()
        })
    }

    fn new(name: &'static str, path: &Path, arguments: fn(u32, [&str; 2]) -> Vec<String>) -> Self {
        let path = path.canonicalize().unwrap_or_else(|e| panic!("{}: {e}", path.display()));
        Self { name, path, arguments }
    }

    /// Plays `games` in each of `jobs`, with `more` settings for the engines. A job is a copy of
    /// the peer with a core to itself, which is faster than any way that it has to run several.
    pub(crate) fn play(&self, games: u32, jobs: usize, more: &str) -> Pace {
        let rigs: Vec<Rig> = (0..jobs).map(|_| Rig::new()).collect();
        let began = Instant::now();
        let start = |(core, rig)| on_core(core, || self.start(rig, games, more));
        let copies: Vec<Child> = rigs.iter().enumerate().map(start).collect();
        rigs.iter().zip(copies).for_each(|(rig, copy)| rig.finish(copy));
        let elapsed = began.elapsed();
        let lengths: Vec<usize> = rigs.iter().flat_map(|r| lengths(&r.text("games.pgn"))).collect();
        assert_eq!(lengths.len(), games as usize * jobs, "{} records every game", self.name);
        Pace::new(&lengths, elapsed)
    }

    /// The processor time of this many `games`, with `more` arguments.
    pub(crate) fn cpu(&self, games: u32, more: &str) -> f64 {
        let rig = Rig::new();
        rig.cost_of(self.start(&rig, games, more)).cpu
    }

    fn start(&self, rig: &Rig, games: u32, more: &str) -> Child {
        let this = std::env::current_exe().expect("this executable");
        let mut command = Command::new(&self.path);
        command.args((self.arguments)(games, [&this.to_string_lossy(), "role uci"]));
        rig.spawn(command.args(words(more)).stdin(Stdio::null()))
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split_whitespace().map(Into::into)
}

/// The number of moves in each game of `pgn`, none of which may have been forfeited.
fn lengths(pgn: &str) -> Vec<usize> {
    let tags =
        |name| pgn.lines().filter_map(move |line| line.strip_prefix(name)?.split('"').nth(1));
    let forfeit = tags("[Termination ").find(|why| why.contains("illegal") || why.contains("time"));
    assert_eq!(forfeit, None);
    tags("[PlyCount ").map(|count| count.parse().expect("a number")).collect()
}
