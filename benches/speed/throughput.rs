//! The cost of a move, beside that of the pipe round trip that it cannot do without.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::rig::{RANDOM, Rig, quantile, show};

const ROUNDS: usize = 11;
const ROUND_TRIPS: usize = 50_000;
const REQUEST: &[u8] =
    b"{\"type\":\"turn\",\"id\":100,\"ply\":200,\"played\":[\"e2e4\",\"e7e5\"],\"limit_ms\":1000,\"budget_ms\":900}\n";

pub(crate) fn moves() {
    // Each round measures both, so that a change in the machine's mood hits both.
    let round = |_| {
        let bare = bare_round_trip(1);
        (bare, per_move("--games 400 --reuse --pin --jobs 1"), bare_round_trip(2))
    };
    let (bare, refereed, in_turn): (Vec<f64>, Vec<f64>, Vec<f64>) =
        (0..ROUNDS).map(round).collect();
    let ratios: Vec<f64> = refereed.iter().zip(&bare).map(|(ours, bare)| ours / bare).collect();
    let refereed = quantile(&refereed, 0.5);
    show("bare pipe round trip, one core", format!("{:.2} µs", quantile(&bare, 0.5)), "");
    show("the same with two children in turn", format!("{:.2} µs", quantile(&in_turn, 0.5)), "");
    show(
        "chess move, --reuse --pin --jobs 1",
        format!("{refereed:.2} µs, {:.0} moves/s", 1e6 / refereed),
        "",
    );
    show("ratio", format!("{:.2}x", quantile(&ratios, 0.5)), "under 1.5x");
}

/// Microseconds of the whole command for each move, start-up and records included.
pub(crate) fn per_move(flags: &str) -> f64 {
    let rig = Rig::new();
    let elapsed = rig.play("chess", [RANDOM; 2], flags);
    let moves: usize = rig.records().iter().map(|record| record.moves.len()).sum();
    elapsed.as_secs_f64() * 1e6 / moves as f64
}

/// Microseconds for one write, one poll and one read, with children that do nothing but answer.
fn bare_round_trip(children: usize) -> f64 {
    let allowed = sched_getaffinity(None).expect("the cores");
    let mut last_core = CpuSet::new();
    last_core.set((0..CpuSet::MAX_CPU).rfind(|&core| allowed.is_set(core)).expect("a core"));
    sched_setaffinity(None, &last_core).expect("pinning");

    let mut echo = Command::new(std::env::current_exe().expect("this executable"));
    echo.args(["role", "echo"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut children: Vec<Child> = (0..children).map(|_| echo.spawn().expect("a child")).collect();
    let (limit, mut reply) = (Timespec { tv_sec: 1, tv_nsec: 0 }, [0; 1024]);
    let began = Instant::now();
    for turn in (0..children.len()).cycle().take(ROUND_TRIPS) {
        let Child { stdin: Some(input), stdout: Some(output), .. } = &mut children[turn] else {
            unreachable!("both are piped");
        };
        input.write_all(REQUEST).expect("a write");
        poll(&mut [PollFd::new(&output, PollFlags::IN)], Some(&limit)).expect("a poll");
        assert!(output.read(&mut reply).expect("a read") > 0);
    }
    let elapsed = began.elapsed();
    children.iter_mut().for_each(|child| assert!(child.wait().expect("an exit").success()));
    sched_setaffinity(None, &allowed).expect("unpinning");
    elapsed.as_secs_f64() * 1e6 / ROUND_TRIPS as f64
}
