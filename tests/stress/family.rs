//! Finding every process that a test starts, even a detached one, and measuring its resources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid, Signal, WaitOptions};

use crate::SECRET_NIM;
use crate::harness::Lab;

/// Ample for killed processes to go, and far less than a puppet's life.
const PATIENCE: Duration = Duration::from_secs(20);

/// While one exists, this process inherits every orphan, and no other test runs.
pub(crate) struct Family {
    pub(crate) lab: Lab,
    _alone: MutexGuard<'static, ()>,
}

impl Family {
    pub(crate) fn new() -> Self {
        static ALONE: Mutex<()> = Mutex::new(());
        let alone = ALONE.lock().unwrap_or_else(PoisonError::into_inner);
        process::set_child_subreaper(Some(process::getpid())).unwrap();
        let lab = Lab::new();
        fs::create_dir(lab.path("tmp")).unwrap();
        lab.write(&format!("{SECRET_NIM}/engine.toml"), "run = '../puppet nim secret'");
        Self { lab, _alone: alone }
    }

    /// `arbiter`, with a temporary folder of its own.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = self.lab.command(arguments);
        command.env("TMPDIR", self.lab.path("tmp"));
        command
    }

    pub(crate) fn temporary_files(&self) -> Vec<PathBuf> {
        entries(self.lab.path("tmp")).collect()
    }

    /// Checks that an arbiter which has ended leaves no process and no temporary file.
    #[track_caller]
    pub(crate) fn assert_nothing_is_left(&self) {
        let began = Instant::now();
        // The error is that there is no child.
        while let Ok(reaped) = process::wait(WaitOptions::NOHANG) {
            if began.elapsed() > PATIENCE {
                let left = descendants(std::process::id()).into_iter();
                panic!("left: {:?}", left.map(|pid| read(pid, "cmdline")).collect::<Vec<_>>());
            } else if reaped.is_none() {
                thread::sleep(Duration::from_millis(1));
            }
        }
        assert_eq!(self.temporary_files(), [] as [PathBuf; 0]);
    }
}

/// Ends what a failed test has left.
impl Drop for Family {
    fn drop(&mut self) {
        for pid in descendants(std::process::id()) {
            let _ = process::kill_process(Pid::from_raw(pid as i32).unwrap(), Signal::KILL);
        }
    }
}

pub(crate) fn children(pid: u32) -> Vec<u32> {
    let threads = entries(format!("/proc/{pid}/task"));
    let lists: String =
        threads.flat_map(|task| fs::read_to_string(task.join("children"))).collect();
    lists.split_whitespace().map(|id| id.parse().unwrap()).collect()
}

pub(crate) fn descendants(pid: u32) -> Vec<u32> {
    children(pid).into_iter().flat_map(|child| [vec![child], descendants(child)].concat()).collect()
}

pub(crate) fn descriptors(pid: u32) -> usize {
    entries(format!("/proc/{pid}/fd")).count()
}

/// Its resident memory, less the pages of files, which come and go with the machine's load.
pub(crate) fn memory_kb(pid: u32) -> usize {
    let status = read(pid, "status");
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"));
    line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()).unwrap_or(0)
}

fn read(pid: u32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default()
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
