//! `arbiter match`: games between two engines.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::{DEFAULT_MOVE_LIMIT, has_luck, parse_withheld};
use bot_arbiter_core::{Error, Host, Openings, Plan, Run};
use clap::Args;

use super::limits::{LimitArguments, read_keys};
use super::running::RunArguments;
use super::testing::TestingArguments;
use crate::arguments::{GameArguments, Setup, key_and_value};
use crate::human::HUMAN;
use crate::terminal::Console;

const EXAMPLES: &str = "\
Examples:
  arbiter match hex ./mybot.py builtin:random
  arbiter match chess ./new ./old --clock 10s+100ms --games 1000 --opening-moves 4
  arbiter match chess uci:./new uci:./old --nodes 20000 --each option.Hash=16 --sprt 0,5";

/// Play games between two engines
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Match {
    #[command(flatten)]
    game: GameArguments,

    /// An engine: a file, a folder, a command line in quotes, builtin:NAME, uci:COMMAND,
    /// gtp:COMMAND, or human. It moves first in game 1
    a: String,

    /// Its opponent
    b: String,

    /// How many games; each pair of them has one start, with the seats swapped [default: 2; no cap
    /// with --sprt]
    #[arg(long, value_name = "N")]
    games: Option<u64>,

    /// The seed for starts and engines [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Begin each pair of games with this many random moves [default: 0; 4 with --sprt and no
    /// --openings]
    #[arg(long, value_name = "N")]
    opening_moves: Option<u32>,

    /// Begin each pair of games from the next line of this file: a state, moves, FEN or EPD. It
    /// may also be PGN, and in a zip or a gzip
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Use the openings in an order that is drawn from the seed
    #[arg(long, requires = "openings")]
    shuffle: bool,

    /// Draw a game after this many moves, by both sides together
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MOVE_LIMIT)]
    move_limit: u32,

    /// Do not let engines ask the rules, or do not even send them the legal moves
    #[arg(long, value_name = "WHAT", value_parser = ["legal", "ask"], value_delimiter = ',')]
    withhold: Vec<String>,

    #[command(flatten)]
    testing: TestingArguments,

    #[command(flatten)]
    limits: LimitArguments,

    /// Give A its own name or one of the limits above, as in name=new or move_time=2s; set one
    /// of its options, as in option.Hash=16; or grant it,
    /// in the sandbox, read=PATH, subprocesses=true, build_network=true, env.NAME=VALUE or
    /// keep_env=NAME
    #[arg(long = "a", value_name = "KEY=VALUE", value_parser = key_and_value)]
    a_keys: Vec<(String, String)>,

    /// Set one of B's own keys
    #[arg(long = "b", value_name = "KEY=VALUE", value_parser = key_and_value)]
    b_keys: Vec<(String, String)>,

    /// Set one of those keys for both, unless --a or --b sets it too
    #[arg(long = "each", value_name = "KEY=VALUE", value_parser = key_and_value)]
    each_keys: Vec<(String, String)>,

    /// Keep each engine's process from one game to the next
    #[arg(long, help_heading = "Running")]
    reuse: bool,

    /// Keep each game and its engines on a core of their own
    #[arg(long, help_heading = "Running")]
    pin: bool,

    #[command(flatten)]
    running: RunArguments,
}

const OWN_LUCK: &str = "a match has luck of its own, so it cannot go on from a game of chance. \
                        Give the position's state with --start.";
const SHARED_LUCK: &str = "the two games of a pair have the same dice and deal, which a person \
                           would remember. Play one game at a time.";

impl Match {
    pub(super) fn run(mut self) -> Result<()> {
        if self.a == HUMAN || self.b == HUMAN {
            self.games = self.games.or(Some(1));
            self.running.jobs = Some(NonZero::<usize>::MIN);
        }
        let host = self.limits.host(Console::verbose_if(self.running.verbose))?;
        let run = Run::open(self.plan(&host)?, &self.running.destination())?;
        self.running.play(run, (&[], Path::new(".")), &host).map(drop)
    }

    fn plan(&self, host: &Host) -> Result<Plan> {
        let Setup { rules, options, start, recorded } = self.game.setup()?;
        if has_luck(&*rules) && (self.a == HUMAN || self.b == HUMAN) && self.games > Some(1) {
            Err(Error::User(SHARED_LUCK.into()))?;
        }
        read_keys("--each", &self.each_keys)?;
        let keys = |own: &[_]| [&self.each_keys, own].concat();
        let a = self.limits.entrant(&self.a, "--a", &keys(&self.a_keys), host)?;
        let b = self.limits.entrant(&self.b, "--b", &keys(&self.b_keys), host)?;
        let mut plan = Plan::new(rules, vec![a, b]);
        plan.seed = self.seed;
        plan.rules_path = self.game.rules_path();
        plan.openings = match (recorded, &self.openings) {
            (None, None) => Openings::default(),
            (None, Some(file)) => Openings::read_with(file, &Console::Plain)?,
            (Some((_, seeds)), None) if !seeds.is_empty() => Err(Error::User(OWN_LUCK.into()))?,
            (Some((moves, _)), None) => Openings::single("--from", &moves),
            (Some(_), Some(_)) => {
                Err(Error::User("--from and --openings both say where to begin. Give one.".into()))?
            }
        };
        let settings = &mut plan.settings;
        settings.options = options;
        settings.start = start;
        self.testing.apply(settings, self.openings.is_some())?;
        settings.shuffle = self.shuffle;
        settings.games = self.games.unwrap_or(settings.games);
        settings.opening_moves = self.opening_moves.unwrap_or(settings.opening_moves);
        settings.move_limit = self.move_limit;
        settings.withhold = parse_withheld(&self.withhold)?;
        settings.reuse = self.reuse;
        settings.pin = self.pin;
        Ok(plan)
    }
}
