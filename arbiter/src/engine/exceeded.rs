//! Telling when it was a limit, the sandbox or the machine that made an engine crash.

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
const REFUSED: [&str; 8] = [
    "permission denied",
    "not permitted",
    "eacces",
    "eperm",
    "accessdenied",
    "cannot fork",
    "file too large",
    "efbig",
];
const MISSING: [&str; 5] = [
    "no module named",
    "cannot find module",
    "could not find or load",
    "noclassdeffound",
    "loading shared libraries",
];
const OF_PROCESSES: [&str; 6] =
    ["fork", "spawn", "subprocess", "multiprocessing", "cannot run program", "child_process"];
const OF_NETWORK: [&str; 3] = ["socket", "connect", "urlopen"];

const GRANT: &str = "whoever runs the match can grant";
const LESS_MEMORY: &str =
    "Keep less, as with a smaller search tree or table. --memory sets the limit.";

/// The fault of an engine that its keeper stopped.
pub(super) fn exceeded(excess: QuotaExceeded) -> Fault {
    let (kind, advice) = match excess {
        QuotaExceeded::Memory { .. } => (FaultKind::MemoryLimit, LESS_MEMORY),
        QuotaExceeded::Threads { .. } => (FaultKind::Crash, "Use a few threads again and again."),
        QuotaExceeded::Processes { .. } => {
            (FaultKind::Crash, "Start fewer, and wait for each to end.")
        }
        QuotaExceeded::Scratch { .. } => (FaultKind::Crash, "Write less there; log to stderr."),
    };
    Fault { advice: vec![advice.into()], ..Fault::new(kind, excess.to_string()) }
}

/// Adds the cause to a crash whose `stderr` shows that the engine ran into one of its `limits`.
pub(super) fn explain(fault: &mut Fault, stderr: &str, limits: &Limits) {
    if let Some(limit) = limits.memory_mb
        && OUT_OF_MEMORY.iter().any(|sign| stderr.contains(sign))
    {
        (fault.reason, fault.detail) =
            (FaultKind::MemoryLimit, format!("its heap was full, limit {limit} MB"));
        fault.advice = vec![LESS_MEMORY.into()];
        return;
    }
    let stderr = stderr.to_lowercase();
    let shows = |signs: &[&str]| signs.iter().any(|sign| stderr.contains(sign));
    let rule = match () {
        () if !limits.sandbox => return,
        () if shows(&["failed to create coreclr"]) => {
            "There .NET starts only as the engine's first process. Run the built program, as in \
             dotnet bin/Bot.dll, not dotnet run; in a script, put exec before it."
                .into()
        }
        () if shows(&REFUSED) && shows(&OF_PROCESSES) && !limits.subprocesses => {
            format!("It may start threads, but no process; {GRANT} that with subprocesses=true.")
        }
        () if shows(&REFUSED) && shows(&OF_NETWORK) => {
            "It has no network, and none can be granted.".into()
        }
        () if shows(&REFUSED) || shows(&MISSING) || fault.signal.as_deref() == Some("SIGXFSZ") => {
            format!(
                "It may write only in $TMPDIR, and read only its language's runtime and its own folder \
             (a loose file gets only itself); {GRANT} more with read=PATH, and other \
             programs, as a wrapper script needs, with subprocesses=true."
            )
        }
        () => return,
    };
    fault.advice.push(format!("The sandbox may have caused this. {rule}"));
}

/// Fails if a shortage on the host explains an engine's `exit`. The engine must have been ended,
/// so that it holds nothing. `kills_before` is the count of out-of-memory kills at its start.
pub(super) fn check_host(exit: Option<Exit>, kills_before: Option<u64>) -> Result<(), Error> {
    if exit.and_then(Exit::crash_kind) == Some(CrashKind::Killed)
        && backend::memory_kills() > kills_before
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
