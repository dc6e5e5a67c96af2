//! Submitting the shards of a prepared run that are still missing, as a Slurm job array.

mod job;
mod request;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, absolute};
use std::{env, fs, io};

use anyhow::{Context, Result, anyhow};
use bot_arbiter_core::internal::shell_word;
use bot_arbiter_core::{Folder, Inert};
use serde_json::json;

use self::job::{Failure, Job};
use self::request::Request;
use super::running::RunArguments;
use super::tournament::Tournament;
use crate::report::commands;
use crate::report::words::show_argument;
use crate::terminal::{print, warn};

/// Slurm allows 1,001 tasks in an array unless it is configured otherwise.
const MAX_SHARDS: u64 = 1000;
const MIN_SHARDS: u64 = 4;
const GAMES_PER_SHARD: u64 = 100;
const MAX_REASONS: usize = 5;

impl Tournament {
    /// Submits the missing shards of the prepared `run`, which has this many `games`.
    pub(super) fn submit(&self, run: &Path, games: u64) -> Result<()> {
        let shards =
            self.shards.unwrap_or(games.div_ceil(GAMES_PER_SHARD).clamp(MIN_SHARDS, MAX_SHARDS));
        let own = absolute(run.join("slurm"))?;
        fs::create_dir_all(&own).with_context(|| format!("cannot create {}", own.display()))?;
        // The queue comes first, or a task could end unseen between the two looks.
        let jobs_file = own.join(format!("jobs-of-{shards}"));
        let noted = fs::read_to_string(&jobs_file).unwrap_or_default();
        let jobs: Vec<Job> = noted.split_whitespace().filter_map(Job::parse).collect();
        let queued: Result<Vec<_>> = jobs.iter().map(Job::queued_tasks).collect();
        let folder = Folder::open(run)?;
        let missing = folder.missing_shards(shards as usize)?;
        let queued: BTreeSet<usize> = match queued {
            Ok(tasks) => tasks.into_iter().flatten().collect(),
            Err(_) if missing.is_empty() => BTreeSet::new(),
            Err(error) => Err(anyhow!(
                "{error}\nNothing is submitted, since earlier tasks may still be in the queue. Try \
                 again later. If they are known to have ended, delete {}",
                show_argument(&jobs_file)
            ))?,
        };
        let due: Vec<usize> =
            missing.iter().map(|shard| shard.number()).filter(|k| !queued.contains(k)).collect();

        let request = Request::of(&folder.manifest().entrants);
        let failed = job::failures(&jobs, &due, &own);
        explain(&failed, &request);

        let mut job = None;
        if !due.is_empty() {
            let script = own.join(format!("shard-of-{shards}.sh"));
            fs::write(&script, self.script(run, shards, request.cores)?)
                .with_context(|| format!("cannot write {}", script.display()))?;
            let new = request.submit(&script, &ranges(&due), &self.sbatch_options)?;
            fs::write(&jobs_file, format!("{noted}{new}\n")).context("cannot note the job's id")?;
            job = Some(new);
        }
        let (job, cluster) = job.map_or((None, None), |job| (Some(job.id), job.cluster));
        if self.running.json {
            let out = run.to_string_lossy();
            return Ok(print(json!({
                "job": job, "cluster": cluster, "shards": shards, "submitted": due, "failed": failed,
                "out": out,
            }))?);
        }
        let (standings, run) = (commands::standings(run), show_argument(run));
        Ok(print(match (&job, missing.len()) {
            (None, 0) => format!("Nothing is missing. The results: {standings}"),
            (None, left) => {
                format!("Nothing to submit: the {left} shards that are missing are in the queue.")
            }
            (Some(id), _) => format!(
                "Submitted {} of {shards} shards as job {id}{}{}.\nFollow it with: {standings}\n\
                 Afterwards, run this again with --out {run} to submit whatever is missing, or to \
                 write the feedback.",
                due.len(),
                cluster.map(|name| format!(" on {}", Inert(&name))).unwrap_or_default(),
                match failed.len() {
                    0 => String::new(),
                    count => format!(", though {count} of them failed last time"),
                }
            ),
        })?)
    }

    /// The shell script that each task runs: `arbiter tournament` for one shard.
    fn script(&self, run: &Path, shards: u64, cores: u32) -> io::Result<String> {
        let word = |path: &Path| absolute(path).map(shell_word);
        let (arbiter, file, run) = (word(&env::current_exe()?)?, word(&self.file)?, word(run)?);
        let RunArguments { keep_logs, verbose, observers, .. } = &self.running;
        let switches = [keep_logs.then_some(" --keep-logs"), verbose.then_some(" --verbose")];
        let mut flags: String = switches.into_iter().flatten().collect();
        flags
            .extend(observers.iter().map(|command| format!(" --observer={}", shell_word(command))));
        // An observer's paths are from the folder in which it was named.
        let enter = match observers[..] {
            [] => String::new(),
            _ => format!("cd {} || exit\n", word(Path::new("."))?),
        };
        Ok(format!(
            "#!/bin/sh\n{enter}\
             jobs=$((${{SLURM_CPUS_PER_TASK:-{cores}}} / {cores}))\n\
             exec {arbiter} tournament {file} --out {run} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\" \
             --jobs \"$((jobs > 0 ? jobs : 1))\"{flags}\n"
        ))
    }
}

/// Says why the earlier tasks of `failed` shards ended. Those that ended alike are named together.
fn explain(failed: &[Failure], request: &Request) {
    let mut kinds: BTreeMap<_, Vec<&Failure>> = BTreeMap::new();
    for failure in failed {
        // The same message has another time, node and job in each log.
        let words: String = failure.reason.chars().filter(|it| !it.is_ascii_digit()).collect();
        kinds.entry((&failure.state, words)).or_default().push(failure);
    }
    for alike in kinds.values().take(MAX_REASONS) {
        let Failure { state, reason, log, .. } = alike[0];
        let shards = ranges(&alike.iter().map(|failure| failure.shard).collect::<Vec<_>>());
        let noun = if alike.len() == 1 { "shard" } else { "shards" };
        let state = state.as_deref().filter(|state| *state != "COMPLETED");
        let mut text = format!("{noun} {shards} failed last time");
        text.extend(state.map(|state| format!(" ({})", Inert(state))));
        text.extend(reason.lines().map(|line| format!("\n  | {}", Inert(line))));
        text.extend(log.as_ref().map(|log| format!("\n  See {}", show_argument(log))));
        let said = format!("{} {reason}", state.unwrap_or_default()).to_lowercase();
        if ["memory", "oom"]
            .iter()
            .any(|sign| said.split(['_', '-', ' ', '.']).any(|it| it == *sign))
        {
            text += &format!(
                "\n  Each game at once needs about {} MB. To ask for more, end the command with -- --mem-per-cpu=SIZE",
                request.memory_mb
            );
        } else if said.contains("timeout") || said.contains("time limit") {
            text += "\n  The games that it finished are kept. For longer, end the command with -- --time=H:MM:SS";
        }
        warn(&text);
    }
    if kinds.len() > MAX_REASONS {
        warn("other shards failed for other reasons, which --json lists");
    }
}

/// Ascending numbers, as in `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
