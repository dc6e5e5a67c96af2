//! Holding an engine's processes to their quota, by polling.
//!
//! The kernel's own limits will not do: the one on address space stops Java and Node from starting,
//! and the one on processes counts all of a user's and ignores root.

use std::time::Duration;

use rustix::process::Pid;

use super::scratch::Scratch;
use crate::process::backend::linux::procfs::{self, Usage};
use crate::process::confinement::{Quota, QuotaExceeded};

/// The time between two checks.
pub(super) const INTERVAL: Duration = Duration::from_millis(10);

impl Quota {
    /// The part of this quota that `processes` exceed, if any.
    pub(super) fn exceeded(
        &self,
        processes: &[Pid],
        scratch: Option<&Scratch>,
    ) -> Option<QuotaExceeded> {
        if let Some(limit) = self.processes.filter(|&limit| processes.len() as u64 > limit) {
            return Some(QuotaExceeded::Processes { limit });
        }
        let usages: Vec<Usage> = processes.iter().map(|&pid| procfs::usage(pid)).collect();
        let threads: u64 = usages.iter().map(|usage| usage.threads).sum();
        if let Some(limit) = self.threads.filter(|&limit| threads > limit) {
            return Some(QuotaExceeded::Threads { limit });
        }
        if let Some(limit_mb) = self.memory_mb {
            let held_mb = memory_kb(processes, &usages, limit_mb << 10).div_ceil(1024);
            if held_mb > limit_mb {
                return Some(QuotaExceeded::Memory { held_mb, limit_mb });
            }
        }
        let (limit_mb, limit_files) = self.scratch_mb.zip(self.scratch_files)?;
        let fits = scratch?.fits(limit_mb << 20, limit_files, processes);
        (!fits).then_some(QuotaExceeded::Scratch { limit_mb, limit_files })
    }
}

/// The memory of `processes`, exact only where that matters to `limit_kb`.
fn memory_kb(processes: &[Pid], usages: &[Usage], limit_kb: u64) -> u64 {
    let mut together: u64 = usages.iter().map(|usage| usage.resident_kb).sum();
    // That sum counts the pages that a fork shares once for each process.
    if together > limit_kb && processes.len() > 1 {
        let share = |(&pid, usage): (&Pid, &Usage)| {
            procfs::proportional_kb(pid)
                .unwrap_or_else(|| procfs::usage(pid).resident_kb.min(usage.resident_kb))
        };
        together = processes.iter().zip(usages).map(share).sum();
    }
    // A peak shows what came and went between two checks.
    usages.iter().filter_map(|usage| usage.peak_kb).fold(together, u64::max)
}
