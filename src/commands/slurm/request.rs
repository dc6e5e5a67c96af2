//! What each task asks Slurm for, and asking for it with sbatch.

use std::env;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use bot_arbiter_core::{Entry, Error, Inert};

use super::job::Job;
use crate::terminal::{note, warn};

/// What an engine with no limit on its memory is taken to need.
const UNLIMITED_ENGINE_MB: u64 = 1024;
/// For each game beside its engines: the arbiter, keepers, a rules program and scratch folders.
const OVERHEAD_MB: u64 = 256;
const MEMORY_OPTIONS: [&str; 3] = ["--mem", "--mem-per-cpu", "--mem-per-gpu"];
const MEMORY_VARIABLES: [&str; 3] =
    ["SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU", "SBATCH_MEM_PER_GPU"];

/// What it takes to play one game.
pub(super) struct Request {
    pub(super) cores: u32,
    pub(super) memory_mb: u64,
    /// Whether engines are to have some of the variables of whoever submits.
    keeps_env: bool,
}

impl Request {
    pub(super) fn of(entrants: &[Entry]) -> Self {
        let limits = || entrants.iter().map(|entry| &entry.limits);
        let engine_mb = limits().map(|it| it.memory_mb.unwrap_or(UNLIMITED_ENGINE_MB)).max();
        Self {
            cores: limits().filter_map(|it| it.cores).max().unwrap_or(1).max(1),
            memory_mb: 2 * engine_mb.unwrap_or_default() + OVERHEAD_MB,
            keeps_env: limits().any(|it| !it.keep_env.is_empty()),
        }
    }

    /// Submits `script` as the tasks of `array`, to run in its own folder, with the user's `options`.
    pub(super) fn submit(&self, script: &Path, array: &str, options: &[String]) -> Result<Job> {
        // Memory is asked for by the core, so that it grows with the games that a task plays at once.
        let memory = format!("--mem-per-cpu={}M", self.memory_mb.div_ceil(self.cores.into()));
        let memory = Some(&*memory).filter(|_| !names_memory(options));
        let mut output = self.sbatch(script, array, memory, options)?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        // Where nobody has told Slurm how much memory the nodes have, it takes them to have 1 MB.
        if let Some(memory) = memory
            && !output.status.success()
            && complaint.contains("Memory specification can not be satisfied")
        {
            warn(&format!("Slurm knows of no node with room for {memory}, so none is asked for."));
            output = self.sbatch(script, array, None, options)?;
        }
        String::from_utf8_lossy(&output.stderr).lines().for_each(|line| note(Inert(line)));
        if !output.status.success() {
            bail!("sbatch refused the job ({}). Its options go after --", output.status);
        }
        // A site's own wrapper may print more.
        let answer = String::from_utf8_lossy(&output.stdout);
        answer.lines().rev().find_map(Job::parse).with_context(|| {
            format!(
                "sbatch gave no job id, but {answer:?}. See with squeue whether it took the job"
            )
        })
    }

    fn sbatch(
        &self,
        script: &Path,
        array: &str,
        memory: Option<&str>,
        options: &[String],
    ) -> Result<Output, Error> {
        // The user's options come after those that they may replace, and before those that they may not.
        let mut sbatch = Command::new("sbatch");
        sbatch.args(["--job-name=arbiter", "--requeue", "--output=%A_%a.log"]);
        sbatch.arg(format!("--cpus-per-task={}", self.cores)).args(memory);
        sbatch.args(self.keeps_env.then_some("--export=ALL"));
        sbatch.arg("--chdir").args(script.parent()).args(options);
        sbatch.args(["--parsable", &format!("--array={array}")]).arg(script);
        sbatch.stdin(Stdio::null()).output().map_err(|error| {
            Error::User(format!(
                "cannot run sbatch: {error}\nUse --slurm on a cluster's login node. The run is \
                 prepared, so --shard K/N can play it anywhere."
            ))
        })
    }
}

/// Whether the user asks for memory. sbatch refuses a job that does so in two ways.
fn names_memory(options: &[String]) -> bool {
    let mut names = options.iter().filter_map(|option| option.split('=').next());
    names.any(|name| MEMORY_OPTIONS.contains(&name))
        || MEMORY_VARIABLES.iter().any(|name| env::var_os(name).is_some())
}
