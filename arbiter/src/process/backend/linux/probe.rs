//! The doctor's probe: a child that tries one forbidden but harmless action, on the doctor's own
//! files, sockets and processes.

use std::fs;
use std::hint::black_box;
use std::io::{self, BufRead};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::fs::{Access, access};
use rustix::process::{Pid, test_kill_process};
use rustix::thread::{CpuSet, sched_setaffinity};

use super::cores::allowed_cores;

/// The longest that a probe lives, should nobody end it.
const LIFETIME: Duration = Duration::from_secs(20);

/// Reads a line, tries `action` on `target`, and prints `done` or `refused`.
pub(super) fn run(action: &str, target: &str) -> io::Result<()> {
    if action == "sleep" {
        std::thread::sleep(LIFETIME);
        return Ok(());
    }
    io::stdin().lock().read_line(&mut String::new())?;
    let number = || target.parse::<i32>().map_err(io::Error::other);
    // This same command, with its last two arguments replaced.
    let own: Vec<_> = std::env::args_os().skip(1).collect();
    let mut sleeper = Command::new("/proc/self/exe");
    sleeper.args(&own[..own.len().saturating_sub(2)]).args(["sleep", ""]);
    let outcome = match action {
        "read" => fs::read(target).map(drop),
        "run" => fs::read(target).and_then(|_| Ok(access(target, Access::EXEC_OK)?)),
        "write" => fs::write(target, "spoilt"),
        "connect" => TcpStream::connect(target).map(drop),
        "signal" => Pid::from_raw(number()?).map_or(Ok(()), |pid| Ok(test_kill_process(pid)?)),
        "fork" => sleeper.spawn().map(drop),
        "detach" => sleeper.process_group(0).spawn().map(drop),
        "spread" => spread(),
        "allocate" => {
            let _held = black_box(vec![1_u8; (number()? as usize) << 20]);
            std::thread::sleep(Duration::from_millis(300));
            Ok(())
        }
        _ => Ok(()),
    };
    println!("{}", if outcome.is_ok() { "done" } else { "refused" });
    let began = Instant::now();
    while action == "ponder" && began.elapsed() < LIFETIME {}
    Ok(())
}

/// Asks for every core, and succeeds if it gets more than one.
fn spread() -> io::Result<()> {
    let mut all = CpuSet::new();
    (0..CpuSet::MAX_CPU).for_each(|core| all.set(core));
    let _ = sched_setaffinity(None, &all);
    if allowed_cores().len() > 1 { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}
