//! The table of bundled engines: their names, arguments and versions.

use std::io::{self, BufRead, Write};

use bot_arbiter_protocol::serve;
use clap::{Parser, Subcommand};

use crate::alphabeta::AlphaBeta;
use crate::bridge::{self, Bridge, Gtp, Uci};
use crate::greedy::Greedy;
use crate::mcts::Mcts;
use crate::random::Random;
use crate::searcher::{Algorithm, SearchEngine};

/// A bundled engine and its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Builtin(EngineCommand);

/// A bundled engine, as the command line reads it.
#[derive(Clone, Debug, PartialEq, Eq, Subcommand)]
pub enum EngineCommand {
    /// Plays a legal move chosen by the seed, in any game
    Random,
    /// Plays the move after which the position looks best
    Greedy(Greedy),
    /// Searches ever deeper with alpha-beta pruning
    #[command(name = "alphabeta")]
    AlphaBeta(AlphaBeta),
    /// Searches by Monte Carlo playouts
    Mcts(Mcts),
    /// Lets a UCI program play chess or Antichess
    Uci(Bridge),
    /// Lets a GTP program play Hex
    Gtp(Bridge),
}

#[derive(Parser)]
#[command(name = "builtin:", no_binary_name = true, disable_help_subcommand = true)]
struct CommandLine {
    #[command(subcommand)]
    engine: EngineCommand,
}

#[doc(hidden)]
impl From<EngineCommand> for Builtin {
    fn from(command: EngineCommand) -> Self {
        Self(command)
    }
}

impl Builtin {
    /// Reads an engine's name and arguments, as in `["alphabeta", "--depth", "4"]`. The error is
    /// for a person, and says what the choices are.
    pub fn from_words(words: &[impl AsRef<str>]) -> Result<Self, String> {
        let name = words.first().map_or("", AsRef::as_ref);
        if bridge::NAMES.contains(&name) {
            return Err(format!("builtin:{name} is a bridge. Write {name}:COMMAND"));
        }
        if !EngineCommand::has_subcommand(name) {
            let command = EngineCommand::augment_subcommands(clap::Command::new(""));
            let all = command.get_subcommands().map(clap::Command::get_name);
            let all = all.filter(|name| !bridge::NAMES.contains(name));
            let all = all.map(|name| format!("builtin:{name}"));
            let all = all.collect::<Vec<_>>().join(", ");
            return Err(format!("there is no builtin:{name}. The bundled engines are: {all}"));
        }
        let parsed = CommandLine::try_parse_from(words.iter().map(AsRef::as_ref));
        parsed.map(|words| Self(words.engine)).map_err(|error| {
            let text = error.to_string();
            let first_line = text.lines().next().unwrap_or_default().trim_start_matches("error: ");
            format!("builtin:{name}: {first_line}\nIts arguments: arbiter engine {name} --help")
        })
    }

    /// The engine's name, without `builtin:`.
    pub fn name(&self) -> &'static str {
        match &self.0 {
            EngineCommand::Random => "random",
            EngineCommand::Greedy(_) => Greedy::NAME,
            EngineCommand::AlphaBeta(_) => AlphaBeta::NAME,
            EngineCommand::Mcts(_) => Mcts::NAME,
            EngineCommand::Uci(_) => "uci",
            EngineCommand::Gtp(_) => "gtp",
        }
    }

    /// The engine's version. It changes whenever a seed and arguments could give another move.
    pub fn version(&self) -> &'static str {
        match &self.0 {
            EngineCommand::Random => "1",
            EngineCommand::Greedy(_) => Greedy::VERSION,
            EngineCommand::AlphaBeta(_) => AlphaBeta::VERSION,
            EngineCommand::Mcts(_) => Mcts::VERSION,
            EngineCommand::Uci(_) | EngineCommand::Gtp(_) => bridge::VERSION,
        }
    }

    /// The games in which the engine has another [`version`](Self::version), and that version.
    #[doc(hidden)]
    pub fn game_versions(&self) -> &'static [(&'static str, &'static str)] {
        match &self.0 {
            EngineCommand::AlphaBeta(_) => AlphaBeta::GAME_VERSIONS,
            _ => &[],
        }
    }

    /// Plays on these streams until the input ends.
    pub fn serve(&self, input: impl BufRead, output: impl Write) -> io::Result<()> {
        match &self.0 {
            EngineCommand::Random => serve(&mut Random::default(), input, output),
            EngineCommand::Greedy(args) => {
                serve(&mut SearchEngine::new(args.clone()), input, output)
            }
            EngineCommand::AlphaBeta(args) => {
                serve(&mut SearchEngine::new(args.clone()), input, output)
            }
            EngineCommand::Mcts(args) => serve(&mut SearchEngine::new(args.clone()), input, output),
            EngineCommand::Uci(bridge) => serve(&mut Uci::new(bridge), input, output),
            EngineCommand::Gtp(bridge) => serve(&mut Gtp::new(bridge), input, output),
        }
    }
}
