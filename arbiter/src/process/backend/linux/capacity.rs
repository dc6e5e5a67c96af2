//! How many games this machine has room for, and telling its shortages from an engine's faults.

use std::fs;
use std::path::Path;
use std::sync::RwLock;
use std::thread;

use rustix::process::{Resource, getrlimit, getuid};

use super::procfs;

/// Three pipes and a keeper's socket for each engine, and as many again while one starts.
const DESCRIPTORS_PER_JOB: u64 = 16;
const DESCRIPTORS_PER_RUN: u64 = 24;
/// A thread, two keepers, and two engines with as many threads as a JVM has.
const THREADS_PER_JOB: u64 = 48;

/// The most games that can run at once if each needs `memory_mb`, and the scarcest resource.
pub(crate) fn max_jobs(memory_mb: u64) -> Option<(u64, &'static str)> {
    let descriptors = getrlimit(Resource::Nofile).current.map(|limit| {
        (limit.saturating_sub(DESCRIPTORS_PER_RUN) / DESCRIPTORS_PER_JOB, "open files (ulimit -n)")
    });
    // Root is not held to its limit on processes.
    let of_user = getrlimit(Resource::Nproc).current.filter(|_| !getuid().is_root());
    let of_user =
        of_user.map(|limit| limit.saturating_sub(procfs::threads_of_user(getuid().as_raw())));
    let threads =
        of_user.into_iter().chain(left_in_cgroup("pids", ["pids.max", "pids.current"])).min();
    let threads = threads.map(|left| {
        (left / THREADS_PER_JOB, "processes and threads (ulimit -u, or the container's)")
    });
    let memory = available_mb().filter(|_| memory_mb > 0).map(|left| (left / memory_mb, "memory"));
    [descriptors, threads, memory].into_iter().flatten().min()
}

fn available_mb() -> Option<u64> {
    // What a cgroup holds is mostly cache, which it gives up, so only its limit counts.
    let limits =
        ["memory.max", "memory.limit_in_bytes"].map(|limit| left_in_cgroup("memory", [limit, ""]));
    let of_machine = procfs::available_kb().map(|kb| kb << 10);
    limits.into_iter().chain([of_machine]).flatten().min().map(|bytes| bytes >> 20)
}

/// The smallest headroom under a limit, in this process's cgroup and those above it.
fn left_in_cgroup(controller: &str, [limit, used]: [&str; 2]) -> Option<u64> {
    let membership = fs::read_to_string("/proc/self/cgroup").ok()?;
    let groups = membership.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
    // The second version of cgroups names no controller.
    let relevant = groups.filter(|(name, _)| name.is_empty() || *name == controller);
    let folders = relevant.flat_map(|(name, group)| {
        let root = Path::new("/sys/fs/cgroup").join(name);
        Path::new(group.trim_start_matches('/')).ancestors().map(move |group| root.join(group))
    });
    let number = |file| fs::read_to_string(file).ok()?.trim().parse::<u64>().ok();
    let left = |folder: std::path::PathBuf| {
        Some(number(folder.join(limit))?.saturating_sub(number(folder.join(used)).unwrap_or(0)))
    };
    folders.filter_map(left).min()
}

/// Whether an engine could have started its threads just now, found by starting as many.
pub(crate) fn has_threads_to_spare() -> bool {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        let start =
            || thread::Builder::new().stack_size(1 << 16).spawn_scoped(scope, || drop(gate.read()));
        (0..THREADS_PER_JOB / 2).all(|_| start().is_ok())
    })
}
