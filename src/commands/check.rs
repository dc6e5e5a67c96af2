//! `arbiter check`: one engine against a checklist.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use bot_arbiter_core::internal::{CheckItem, CheckReport, Finding, Unpacked, show_duration};
use bot_arbiter_core::{Error, Inert};
use bot_arbiter_protocol::Part;
use clap::Args;

use super::limits::LimitArguments;
use crate::arguments::{GameChoice, key_and_value};
use crate::human::HUMAN;
use crate::terminal::{BOLD, Console, DIM, GREEN, RED, YELLOW, print};

/// Try an engine on a checklist, and explain whatever fails
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter check hex ./mybot")]
pub(crate) struct Check {
    #[command(flatten)]
    game: GameChoice,

    /// The engine: a file, a folder, a command line in quotes, or a zip to hand in, which is
    /// unpacked and checked in the sandbox as a tournament would
    engine: String,

    /// Do not send it the legal moves
    #[arg(long, value_name = "WHAT", value_parser = ["legal"])]
    withhold: Option<String>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,

    /// Show every line to and from the engine, as it passes
    #[arg(long)]
    verbose: bool,

    #[command(flatten)]
    limits: LimitArguments,

    /// Grant it, in the sandbox, read=PATH, subprocesses=true, build_network=true, env.NAME=VALUE or
    /// keep_env=NAME
    #[arg(long = "a", value_name = "KEY=VALUE", value_parser = key_and_value)]
    keys: Vec<(String, String)>,
}

impl Check {
    pub(super) fn run(mut self) -> Result<ExitCode> {
        let host = self.limits.host(Console::verbose_if(self.verbose))?;
        let mut check = bot_arbiter_core::internal::Check::new(self.game.rules()?);
        check.options = self.game.options();
        check.withhold = self.withhold.iter().map(|_| Part::Legal).collect();
        // A command line may end in a zip too.
        let is_zip = self.engine.to_lowercase().ends_with(".zip")
            && (Path::new(&self.engine).is_file() || !self.engine.contains(' '));
        self.limits.sandbox |= is_zip;
        // A mistyped flag is the user's error, and no failure of the engine's.
        let limits = self.limits.of_engine("--a", &self.keys)?;
        let unpacked = is_zip.then(|| Unpacked::new(self.engine.as_ref()));
        let find = || match &unpacked {
            Some(unpacked) => unpacked.as_ref().map_err(Clone::clone)?.entrant(limits, &host),
            None if self.engine == HUMAN => Err(Error::User("a person needs no checking".into())),
            None => self.limits.entrant(&self.engine, "--a", &self.keys, &host),
        };
        let mut explained = None;
        let report = check.run(&host, find, &mut |item| {
            if !self.json {
                // The summary that follows will report a stdout that has gone.
                let _ = print(describe(item, &mut explained));
            }
        })?;
        print(if self.json { serde_json::to_string(&report)? } else { summary(&report) })?;
        Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// An item's line. A failure adds its explanation, unless its advice is the last one `explained`.
fn describe(item: &CheckItem, explained: &mut Option<Vec<String>>) -> String {
    let CheckItem { title, detail, .. } = item;
    match item.status {
        Finding::Passed if detail.is_empty() => format!("{GREEN}ok  {GREEN:#}  {title}"),
        Finding::Passed => format!("{GREEN}ok  {GREEN:#}  {title} {DIM}({}){DIM:#}", Inert(detail)),
        Finding::Failed => {
            let mut lines: Vec<String> = detail.lines().map(|l| Inert(l).to_string()).collect();
            if let Some(fault) = &item.fault
                && explained.replace(fault.advice.clone()).is_none_or(|last| last != fault.advice)
            {
                lines.extend(fault.explanation().lines().map(Into::into));
            }
            format!("{RED}FAIL{RED:#}  {title}\n      {}", lines.join("\n      "))
        }
        _ => format!("{DIM}skip  {title}{DIM:#}"),
    }
}

fn summary(report: &CheckReport) -> String {
    let time = |micros| show_duration(Duration::from_micros(micros));
    let figures = [
        report.startup_us.map(|micros| format!("Start-up time {}.", time(micros))),
        report.slowest_move_us.map(|micros| format!("Slowest move {}.", time(micros))),
        report.peak_memory_kb.map(|kb| format!("Peak memory {:.1} MB.", kb as f64 / 1024.0)),
    ];
    let figures = figures.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let failed = report.checks.iter().filter(|item| item.status == Finding::Failed).count();
    let verdict = match failed {
        0 => format!("{BOLD}All {} checks passed.{BOLD:#}", report.checks.len()),
        _ => format!("{RED}{failed} of {} checks failed.{RED:#}", report.checks.len()),
    };
    let warnings = report.warnings.iter().map(|text| format!("{YELLOW}warning:{YELLOW:#} {text}"));
    let lines = warnings.chain([figures, verdict]).filter(|line| !line.is_empty());
    lines.flat_map(|line| ["\n".into(), line]).collect()
}
