//! Arguments that several subcommands share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bot_arbiter_core::internal::{GameRef, OPENSPIEL, RulesPath, excerpt, read_state};
use bot_arbiter_core::{Error, Folder, Table, find_rules};
use bot_arbiter_games::{Options, Rules};
use clap::Args;
use serde_json::Value;

use crate::terminal::{self, Console};

/// A game and its options.
#[derive(Args)]
pub(crate) struct GameChoice {
    /// The game: chat-noir, hex, santorini, chess or antichess (MIT's, not the Lichess game); the
    /// path of a rules program; or openspiel:NAME
    game: String,

    /// Set one of the game's options; `arbiter games GAME` lists them
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = key_and_value)]
    options: Vec<(String, String)>,
}

impl GameChoice {
    /// The tournament file that was given in place of a game, if one was.
    pub(crate) fn tournament_file(&self) -> Option<&Path> {
        let path = Path::new(&self.game);
        path.extension()
            .filter(|it| it.eq_ignore_ascii_case("toml") && !path.is_dir())
            .map(|_| path)
    }

    pub(crate) fn rules(&self) -> Result<Arc<dyn Rules>, Error> {
        rules(&self.game)
    }

    pub(crate) fn options(&self) -> Options {
        options(&self.options)
    }
}

/// The game's options, from the pairs given to `--set`.
pub(crate) fn options(pairs: &[(String, String)]) -> Options {
    pairs.iter().map(|(key, text)| (key.clone(), option_value(text))).collect()
}

/// An option's value: `text` as JSON if it parses, and otherwise as a string.
pub(crate) fn option_value(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| Value::from(text))
}

/// A game, its options and where it starts.
#[derive(Args)]
pub(crate) struct GameArguments {
    #[command(flatten)]
    choice: GameChoice,

    /// Start from this state: JSON, a FEN, or a file of either
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    start: Option<String>,

    /// Start where a recorded game's move number MOVE is to be chosen, with that game's options.
    /// GAME is its number or id [default MOVE: its last unfinished position]
    #[arg(
        long,
        value_name = "DIR:GAME[:MOVE]",
        value_parser = MoveRef::parse,
        conflicts_with_all = ["options", "start"]
    )]
    from: Option<MoveRef>,
}

/// The way from a game's start to one position.
#[derive(Args)]
pub(crate) struct MoveArguments {
    /// Moves to play first
    #[arg(value_name = "MOVE")]
    moves: Vec<String>,

    /// The seed, for a game whose start is random
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// The rules, options and start that [`GameArguments`] name, with their files read.
pub(crate) struct Setup {
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) options: Options,
    /// The state before any move, unless it is the game's usual one.
    pub(crate) start: Option<Value>,
    /// With `--from`, the recorded moves that follow `start`, and their seeds in a game of chance.
    pub(crate) recorded: Option<(Vec<String>, Vec<u64>)>,
}

impl GameArguments {
    pub(crate) fn setup(&self) -> Result<Setup, Error> {
        let (rules, options) = (self.choice.rules()?, self.choice.options());
        if let Some(from) = &self.from {
            return from.setup(rules).map_err(|error| error.about("--from"));
        }
        let start = self.start.as_ref().map(|text| state(&*rules, text));
        Ok(Setup { rules, options, start: start.transpose()?, recorded: None })
    }

    pub(crate) fn rules_path(&self) -> Option<RulesPath> {
        RulesPath::of_game(&self.choice.game, Path::new("."))
    }

    /// The game after the moves that are `given`, with no clocks and no move limit.
    pub(crate) fn table(&self, given: &MoveArguments) -> Result<Table, Error> {
        let Setup { rules, options, start, recorded } = self.setup()?;
        let start = match start {
            Some(state) => rules.load(&options, &state)?,
            None => rules.start(&options, given.seed)?,
        };
        let (recorded, seeds) = recorded.unwrap_or_default();
        let table = Table::new(rules, start, Default::default()).with_move_limit(u32::MAX);
        let mut table = table.with_luck(given.seed).with_seeds(&seeds);
        let typed: Vec<_> =
            given.moves.iter().flat_map(|pasted| pasted.split_whitespace()).collect();
        table.force_all(&recorded)?;
        table.force_all(&typed)?;
        Ok(table)
    }
}

/// The value of `--from`: a run's folder, one of its games and perhaps a move.
#[derive(Clone)]
struct MoveRef {
    dir: PathBuf,
    game: GameRef,
    before_move: Option<u32>,
}

impl MoveRef {
    fn parse(text: &str) -> Result<Self, &'static str> {
        const FORM: &str = "give a run's folder, a game's number or id and perhaps a move's number, as in \
                            arbiter-runs/2026-03-02-hex:1:14";
        let (front, last) = text.rsplit_once(':').ok_or(FORM)?;
        // The folder's own name may end in a colon and a number.
        let (dir, game, before_move) = match front.rsplit_once(':') {
            Some((dir, game)) if !Path::new(front).is_dir() => (dir, game, Some(last)),
            _ => (front, last, None),
        };
        Ok(Self {
            dir: dir.into(),
            game: game.parse().map_err(|_| FORM)?,
            before_move: before_move.map(str::parse).transpose().map_err(|_| FORM)?,
        })
    }

    fn setup(&self, rules: Arc<dyn Rules>) -> Result<Setup, Error> {
        let record = Folder::open(&self.dir)?.find_game(self.game)?;
        if record.game != rules.name() {
            let (found, wanted) = (excerpt(&record.game, 40), rules.name());
            return Err(Error::User(format!("that is a game of {found}, not of {wanted}")));
        }
        let number = self.before_move.map_or_else(|| record.last_turn(&rules), Ok)?;
        let table = record.before_move(&rules, number)?;
        let recorded = Some((table.moves().to_vec(), table.seeds().to_vec()));
        Ok(Setup { rules, options: record.options, start: Some(record.start), recorded })
    }
}

/// Reads the value of `--start`.
pub(crate) fn state(rules: &dyn Rules, text: &str) -> Result<Value, Error> {
    read_state(rules, text, Path::new("."), &Console::Plain)
}

/// The built-in game or the rules program that `text` names on the command line.
pub(crate) fn rules(text: &str) -> Result<Arc<dyn Rules>, Error> {
    rules_in(text, Path::new("."))
}

fn rules_in(text: &str, dir: &Path) -> Result<Arc<dyn Rules>, Error> {
    let host = || terminal::host(Console::Plain).map_err(|e| Error::Host(format!("{e:#}")));
    find_rules(text, dir, host)
}

/// The rules of a recorded game of `game`. A rules program is run only if its user has `given` it,
/// as a path from `dir`.
pub(crate) fn rules_of_run(
    game: &str,
    given: Option<&str>,
    dir: &Path,
) -> Result<Arc<dyn Rules>, Error> {
    let game = excerpt(game, 100);
    let found = match given {
        Some(path) => rules_in(path, dir)?,
        None => bot_arbiter_games::find(&game).map_err(|_| {
            let path = game.strip_prefix("openspiel-").map(|name| format!("{OPENSPIEL}{name}"));
            Error::User(format!(
                "{game} is not built in, so give its rules program with --rules {}",
                path.as_deref().unwrap_or("PATH")
            ))
        })?,
    };
    match found.name() {
        name if name == game => Ok(found),
        name => {
            Err(Error::User(format!("those are the rules of {name}, and this is a game of {game}")))
        }
    }
}

pub(crate) fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.trim().into(), value.trim().into()))
}
