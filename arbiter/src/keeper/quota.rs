//! Holding an engine's processes to what they may have, by looking at them again and again.
//!
//! The kernel's own limits will not do: the one on address space stops Java and Node from starting,
//! and the one on processes counts all of a user's and ignores root.

use std::fmt;
use std::time::Duration;

use rustix::process::Pid;
use serde::{Deserialize, Serialize};

use super::scratch::Scratch;
use crate::procfs::{self, Holdings};

/// The time between two looks.
pub(super) const INTERVAL: Duration = Duration::from_millis(10);

/// What all of an engine's processes may hold together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Quota {
    pub(crate) memory_mb: Option<u64>,
    pub(crate) threads: Option<u64>,
    pub(crate) processes: Option<u64>,
    pub(crate) scratch_mb: Option<u64>,
    pub(crate) scratch_files: Option<u64>,
}

/// The part of a quota that was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Excess {
    Memory { held_mb: u64, limit_mb: u64 },
    Threads { limit: u64 },
    Processes { limit: u64 },
    Scratch { limit_mb: u64, limit_files: u64 },
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory { held_mb, limit_mb } => write!(f, "{held_mb} MB, limit {limit_mb} MB"),
            Self::Threads { limit } => write!(f, "stopped for having over {limit} threads"),
            Self::Processes { limit } => write!(f, "stopped for having over {limit} processes"),
            Self::Scratch { limit_mb, limit_files } => write!(
                f,
                "stopped for having over {limit_mb} MB or {limit_files} files in its scratch folder"
            ),
        }
    }
}

impl Quota {
    /// How `processes` pass this quota, if they do.
    pub(super) fn excess(&self, processes: &[Pid], scratch: Option<&Scratch>) -> Option<Excess> {
        if let Some(limit) = self.processes.filter(|&limit| processes.len() as u64 > limit) {
            return Some(Excess::Processes { limit });
        }
        let holdings: Vec<Holdings> = processes.iter().map(|&pid| procfs::holdings(pid)).collect();
        let threads: u64 = holdings.iter().map(|held| held.threads).sum();
        if let Some(limit) = self.threads.filter(|&limit| threads > limit) {
            return Some(Excess::Threads { limit });
        }
        if let Some(limit_mb) = self.memory_mb {
            let held_mb = memory_kb(processes, &holdings, limit_mb << 10).div_ceil(1024);
            if held_mb > limit_mb {
                return Some(Excess::Memory { held_mb, limit_mb });
            }
        }
        let (limit_mb, limit_files) = self.scratch_mb.zip(self.scratch_files)?;
        let fits = scratch?.fits(limit_mb << 20, limit_files, processes);
        (!fits).then_some(Excess::Scratch { limit_mb, limit_files })
    }
}

/// The memory of `processes`, exact only where that matters to `limit_kb`.
fn memory_kb(processes: &[Pid], holdings: &[Holdings], limit_kb: u64) -> u64 {
    let mut together: u64 = holdings.iter().map(|held| held.resident_kb).sum();
    // That sum counts the pages that a fork shares once for each process.
    if together > limit_kb && processes.len() > 1 {
        let share = |(&pid, held): (&Pid, &Holdings)| {
            procfs::proportional_kb(pid)
                .unwrap_or_else(|| procfs::holdings(pid).resident_kb.min(held.resident_kb))
        };
        together = processes.iter().zip(holdings).map(share).sum();
    }
    // A peak shows what came and went between two looks.
    holdings.iter().filter_map(|held| held.peak_kb).fold(together, u64::max)
}
