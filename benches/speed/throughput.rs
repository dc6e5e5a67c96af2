//! Moves and games a second, beside a bare pipe and other arbiters.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::peers::Peer;
use crate::pipe::{self, Wait};
use crate::rig::{Pace, RANDOM, Rig, quantile, role, show};

/// Each round measures everything once, so that a change in the machine's load affects all alike.
const ROUNDS: usize = 7;
/// The games of each job. A peer's are enough to make its start and end negligible.
const GAMES: u32 = 400;

/// One rate, as each round found it.
#[derive(Default)]
struct Rates(Vec<f64>);

impl Rates {
    fn show(&self, what: &str, unit: &str) {
        let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&self.0, share));
        let digits = usize::from(median < 100.0);
        let range = format!("{least:.digits$} to {most:.digits$}");
        show(what, format!("{median:.digits$} {unit} ({range})"), "");
    }

    /// Shows the median of this rate's ratios to `other`, each within one round.
    fn compare(&self, other: &Self, what: &str, target: &str) {
        let ratios: Vec<f64> = self.0.iter().zip(&other.0).map(|(a, b)| a / b).collect();
        let [least, median, most] = [0.0, 0.5, 1.0].map(|share| quantile(&ratios, share));
        show(what, format!("{median:.2}x ({least:.2} to {most:.2})"), target);
    }
}

/// Chess with engines that are reused.
pub(crate) fn moves(c_chess_cli: Option<&Peer>, fastchess: Option<&Peer>) {
    let reader = role("read");
    let [mut bare, mut in_turn, mut yielding, mut full, mut unpinned]: [Rates; 5] =
        Default::default();
    let mut ours: [Rates; 2] = Default::default();
    let peers = [(c_chess_cli, "2.5x or more"), (fastchess, "7x or more")];
    let mut theirs: [[Rates; 2]; 2] = Default::default();
    for _ in 0..ROUNDS {
        in_turn.0.push(pipe::round_trips(2, Wait::Poll));
        yielding.0.push(pipe::round_trips(2, Wait::Yield));
        bare.0.push(pipe::round_trips(1, Wait::Poll));
        for jobs in [1, 2] {
            let flags = format!("--games {} --reuse --pin --jobs {jobs}", GAMES as usize * jobs);
            ours[jobs - 1].0.push(chess(RANDOM, &flags).moves);
            for ((peer, _), rates) in peers.iter().zip(&mut theirs) {
                rates[jobs - 1].0.extend(peer.map(|peer| peer.play(GAMES, jobs, "").moves));
            }
        }
        full.0.push(chess(&reader, "--games 200 --reuse --pin --jobs 1").moves);
        unpinned.0.push(chess(RANDOM, &format!("--games {GAMES} --reuse --jobs 1")).moves);
    }

    bare.show("bare pipe, one core", "round trips/s");
    in_turn.show("the same with two children in turn", "round trips/s");
    yielding.show("two in turn, with a yield in place of poll", "round trips/s");
    ours[0].show("--reuse --pin --jobs 1", "moves/s");
    ours[1].show("--reuse --pin --jobs 2", "moves/s");
    full.show("one job, with state and legal each turn", "moves/s");
    unpinned.show("one job, unpinned", "moves/s");
    unpinned.compare(&ours[0], "unpinned over pinned", "0.5x or more");
    bare.compare(&ours[0], "a move's time over a bare round trip's", "1.35x or less");
    in_turn.compare(&ours[0], "the same, with two children in turn", "");
    yielding.compare(&ours[0], "the same, with two in turn and a yield", "");
    for ((peer, target), theirs) in peers.iter().zip(&theirs) {
        let Some(Peer { name, .. }) = peer else { continue };
        for (jobs, (ours, theirs)) in ["one job", "two jobs"].iter().zip(ours.iter().zip(theirs)) {
            theirs.show(&format!("{name}, {jobs}"), "moves/s");
            ours.compare(theirs, &format!("ours over {name}'s, {jobs}"), target);
        }
    }
    if fastchess.is_some() {
        full.compare(&theirs[1][0], "ours with state and legal over fastchess's", "over 1x");
    }
}

/// Chess with fresh engines for each game.
pub(crate) fn games(fastchess: Option<&Peer>) {
    let [mut pinned, mut defaults, mut default_moves, mut theirs]: [Rates; 4] = Default::default();
    for _ in 0..ROUNDS {
        pinned.0.push(chess(RANDOM, "--games 200 --pin --jobs 1").games);
        theirs.0.extend(fastchess.map(|peer| peer.play(10, 1, "restart=on").games));
        let pace = chess(RANDOM, "--games 200");
        defaults.0.push(pace.games);
        default_moves.0.push(pace.moves);
    }
    pinned.show("--pin --jobs 1", "games/s");
    defaults.show("the defaults", "games/s");
    default_moves.show("the defaults", "moves/s");
    if fastchess.is_some() {
        theirs.show("fastchess, one job", "games/s");
        pinned.compare(&theirs, "ours over fastchess's", "20x or more");
    }
}

/// The time that the command takes to start and end.
pub(crate) fn version() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arbiter"));
    command.arg("--version").stdout(Stdio::null());
    let once = |_| {
        let began = Instant::now();
        assert!(command.status().expect("the arbiter starts").success());
        began.elapsed().as_secs_f64() * 1e3
    };
    let times: Vec<f64> = (0..500).map(once).collect();
    let [median, slow] = [0.5, 0.99].map(|share| quantile(&times, share));
    show("arbiter --version", format!("{median:.2} ms ({slow:.2} at the 99th percentile)"), "5 ms");
}

/// Microseconds for each move of chess between random engines.
pub(crate) fn per_move(flags: &str) -> f64 {
    1e6 / chess(RANDOM, flags).moves
}

/// The pace of the whole command, start-up and records included.
fn chess(engine: &str, flags: &str) -> Pace {
    let rig = Rig::new();
    let elapsed = rig.play("chess", [engine; 2], flags);
    let records = rig.records();
    assert!(records.iter().all(|record| record.faults.is_empty()), "no game is forfeited");
    Pace::new(&records.iter().map(|record| record.moves.len()).collect::<Vec<_>>(), elapsed)
}
