//! Telling when it was a limit or the machine that made an engine crash.

use std::time::Duration;

use crate::config::Limits;
use crate::error::Error;
use crate::game::{Fault, FaultKind};
use crate::process::{CrashKind, Exit, QuotaExceeded, backend};

/// How a runtime says that its heap, which was sized to the limit, is full.
const OUT_OF_MEMORY: [&str; 4] = [
    "OutOfMemoryError: Java heap",
    "JavaScript heap out of memory",
    "System.OutOfMemoryException",
    "Out of memory.\n",
];
const LESS_MEMORY: &str =
    "Keep less, as with a smaller search tree or table. --memory sets the limit.";

/// The fault of an engine that its keeper stopped.
pub(super) fn exceeded(excess: QuotaExceeded) -> Fault {
    let (kind, advice) = match excess {
        QuotaExceeded::Memory { .. } => (FaultKind::MemoryLimit, LESS_MEMORY),
        QuotaExceeded::Threads { .. } => (FaultKind::Crash, "Use a few threads again and again."),
        QuotaExceeded::Processes { limit: ..=2 } => (
            FaultKind::Crash,
            "The sandbox allows more if whoever runs the match grants subprocesses=true.",
        ),
        QuotaExceeded::Processes { .. } => {
            (FaultKind::Crash, "Start fewer, and wait for each to end.")
        }
        QuotaExceeded::Scratch { .. } => (FaultKind::Crash, "Write less there; log to stderr."),
    };
    Fault { advice: vec![advice.into()], ..Fault::new(kind, excess.to_string()) }
}

/// Adds the cause to a crash whose `stderr` shows that the engine filled the heap that its `limits` gave it.
pub(super) fn explain(fault: &mut Fault, stderr: &str, limits: &Limits) {
    if let Some(limit) = limits.memory_mb
        && OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign))
    {
        (fault.reason, fault.detail) =
            (FaultKind::MemoryLimit, format!("its heap was full, limit {limit} MB"));
        fault.advice = vec![LESS_MEMORY.into()];
    }
}

/// The count of out-of-memory kills to give to [`check_host`] for an engine that is starting now.
pub(super) fn memory_kills_so_far() -> Option<u64> {
    backend::memory_kills(Duration::from_millis(100))
}

/// Fails if a shortage on the host explains an engine's `exit`. The engine must have been ended,
/// so that it holds nothing. `kills_before` is the count of out-of-memory kills at its start.
pub(super) fn check_host(exit: Option<Exit>, kills_before: Option<u64>) -> Result<(), Error> {
    if exit.and_then(Exit::crash_kind) == Some(CrashKind::Killed)
        && backend::memory_kills(Duration::ZERO) > kills_before
    {
        let fix = "Use fewer --jobs, or hold the engines to a --memory that fits.";
        Err(Error::Host(format!("the machine ran out of memory, and killed an engine. {fix}")))
    } else if !backend::has_threads_to_spare() {
        let fix = "Use fewer --jobs, or raise the limit on processes.";
        Err(Error::Host(format!("an engine died while the machine could start no threads. {fix}")))
    } else {
        Ok(())
    }
}
