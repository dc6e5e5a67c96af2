//! Running a match in a scratch folder, and reading and printing its results.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use bot_arbiter_core::Record;
use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};
use tempfile::TempDir;

use crate::memory::peak_so_far_mb;

pub(crate) const RANDOM: &str = "builtin:random";

/// A scratch folder for one match, and the build of the arbiter that plays it.
pub(crate) struct Rig(TempDir, PathBuf);

impl Rig {
    pub(crate) fn new() -> Self {
        Self::with(Path::new(env!("CARGO_BIN_EXE_arbiter")))
    }

    pub(crate) fn with(arbiter: &Path) -> Self {
        Self(TempDir::new().expect("a scratch folder"), arbiter.canonicalize().expect("an arbiter"))
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Starts `arbiter match GAME A B FLAGS`.
    pub(crate) fn start(&self, game: &str, engines: [&str; 2], flags: &str) -> Child {
        let [a, b] = engines;
        self.launch(&["match", game, a, b, "--seed", "1", "--json", "--out", "run"], flags)
    }

    /// Starts `arbiter WORDS FLAGS`.
    pub(crate) fn launch(&self, words: &[&str], flags: &str) -> Child {
        let mut command = Command::new(&self.1);
        self.spawn(command.args(words).args(flags.split_whitespace()))
    }

    /// Starts `command` in this folder.
    pub(crate) fn spawn(&self, command: &mut Command) -> Child {
        let log = fs::File::create(self.path("stderr")).expect("a log");
        command.current_dir(self.0.path()).stdout(Stdio::null()).stderr(log);
        command.spawn().expect("the arbiter starts")
    }

    /// Waits for a match that [`start`](Self::start) began.
    pub(crate) fn finish(&self, mut arbiter: Child) {
        let status = arbiter.wait().expect("the arbiter ends");
        assert!(status.success(), "{}", self.text("stderr"));
    }

    /// Plays a match, and returns how long the whole command took.
    pub(crate) fn play(&self, game: &str, engines: [&str; 2], flags: &str) -> Duration {
        let began = Instant::now();
        self.finish(self.start(game, engines, flags));
        began.elapsed()
    }

    /// Runs `arbiter WORDS` to its end.
    pub(crate) fn measure(&self, words: &[&str]) -> Cost {
        self.cost_of(self.launch(words, ""))
    }

    /// Waits for a process that this rig has started.
    pub(crate) fn cost_of(&self, mut process: Child) -> Cost {
        let (before, mut peak_mb) = (cpu_of_children(), 0.0);
        while process.try_wait().expect("a status").is_none() {
            peak_mb = peak_so_far_mb(&process).unwrap_or(peak_mb);
            std::thread::sleep(Duration::from_millis(2));
        }
        self.finish(process);
        Cost { cpu: cpu_of_children() - before, peak_mb }
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub(crate) fn records(&self) -> Vec<Record> {
        let parse = |line| serde_json::from_str(line).expect("a record");
        self.text("run/games.jsonl").lines().map(parse).collect()
    }
}

/// What a command took.
#[derive(Clone, Copy)]
pub(crate) struct Cost {
    /// Seconds of processor time, with that of its own children.
    pub(crate) cpu: f64,
    pub(crate) peak_mb: f64,
}

/// The processor time of all the children that have been waited for, in seconds.
fn cpu_of_children() -> f64 {
    // SAFETY: zeroes are a valid `rusage`, and the call only writes to it.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}

/// How many moves and games were played each second.
pub(crate) struct Pace {
    pub(crate) moves: f64,
    pub(crate) games: f64,
}

impl Pace {
    /// The pace of games with these `lengths` in moves.
    pub(crate) fn new(lengths: &[usize], elapsed: Duration) -> Self {
        let rate = |count: usize| count as f64 / elapsed.as_secs_f64();
        Self { moves: rate(lengths.iter().sum()), games: rate(lengths.len()) }
    }
}

/// Does `work`, and starts its processes, on one core: counting from the top, as `--pin` does.
pub(crate) fn on_core<T>(index: usize, work: impl FnOnce() -> T) -> T {
    let allowed = sched_getaffinity(None).expect("the cores");
    let cores = (0..CpuSet::MAX_CPU).rev().filter(|&core| allowed.is_set(core));
    let mut one = CpuSet::new();
    one.set(cores.cycle().nth(index).expect("a core"));
    sched_setaffinity(None, &one).expect("pinning");
    let done = work();
    sched_setaffinity(None, &allowed).expect("unpinning");
    done
}

/// The command line of this executable in one of its [`roles`](crate::roles).
pub(crate) fn role(words: &str) -> String {
    let this = std::env::current_exe().expect("this executable");
    format!("{} role {words}", shlex::try_quote(&this.to_string_lossy()).expect("a plain path"))
}

/// The value that this `share` of `values` does not exceed.
pub(crate) fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}

pub(crate) fn show(what: &str, figure: impl Display, target: &str) {
    let target = if target.is_empty() { String::new() } else { format!("  (target: {target})") };
    println!("  {what:<52}{figure}{target}");
}
