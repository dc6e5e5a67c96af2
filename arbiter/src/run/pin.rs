//! Giving each game cores that no other game, of this arbiter or another, has taken.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};

use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

use crate::error::Error;

/// Cores that are ours until this is dropped.
pub(super) struct Cores {
    /// A claim is a socket with an abstract name. Unlike a lock file it needs no folder that all
    /// users can write to, and it cannot outlive its process.
    claims: Vec<(usize, UnixDatagram)>,
}

impl Cores {
    /// Claims up to `sets` sets of `size` of the cores that this process may use.
    pub(super) fn claim(sets: usize, size: usize) -> Result<Vec<Self>, Error> {
        let allowed =
            sched_getaffinity(None).map_err(|e| Error::host("list the cores", &e.into()))?;
        // From the top, since the system does more of its own work on the first core.
        let mut free =
            (0..CpuSet::MAX_CPU).rev().filter(|&core| allowed.is_set(core)).filter_map(|core| {
                let name =
                    SocketAddr::from_abstract_name(format!("bot-arbiter/core/{core}")).ok()?;
                Some((core, UnixDatagram::bind_addr(&name).ok()?))
            });
        let next_set = || {
            let claims: Vec<_> = free.by_ref().take(size).collect();
            (claims.len() == size).then_some(Self { claims })
        };
        Ok(std::iter::from_fn(next_set).take(sets).collect())
    }

    /// Keeps the calling thread, and every process that it starts, on these cores.
    pub(super) fn pin_this_thread(&self) -> Result<(), Error> {
        let mut set = CpuSet::new();
        self.claims.iter().for_each(|(core, _)| set.set(*core));
        sched_setaffinity(None, &set).map_err(|e| Error::host("pin a game to its cores", &e.into()))
    }
}
