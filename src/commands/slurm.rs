//! Submitting the shards of a prepared run that are still missing, as a Slurm job array.

use std::collections::BTreeSet;
use std::path::{Path, absolute};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use bot_arbiter_core::internal::shell_word;
use bot_arbiter_core::{Error, Folder, Inert};
use serde_json::json;

use super::running::RunArguments;
use super::tournament::Tournament;
use crate::report::commands;
use crate::report::words::show_argument;
use crate::terminal::print;

/// Slurm allows 1,001 tasks in an array unless it is configured otherwise.
const MAX_SHARDS: u64 = 1000;
const MIN_SHARDS: u64 = 4;
const GAMES_PER_SHARD: u64 = 100;

impl Tournament {
    /// Submits the missing shards of the prepared `run`, which has this many `games`.
    pub(super) fn submit(&self, run: &Path, games: u64) -> Result<()> {
        let shards =
            self.shards.unwrap_or(games.div_ceil(GAMES_PER_SHARD).clamp(MIN_SHARDS, MAX_SHARDS));
        let own = absolute(run.join("slurm"))?;
        fs::create_dir_all(&own).with_context(|| format!("cannot create {}", own.display()))?;
        // The queue comes first, or a task could end unseen between the two looks.
        let jobs_file = own.join(format!("jobs-of-{shards}"));
        let jobs = fs::read_to_string(&jobs_file).unwrap_or_default();
        let queued: BTreeSet<usize> = jobs.split_whitespace().flat_map(tasks_in_queue).collect();
        let folder = Folder::open(run)?;
        let missing = folder.missing_shards(shards as usize)?;
        let due: Vec<usize> =
            missing.iter().map(|shard| shard.number()).filter(|k| !queued.contains(k)).collect();

        let mut job = None;
        if !due.is_empty() {
            let limits = folder.manifest().entrants.iter().filter_map(|entry| entry.limits.cores);
            let cores = limits.max().unwrap_or(1);
            let script = own.join(format!("shard-of-{shards}.sh"));
            fs::write(&script, self.script(run, shards, cores)?)
                .with_context(|| format!("cannot write {}", script.display()))?;
            let id = self.sbatch(&own, &script, &due, cores)?;
            fs::write(&jobs_file, format!("{jobs}{id}\n")).context("cannot note the job's id")?;
            job = Some(id);
        }
        if self.running.json {
            let out = run.to_string_lossy();
            return Ok(print(json!({"job": job, "shards": shards, "submitted": due, "out": out}))?);
        }
        let (standings, run) = (commands::standings(run), show_argument(run));
        Ok(print(match (&job, missing.len()) {
            (None, 0) => format!("Nothing is missing. The results: {standings}"),
            (None, left) => {
                format!("Nothing to submit: the {left} shards that are missing are in the queue.")
            }
            (Some(id), _) => format!(
                "Submitted {} of {shards} shards as job {}.\nFollow it with: {standings}\n\
                 Afterwards, run this again with --out {run} to submit whatever is missing, or to \
                 write the feedback.",
                due.len(),
                Inert(id)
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

    /// Submits `script` as these `tasks`, to run in the folder `own`, and returns the job's id.
    fn sbatch(&self, own: &Path, script: &Path, tasks: &[usize], cores: u32) -> Result<String> {
        // The user's options come after those that they may replace, and before those that they may not.
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--job-name=arbiter",
            "--requeue",
            "--output=%A_%a.log",
            &format!("--cpus-per-task={cores}"),
        ]);
        sbatch.arg("--chdir").arg(own).args(&self.sbatch_options);
        sbatch.args(["--parsable", &format!("--array={}", ranges(tasks))]).arg(script);
        let output =
            sbatch.stdin(Stdio::null()).stderr(Stdio::inherit()).output().map_err(|error| {
                Error::User(format!(
                    "cannot run sbatch: {error}\nUse --slurm on a cluster's login node. The run is \
                 prepared, so --shard K/N can play it anywhere."
                ))
            })?;
        if !output.status.success() {
            bail!("sbatch refused the job ({}). Its options go after --", output.status);
        }
        let answer = String::from_utf8_lossy(&output.stdout);
        Ok(answer.trim().split(';').next().unwrap_or_default().into())
    }
}

/// The tasks of an earlier job that are waiting or running. Slurm forgets a job soon after its end.
fn tasks_in_queue(job: &str) -> Vec<usize> {
    let squeue = Command::new("squeue")
        .args(["--noheader", "--array", "--format=%K", "--states=PD,CF,R,S"])
        .arg(format!("--jobs={job}"))
        .output();
    let listed = squeue.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listed)
        .split_whitespace()
        .filter_map(|task| task.parse().ok())
        .collect()
}

/// Ascending numbers, as in `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
