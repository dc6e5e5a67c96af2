//! `arbiter check`: one engine against a checklist.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use bot_arbiter_core::internal::{
    self, CheckItem, CheckReport, Finding, Tournament, Unpacked, is_archive, show_duration,
};
use bot_arbiter_core::{Error, Host, Inert, Limits};
use clap::Args;

use super::limits::LimitArguments;
use crate::arguments::{GameChoice, key_and_value};
use crate::human::HUMAN;
use crate::terminal::{self, BOLD, Console, DIM, GREEN, RED, YELLOW, print};

const EXAMPLES: &str =
    "Examples:\n  arbiter check hex ./mybot\n  arbiter check class.toml player.py";
const GAME: &str = "The game, or the path of a rules program; or a class's tournament file, to \
    check your work with its game, limits, harness and sandbox";

/// Try an engine on a checklist, and explain whatever fails
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_args(|arg| if arg.get_id() == "game" { arg.help(GAME) } else { arg }))]
pub(crate) struct Check {
    #[command(flatten)]
    game: GameChoice,

    /// The engine: a file, a folder, a command line in quotes, or a zip or tar.gz to hand in,
    /// which is unpacked and checked in the sandbox as a tournament would
    engine: String,

    /// Do not let it ask the rules, or do not even send it the legal moves
    #[arg(long, value_name = "WHAT", value_parser = ["legal", "ask"], value_delimiter = ',')]
    withhold: Vec<String>,

    /// With a class's file, do without the sandbox and its limits on memory and cores, as on Windows
    /// and macOS
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,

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
    pub(super) fn run(self) -> Result<ExitCode> {
        let host = self.limits.host(Console::verbose_if(self.verbose))?;
        let mut explained = None;
        let mut show = |item: &CheckItem| {
            if !self.json {
                // The summary that follows will report a stdout that has gone.
                let _ = print(describe(item, &mut explained));
            }
        };
        let report = match self.game.tournament_file() {
            Some(file) => self.for_class(file, host, &mut show)?,
            None => self.for_game(&host, &mut show)?,
        };
        print(if self.json { serde_json::to_string(&report)? } else { summary(&report) })?;
        Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn for_game(
        &self,
        host: &Host,
        show: &mut dyn FnMut(&CheckItem),
    ) -> Result<CheckReport, Error> {
        if self.no_sandbox {
            return Err(Error::User(
                "--no-sandbox is for a class's file, in place of the game".into(),
            ));
        }
        let check = self.with_flags(internal::Check::new(self.game.rules()?))?;
        let path = Path::new(&self.engine);
        // A command line may end in an archive too.
        let is_packed = is_archive(path) && (path.is_file() || !self.engine.contains(' '));
        // A mistyped flag is the user's error, and no failure of the engine's.
        let given = self.limits.given("--a", &self.keys)?;
        let unpacked = is_packed.then(|| Unpacked::new(path));
        let find = || match &unpacked {
            Some(unpacked) => unpacked
                .as_ref()
                .map_err(Clone::clone)?
                .entrant(Limits::resolve(true, &given), host),
            None if self.engine == HUMAN => Err(Error::User("a person needs no checking".into())),
            None => self.limits.entrant(&self.engine, "--a", &self.keys, host),
        };
        check.run(host, find, show)
    }

    fn for_class(
        &self,
        file: &Path,
        mut host: Host,
        show: &mut dyn FnMut(&CheckItem),
    ) -> Result<CheckReport, Error> {
        let mut class =
            Tournament::read_to_check(file, &self.limits.given("--a", &self.keys)?, &host)?;
        let limits = &mut class.limits;
        limits.sandbox |= self.limits.sandbox;
        if self.no_sandbox {
            (limits.sandbox, limits.memory_mb, limits.cores) = (false, None, None);
            terminal::warn(
                "without the sandbox, an engine can pass here and still fail in the class",
            );
        }
        if let Some(limit) = class.build_time.filter(|_| self.limits.build_time.is_none()) {
            host = host.with_build_limit(limit);
        }
        let check = self.with_flags(internal::Check::of_class(&class))?;
        check.run_submission(&class, self.engine.as_ref(), &host, show)
    }

    fn with_flags(&self, mut check: internal::Check) -> Result<internal::Check, Error> {
        check.options.extend(self.game.options());
        if !self.withhold.is_empty() {
            check.withhold = internal::parse_withheld(&self.withhold)?;
        }
        Ok(check)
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
