//! `arbiter check`: one engine against a checklist.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_core::internal::{self, CheckItem, CheckReport, Tournament, Unpacked, is_archive};
use bot_arbiter_core::{Error, Host, Limits};
use clap::Args;

use super::limits::LimitArguments;
use crate::arguments::{GameChoice, key_and_value};
use crate::human::HUMAN;
use crate::report::checklist::{describe, summary};
use crate::terminal::{self, Console, print};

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
