//! A job array that was submitted earlier: which of its tasks are queued, and why one failed.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fmt};

use anyhow::{Result, bail};
use bot_arbiter_core::Inert;
use serde::{Serialize, Serializer};

/// How much of the end of a task's log is searched, and how many of its lines are shown.
const LOG_BYTES: u64 = 16 << 10;
const LOG_LINES: usize = 6;
/// How Slurm and the arbiter begin to say why a task did not play all its games.
const SIGNS_OF_FAILURE: [&str; 3] = ["error: ", "cannot play here", "not found"];

pub(super) struct Job {
    pub(super) id: String,
    /// The cluster that took the job, if sbatch was told to choose one. Each numbers its own jobs.
    pub(super) cluster: Option<String>,
}

/// A task that ended without playing its shard.
#[derive(Serialize)]
pub(super) struct Failure {
    pub(super) shard: usize,
    job: String,
    /// Slurm's word for it, such as `OUT_OF_MEMORY`, unless Slurm has forgotten.
    pub(super) state: Option<String>,
    /// The part of its log that says why.
    pub(super) reason: String,
    #[serde(serialize_with = "as_text")]
    pub(super) log: Option<PathBuf>,
}

/// A path need not be UTF-8, which JSON must.
fn as_text<S: Serializer>(path: &Option<PathBuf>, serializer: S) -> Result<S::Ok, S::Error> {
    path.as_ref().map(|path| path.to_string_lossy()).serialize(serializer)
}

impl Job {
    /// Reads `ID` or `ID;CLUSTER`, as `sbatch --parsable` prints it.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().split(';');
        let id = parts.next().filter(|id| id.parse::<u64>().is_ok())?.into();
        Some(Self { id, cluster: parts.next().filter(|name| !name.is_empty()).map(Into::into) })
    }

    /// The tasks that are waiting, running or being cleared up.
    pub(super) fn queued_tasks(&self) -> Result<BTreeSet<usize>> {
        let options = ["--noheader", "--array", "--format=%K", "--states=PD,CF,R,S,CG"];
        let output = match self.ask("squeue", &options) {
            Ok(output) => output,
            Err(error) => bail!("cannot run squeue: {error}"),
        };
        let complaint = String::from_utf8_lossy(&output.stderr);
        // Slurm forgets a job soon after its end, and then takes its id for a mistake.
        if !output.status.success() && !complaint.contains("Invalid job id") {
            let lines: String = complaint.lines().map(|it| format!("\n| {}", Inert(it))).collect();
            bail!("squeue failed ({}){lines}", output.status);
        }
        let listed = String::from_utf8_lossy(&output.stdout);
        Ok(listed.lines().filter_map(|task| task.trim().parse().ok()).collect())
    }

    /// How each task ended, from the accounts or, where none are kept, from the queue.
    fn states(&self) -> BTreeMap<usize, String> {
        let accounts = ["--noheader", "--parsable2", "--allocations", "--format=JobID,State"];
        let queue = ["--noheader", "--array", "--format=%F_%K|%T", "--states=all"];
        let state = |line: &str| {
            let mut fields = line.trim().split('|');
            Some((fields.next()?.split_once('_')?.1.parse().ok()?, fields.next()?.into()))
        };
        let answers = [self.ask("sacct", &accounts), self.ask("squeue", &queue)];
        let texts = answers.iter().flatten().map(|it| String::from_utf8_lossy(&it.stdout));
        // The accounts come last, and so win: only they tell a lack of memory from other failures.
        texts.rev().flat_map(|text| text.lines().filter_map(state).collect::<Vec<_>>()).collect()
    }

    fn ask(&self, program: &str, options: &[&str]) -> io::Result<Output> {
        let mut command = Command::new(program);
        // A user's defaults, such as SQUEUE_PARTITION, would hide tasks.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"SQUEUE_") {
                command.env_remove(name);
            }
        }
        command.args(options).args(self.cluster.iter().map(|name| format!("--clusters={name}")));
        command.arg(format!("--jobs={}", self.id)).stdin(Stdio::null()).output()
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.id)?;
        self.cluster.iter().try_for_each(|cluster| write!(f, ";{cluster}"))
    }
}

/// Those of the `shards` whose latest task, among the `jobs`, failed. The logs are in `folder`.
pub(super) fn failures(jobs: &[Job], shards: &[usize], folder: &Path) -> Vec<Failure> {
    let (mut unexplained, mut found) = (shards.to_vec(), Vec::new());
    for job in jobs.iter().rev() {
        if unexplained.is_empty() {
            break;
        }
        let mut states = job.states();
        unexplained.retain(|&shard| {
            let log = Some(folder.join(format!("{}_{shard}.log", job.id))).filter(|it| it.exists());
            let state = states.remove(&shard);
            let is_in_job = state.is_some() || log.is_some();
            let has_failed = state.as_ref().is_some_and(|state| state != "COMPLETED");
            let text = log.as_ref().and_then(|log| read_end(log).ok()).unwrap_or_default();
            let reason = reason(&text, has_failed);
            if has_failed || !reason.is_empty() {
                found.push(Failure { shard, job: job.id.clone(), state, reason, log });
            }
            !is_in_job
        });
    }
    found.sort_by_key(|failure| failure.shard);
    found
}

fn read_end(path: &Path) -> io::Result<String> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES)))?;
    file.take(LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

/// The lines of a `log` from its last error on, or else its last lines if the task `has_failed`.
fn reason(log: &str, has_failed: bool) -> String {
    let lines: Vec<&str> = log.trim_end().lines().collect();
    // What an engine printed is shown indented.
    let is_error = |line: &&str| {
        !line.starts_with([' ', '|']) && SIGNS_OF_FAILURE.iter().any(|sign| line.contains(sign))
    };
    let end = lines.len().saturating_sub(LOG_LINES);
    let near_end = lines[end..].iter().position(is_error).map(|index| end + index);
    let first = near_end.or(lines.iter().rposition(is_error)).or(has_failed.then_some(end));
    let shown = lines.iter().skip(first.unwrap_or(lines.len())).take(LOG_LINES);
    shown.copied().collect::<Vec<_>>().join("\n")
}
