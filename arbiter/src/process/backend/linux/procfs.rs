//! Reading about running processes from `/proc`.

use std::fs::{self, File};
use std::io::Read;
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use rustix::process::Pid;

use crate::process::backend::reading::{Reaped, SchedStat};

/// The first page of a file in `/proc`, which is empty if its process has gone.
fn page(path: impl AsRef<Path>) -> String {
    let mut bytes = [0; 4096];
    let count = File::open(path).and_then(|mut file| file.read(&mut bytes)).unwrap_or(0);
    String::from_utf8_lossy(&bytes[..count]).into_owned()
}

/// The number after `label`, which begins a line of `text`.
fn field(text: &str, label: &str) -> Option<u64> {
    let begins_line = |&at: &usize| at == 0 || text.as_bytes()[at - 1] == b'\n';
    let at = memchr::memmem::find_iter(text.as_bytes(), label).find(begins_line)?;
    text[at + label.len()..].split_whitespace().next()?.parse().ok()
}

/// The ids that name the entries of `folder`.
fn ids(folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| Pid::from_raw(entry.file_name().to_str()?.parse().ok()?))
}

pub(crate) fn threads(pid: Pid) -> impl Iterator<Item = Pid> {
    let folder = format!("/proc/{pid}/task");
    // The folder has two links and one for each thread, and counting costs a fifth of listing.
    let is_alone = fs::metadata(&folder).is_ok_and(|folder| folder.nlink() == 3);
    let listed = (!is_alone).then(|| ids(&folder));
    listed.into_iter().flatten().chain(is_alone.then_some(pid))
}

/// The parent of a process or thread, unless it has gone or has none.
pub(super) fn parent(pid: Pid) -> Option<Pid> {
    Pid::from_raw(field(&page(format!("/proc/{pid}/status")), "PPid:")? as i32)
}

pub(crate) fn children(pid: Pid) -> Vec<Pid> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*LISTED {
        return ids("/proc").filter(|&other| parent(other) == Some(pid)).collect();
    }
    let list = |thread| fs::read_to_string(format!("/proc/{pid}/task/{thread}/children"));
    let lists: String = threads(pid).filter_map(|thread| list(thread).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// Every process below `pid`, parents first.
pub(crate) fn descendants(pid: Pid) -> Vec<Pid> {
    let mut found = children(pid);
    let mut searched = 0;
    while let Some(&next) = found.get(searched) {
        found.extend(children(next));
        searched += 1;
    }
    found
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) resident_kb: u64,
    /// The most that has been resident. `wait4` would tell too, but it counts the parent's memory,
    /// which the child shared until it ran its program.
    pub(crate) peak_kb: Option<u64>,
    pub(crate) threads: u64,
}

pub(crate) fn usage(pid: Pid) -> Usage {
    let mut status = page(format!("/proc/{pid}/status"));
    let count = field(&status, "Threads:").unwrap_or(0);
    // A process whose first thread has exited shows its memory only under its others.
    if count > 1 && field(&status, "VmRSS:").is_none() {
        let others = threads(pid).map(|thread| page(format!("/proc/{pid}/task/{thread}/status")));
        status = others.into_iter().find(|text| text.contains("\nVmRSS:")).unwrap_or(status);
    }
    let resident_kb = ["VmRSS:", "VmSwap:"].iter().filter_map(|label| field(&status, label)).sum();
    Usage { resident_kb, peak_kb: field(&status, "VmHWM:"), threads: count }
}

/// A process's resident memory, with each shared page divided among its sharers. This is slow.
pub(crate) fn proportional_kb(pid: Pid) -> Option<u64> {
    field(&page(format!("/proc/{pid}/smaps_rollup")), "Pss:")
}

/// The bytes that a process has mapped of files that were in `folder` and have been deleted.
pub(crate) fn mapped_and_deleted(pid: Pid, folder: &Path) -> u64 {
    let maps = fs::read(format!("/proc/{pid}/maps")).unwrap_or_default();
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let length = |line: &str| {
        let (start, end) = line.split(' ').next()?.split_once('-')?;
        u64::from_str_radix(end, 16).ok()?.checked_sub(u64::from_str_radix(start, 16).ok()?)
    };
    let is_gone = |line: &&str| line.ends_with(" (deleted)") && line.contains(&*name);
    String::from_utf8_lossy(&maps).lines().filter(is_gone).filter_map(length).sum()
}

