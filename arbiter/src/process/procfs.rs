//! What Linux tells about a running process.

use std::fs::{self, File};
use std::io::Read;

use rustix::process::Pid;

/// The most memory that the process has held. `wait4` would tell too, but it counts the parent's
/// memory, which the child shared until it ran its program.
pub(super) fn peak_memory_kb(pid: Pid) -> Option<u64> {
    let mut status = [0; 4096];
    let count = File::open(format!("/proc/{pid}/status")).ok()?.read(&mut status).ok()?;
    let field = &status[memchr::memmem::find(&status[..count], b"\nVmHWM:")? + 7..count];
    let digits = field.trim_ascii_start().split(|&byte| byte == b' ').next()?;
    str::from_utf8(digits).ok()?.parse().ok()
}

/// Whether any thread of the process or its descendants is running or waiting for a core.
pub(super) fn is_runnable(pid: Pid) -> bool {
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.map(|thread| thread.path()).any(|thread| {
        // The state follows the name, which is in brackets and may hold any bytes.
        let stat = fs::read(thread.join("stat")).unwrap_or_default();
        let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
        let children = children.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?));
        memchr::memrchr(b')', &stat).is_some_and(|end| stat.get(end + 2) == Some(&b'R'))
            || children.into_iter().any(is_runnable)
    })
}
