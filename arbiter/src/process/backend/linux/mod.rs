//! Linux's back end: `poll` on the game's own thread, a keeper for each engine, and `/proc`.

mod capacity;
mod channel;
mod cores;
mod keeper;
mod parent;
mod probe;
mod process;
mod procfs;
mod sandbox;
mod shared_core;
mod streams;
mod time_slice;
mod tree;

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::time::Duration;

pub(crate) use self::capacity::{has_threads_to_spare, max_jobs};
pub(crate) use self::cores::{Cores, allowed_cores};
pub(crate) use self::keeper::Keepers;
pub(crate) use self::parent::WITHOUT_KEEPER;
pub(crate) use self::process::Process;
pub(crate) use self::procfs::{counts_core_waits, memory_kills};
use super::reading::SchedStat;
use crate::process::Work;

/// How long a wait may overrun without the arbiter being thought late.
pub(crate) const WAIT_SLACK: Duration = Duration::from_millis(1);
/// Whether a reading includes processor time, so that a move's is known.
pub(crate) const MEASURES_CPU_PER_MOVE: bool = true;

/// Serves as a keeper or, given two `arguments`, as the doctor's probe.
pub(crate) fn keep(arguments: &[String]) -> std::io::Result<()> {
    let [action, target] = arguments else { return keeper::keep() };
    probe::run(action, target)
}

/// Claims `name` among all the arbiters of this machine, until the result is dropped.
///
/// A claim is a socket with an abstract name. Unlike a lock file it needs no folder that all users
/// can write to, and it cannot outlive its process.
fn claim(name: &str) -> Option<UnixDatagram> {
    let address = SocketAddr::from_abstract_name(format!("bot-arbiter/{name}")).ok()?;
    UnixDatagram::bind_addr(&address).ok()
}

/// All that this thread has run, and waited for a core.
pub(crate) fn work_of_this_thread() -> Work {
    let SchedStat { ran, waited, .. } = SchedStat::of_this_thread();
    Work { ran, waited }
}
