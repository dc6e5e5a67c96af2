//! Pipe round trips with nothing else to do, which are the least that a move could cost.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::rig::on_core;

const ROUND_TRIPS: usize = 100_000;
const REQUEST: &[u8] =
    b"{\"type\":\"turn\",\"id\":100,\"ply\":200,\"played\":[\"e2e4\",\"e7e5\"],\"limit_ms\":1000,\"budget_ms\":900}\n";

/// How the time between the write and the read is passed.
#[derive(Clone, Copy)]
pub(crate) enum Wait {
    Poll,
    /// As the arbiter does for an instant engine on its own core.
    Yield,
}

/// Round trips a second, each one write, one wait and one read, all on one core, with
/// `children` in turn that do nothing but answer.
pub(crate) fn round_trips(children: usize, wait: Wait) -> f64 {
    on_core(0, || {
        let mut echo = Command::new(std::env::current_exe().expect("this executable"));
        echo.args(["role", "echo"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut children: Vec<Child> =
            (0..children).map(|_| echo.spawn().expect("a child")).collect();
        let began = Instant::now();
        for turn in (0..children.len()).cycle().take(ROUND_TRIPS) {
            ask(&mut children[turn], wait);
        }
        let elapsed = began.elapsed();
        children.iter_mut().for_each(|child| assert!(child.wait().expect("an exit").success()));
        ROUND_TRIPS as f64 / elapsed.as_secs_f64()
    })
}

fn ask(child: &mut Child, wait: Wait) {
    let Child { stdin: Some(input), stdout: Some(output), .. } = child else {
        unreachable!("both are piped");
    };
    input.write_all(REQUEST).expect("a write");
    let limit = Timespec { tv_sec: 1, tv_nsec: 0 };
    match wait {
        Wait::Poll => {
            _ = poll(&mut [PollFd::new(&output, PollFlags::IN)], Some(&limit)).expect("a poll")
        }
        Wait::Yield => std::thread::yield_now(),
    }
    assert!(output.read(&mut [0; 64]).expect("a read") > 0);
}
