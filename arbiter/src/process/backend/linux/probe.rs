//! The harmless misdeeds that a child commits for the doctor, on things that the doctor has made.

use std::fs;
use std::hint::black_box;
use std::io::{self, BufRead};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, test_kill_process};
use rustix::thread::{CpuSet, sched_setaffinity};

use super::cores;

/// The longest that any of them lasts, should nobody end it.
const LIFETIME: Duration = Duration::from_secs(20);

/// Once a line has been read, does the `deed` and says `done` or `refused`. `again` is the
/// command that leads here.
pub(super) fn commit(deed: &str, object: &str, mut again: Command) -> io::Result<()> {
    if deed == "linger" {
        std::thread::sleep(LIFETIME);
        return Ok(());
    }
    io::stdin().lock().read_line(&mut String::new())?;
    let number = || object.parse::<i32>().map_err(io::Error::other);
    let outcome = match deed {
        "read" => fs::read(object).map(drop),
        "write" => fs::write(object, "spoilt"),
        "connect" => TcpStream::connect(object).map(drop),
        "signal" => Pid::from_raw(number()?).map_or(Ok(()), |pid| Ok(test_kill_process(pid)?)),
        "fork" => again.args(["linger", ""]).spawn().map(drop),
        "detach" => again.args(["linger", ""]).process_group(0).spawn().map(drop),
        "spread" => spread(),
        "hoard" => {
            let hoard = black_box(vec![1_u8; (number()? as usize) << 20]);
            std::thread::sleep(Duration::from_millis(300));
            drop(hoard);
            Ok(())
        }
        _ => Ok(()),
    };
    println!("{}", if outcome.is_ok() { "done" } else { "refused" });
    let began = Instant::now();
    while deed == "ponder" && began.elapsed() < LIFETIME {}
    Ok(())
}

/// Takes every core that it can, which is a success if that is more than one.
fn spread() -> io::Result<()> {
    let mut all = CpuSet::new();
    (0..CpuSet::MAX_CPU).for_each(|core| all.set(core));
    let _ = sched_setaffinity(None, &all);
    if cores::allowed().len() > 1 { Ok(()) } else { Err(io::ErrorKind::PermissionDenied.into()) }
}