/// How many threads on the machine, beside this one, are running or waiting for a core.
pub(crate) fn others_runnable() -> u32 {
    let load = page("/proc/loadavg");
    let runnable = load.split(' ').nth(3).and_then(|all| all.split('/').next()?.parse().ok());
    runnable.unwrap_or(0_u32).saturating_sub(1)
}

impl SchedStat {
    pub(super) fn of(pid: Pid, thread: Pid) -> Self {
        Self::parse(&page(format!("/proc/{pid}/task/{thread}/schedstat")))
    }

    pub(super) fn of_this_thread() -> Self {
        Self::parse(&page("/proc/thread-self/schedstat"))
    }

    fn parse(text: &str) -> Self {
        let mut numbers = text.split_whitespace().map(|number| number.parse().unwrap_or(0));
        let [ran, waited, timeslices] = [(); 3].map(|()| numbers.next().unwrap_or(0));
        Self { ran: Duration::from_nanos(ran), waited: Duration::from_nanos(waited), timeslices }
    }
}

/// Whether this kernel counts a thread's waits for a core.
pub(crate) fn counts_core_waits() -> bool {
    static COUNTED: LazyLock<bool> = LazyLock::new(|| SchedStat::of_this_thread().timeslices > 0);
    *COUNTED
}

/// Whether the thread is running or waiting for a core.
pub(crate) fn is_runnable(pid: Pid, thread: Pid) -> bool {
    state(pid, thread) == Some('R')
}

/// Whether the thread is runnable, or is held up by a disk.
pub(super) fn is_awake(pid: Pid, thread: Pid) -> bool {
    matches!(state(pid, thread), Some('R' | 'D'))
}

fn state(pid: Pid, thread: Pid) -> Option<char> {
    stat_fields(&page(format!("/proc/{pid}/task/{thread}/stat"))).next()?.chars().next()
}

/// The fields of a `stat` file from the third on. The name before them may hold anything.
fn stat_fields(stat: &str) -> impl Iterator<Item = &str> {
    stat.rsplit_once(") ").unwrap_or_default().1.split(' ')
}

/// What a process has inherited from its children that have ended.
pub(super) fn reaped(pid: Pid) -> Reaped {
    let stat = page(format!("/proc/{pid}/stat"));
    // Fields are numbered as in proc(5).
    let field = |number: usize| {
        stat_fields(&stat).nth(number - 3).and_then(|n| n.parse().ok()).unwrap_or(0_u64)
    };
    let ticks = field(16) + field(17);
    Reaped {
        cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        page_faults: field(11),
        is_discarded: field(33) & 1 << (libc::SIGCHLD - 1) != 0,
    }
}

/// The processor time of all of a process's threads.
pub(crate) fn cpu_time(pid: Pid) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: each call only writes through its pointer, which is to a live local.
    let read = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The memory that the machine could give to new processes, by its own estimate.
pub(crate) fn available_kb() -> Option<u64> {
    field(&page("/proc/meminfo"), "MemAvailable:")
}

/// How many processes the kernel has killed for want of memory, since it started.
/// The count may be as old as `max_age`, since reading it is slow.
pub(crate) fn memory_kills(max_age: Duration) -> Option<u64> {
    static LAST: Mutex<Option<(Instant, u64)>> = Mutex::new(None);
    let mut last = LAST.lock().ok()?;
    if last.is_none_or(|(at, _)| at.elapsed() >= max_age) {
        let count = field(&fs::read_to_string("/proc/vmstat").ok()?, "oom_kill ")?;
        *last = Some((Instant::now(), count));
    }
    last.map(|(_, count)| count)
}

/// How many threads the user with this id has, in all.
pub(crate) fn threads_of_user(user: u32) -> u64 {
    let statuses = ids("/proc").map(|pid| page(format!("/proc/{pid}/status")));
    let own = statuses.filter(|status| field(status, "Uid:") == Some(user.into()));
    own.filter_map(|status| field(&status, "Threads:")).sum()
}

/// A path to what this process's descriptor `file` is open on, wherever that now is.
pub(super) fn path_of(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Closes this process's descriptors from `first` up, as `close_range` does from Linux 5.9.
///
/// # Safety
/// Nothing may use them afterwards.
pub(super) unsafe fn close_descriptors_from(first: RawFd) {
    let entries = fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> = entries.filter_map(|e| e.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|&descriptor| descriptor >= first) {
        // SAFETY: the caller's promise. The one that listed them is closed already, which is no harm.
        unsafe { libc::close(descriptor) };
    }
}
