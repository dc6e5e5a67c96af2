//! `arbiter match`: games between two engines.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::{
    DEFAULT_MOVE_LIMIT, Destination, Error, Execution, Host, Limits, Observers, Openings, Plan,
    Run, Source,
};
use bot_arbiter_protocol::Part;
use clap::Args;

use super::limits::LimitArguments;
use crate::arguments::{GameArguments, Setup, key_and_value};
use crate::report::Report;
use crate::terminal::Conversation;

const EXAMPLES: &str = "\
Examples:
  arbiter match hex ./mybot.py builtin:random
  arbiter match chess ./new ./old --clock 10s+100ms --games 1000 --opening-moves 4";

/// Play games between two engines
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Match {
    #[command(flatten)]
    game: GameArguments,

    /// An engine: a file, a folder, a command line in quotes, builtin:NAME, uci:COMMAND or
    /// gtp:COMMAND. It moves first in game 1
    a: String,

    /// Its opponent
    b: String,

    /// How many games; each pair of them has one start, with the seats swapped
    #[arg(long, value_name = "N", default_value_t = 2)]
    games: u64,

    /// The seed for starts and engines [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Begin each pair of games with this many random moves
    #[arg(long, value_name = "N", default_value_t = 0)]
    opening_moves: u32,

    /// Begin each pair of games from the next line of this file: a state, moves, FEN or EPD
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Draw a game after this many moves, by both sides together
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MOVE_LIMIT)]
    move_limit: u32,

    /// Do not send engines the legal moves
    #[arg(long, value_name = "WHAT", value_parser = ["legal"])]
    withhold: Option<String>,

    #[command(flatten)]
    limits: LimitArguments,

    /// Set one of A's own keys: name, move_time, clock, memory or cores; or grant it, in the
    /// sandbox, read=PATH, subprocesses=true or build_network=true
    #[arg(long = "a", value_name = "KEY=VALUE", value_parser = key_and_value)]
    a_keys: Vec<(String, String)>,

    /// Set one of B's own keys
    #[arg(long = "b", value_name = "KEY=VALUE", value_parser = key_and_value)]
    b_keys: Vec<(String, String)>,

    /// How many games to play at once [default: as many as there are cores for]
    #[arg(long, value_name = "N", help_heading = "Speed")]
    jobs: Option<NonZero<u16>>,

    /// Keep each engine's process from one game to the next
    #[arg(long, help_heading = "Speed")]
    reuse: bool,

    /// Keep each game and its engines on a core of their own
    #[arg(long, help_heading = "Speed")]
    pin: bool,

    /// The run's folder; one that holds a run is continued [default: a new one in arbiter-runs/]
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,

    /// Print the result as one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Show every line to and from the engines, as it passes
    #[arg(long, help_heading = "Output")]
    verbose: bool,

    /// Keep the engines' logs of every game, not only those of a fault
    #[arg(long, help_heading = "Output")]
    keep_logs: bool,

    /// Send every event, as a line of JSON, to this command's stdin
    #[arg(long = "observer", value_name = "COMMAND", help_heading = "Output")]
    observers: Vec<String>,
}

impl Match {
    pub(super) fn run(self) -> Result<()> {
        let host = self.limits.host(Conversation::aside_if(self.verbose))?;
        let plan = self.plan(&host)?;
        let rules = plan.rules.clone();
        let destination =
            self.out.clone().map_or(Destination::Under("arbiter-runs".into()), Destination::Folder);
        let run = Run::open(plan, &destination)?;
        let observers = self.observers(&host)?;

        let mut execution = Execution::default();
        // Two conversations at once could not be followed.
        execution.jobs =
            self.jobs.map(Into::into).or(self.verbose.then_some(NonZero::<usize>::MIN));
        execution.keep_logs = self.keep_logs;
        execution.observers = Some(&observers);
        let mut report = Report::begin(&run, rules, self.json)?;
        let played =
            run.play(&host, execution, &mut |record, standings| report.game(record, standings));
        drop(observers);
        Ok(report.end(played)?)
    }

    fn plan(&self, host: &Host) -> Result<Plan> {
        let Setup { rules, options, start, recorded } = self.game.setup()?;
        let a = self.limits.entrant(&self.a, "--a", &self.a_keys, host)?;
        let b = self.limits.entrant(&self.b, "--b", &self.b_keys, host)?;
        let mut plan = Plan::new(rules, vec![a, b]);
        plan.seed = self.seed;
        plan.openings = match (recorded, &self.openings) {
            (None, None) => Openings::default(),
            (None, Some(file)) => Openings::read(file)?,
            (Some(moves), None) => Openings::single("--from", &moves),
            (Some(_), Some(_)) => {
                Err(Error::User("--from and --openings both say where to begin. Give one.".into()))?
            }
        };
        let settings = &mut plan.settings;
        settings.options = options;
        settings.start = start;
        settings.games = self.games;
        settings.opening_moves = self.opening_moves;
        settings.move_limit = self.move_limit;
        settings.withhold = self.withhold.iter().map(|_| Part::Legal).collect();
        settings.reuse = self.reuse;
        settings.pin = self.pin;
        Ok(plan)
    }

    fn observers(&self, host: &Host) -> Result<Observers> {
        let mut observers = Observers::new(host);
        for command in &self.observers {
            let source = Source::find(command, Path::new("."), &(), &Limits::default(), host)
                .map_err(|e| e.about("--observer"))?;
            observers.add_program(command, source.program())?;
        }
        Ok(observers)
    }
}
