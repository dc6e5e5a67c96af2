//! A run in the formats that other programs read. Each format is a [`Format`] and a module.

pub(crate) mod cell;
mod csv;
mod game;
mod html;
mod pgn;
mod sgf;
pub(crate) mod site;
mod target;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::{GameRef, LoggedGame};
use bot_arbiter_core::{Error, Folder, Inert, Record};
use clap::ValueEnum;

use self::game::ExportedGame;
pub(crate) use self::target::Target;
use crate::report::words::{NOT_SCHEDULED, run_name};
use crate::terminal;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// Games of chess or antichess
    Pgn,
    /// Games of Hex
    Sgf,
    /// The standings, or with --game that game's moves and times
    Csv,
    /// A page with the standings and replays, or with --game that game and its logs
    Html,
    /// A folder of pages under aliases, with every replay and a private part for each student
    Site,
}

impl Format {
    /// The format that a file's extension names.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        Self::from_str(path.extension()?.to_str()?, true).ok().filter(|&it| it != Self::Site)
    }

    /// The names of the formats that are `wanted`, as "pgn, sgf or csv".
    pub(crate) fn list(wanted: impl Fn(Self) -> bool) -> String {
        let formats = Self::value_variants().iter().filter(|&&format| wanted(format));
        let names: Vec<String> = formats.map(|format| format.name()).collect();
        match names.split_last() {
            Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
            _ => names.concat(),
        }
    }

    fn name(self) -> String {
        self.to_possible_value().expect("no format is skipped").get_name().into()
    }

    fn fits(self, game: &str) -> bool {
        match self {
            Self::Pgn => matches!(game, "chess" | "antichess"),
            Self::Sgf => game == "hex",
            Self::Csv | Self::Html | Self::Site => true,
        }
    }
}

/// A run, or one game of it, and a format that can hold it.
pub(crate) struct Export {
    dir: PathBuf,
    folder: Folder,
    /// The name of the run's folder.
    event: String,
    format: Format,
    only: Option<LoggedGame>,
    /// Whether `only` has been made fit to hand to one of its entrants.
    is_handout: bool,
}

impl Export {
    /// With a `recipient`, the `game` has only what that entrant may see.
    pub(crate) fn new(
        dir: &Path,
        format: Format,
        game: Option<GameRef>,
        recipient: Option<&str>,
    ) -> Result<Self> {
        let folder = Folder::open(dir)?;
        let (game_name, name) = (&folder.manifest().settings.game, format.name());
        if !format.fits(game_name) {
            let fitting = Format::list(|format| format.fits(game_name));
            let problem =
                format!("{name} cannot hold games of {game_name}. Use --format {fitting}.");
            return Err(Error::User(problem).into());
        }
        let only = match (game.map(|game| folder.find_game(game)).transpose()?, recipient) {
            (Some(record), Some(name)) => Some(folder.handout(record, name)?),
            (record, _) => record.map(|record| folder.with_logs(record)),
        };
        if only.as_ref().is_some_and(|game| !folder.is_scheduled(&game.record)) {
            terminal::warn(NOT_SCHEDULED);
        }
        let event = run_name(dir)?;
        Ok(Self { dir: dir.into(), folder, event, format, only, is_handout: recipient.is_some() })
    }

    pub(crate) fn write(&self, out: &mut dyn Write) -> Result<()> {
        match (self.format, &self.only) {
            (Format::Pgn, _) => self.write_games(out, pgn::game),
            (Format::Sgf, _) => self.write_games(out, |game, event| Ok(sgf::game(game, event))),
            (Format::Html, Some(game @ LoggedGame { record, transcripts })) => {
                html::game(&self.folder, game, &self.event, out)?;
                let logged =
                    record.seats().into_iter().zip(transcripts).filter(|it| it.1.is_some());
                let names = logged.map(|(seat, _)| record.player(seat).into());
                self.warn_of("the logs", &names.chain(at_fault(record)).collect());
                Ok(())
            }
            (Format::Site, _) => {
                Err(Error::User("a site has every game, so give no --game".into()).into())
            }
            (Format::Html, None) => html::report(&self.dir, out),
            (Format::Csv, Some(game)) => Ok(csv::moves(&ExportedGame::new(&game.record)?, out)?),
            (Format::Csv, None) => {
                let standings = self.folder.standings(&[])?;
                if !standings.complete {
                    terminal::warn("this run is not finished: these are the standings so far");
                }
                Ok(csv::standings(&standings, &self.folder, out)?)
            }
        }
    }

    /// Writes each game as `text` formats it, with one game in memory at a time.
    fn write_games(
        &self,
        out: &mut dyn Write,
        text: fn(&ExportedGame<'_>, &str) -> Result<String, Error>,
    ) -> Result<()> {
        let mut quoted = BTreeSet::new();
        let mut write = |record: &Record| -> Result<()> {
            quoted.extend(at_fault(record));
            Ok(out.write_all(text(&ExportedGame::new(record)?, &self.event)?.as_bytes())?)
        };
        if let Some(game) = &self.only {
            write(&game.record)?;
        } else {
            let mut games = self.folder.games()?.peekable();
            if games.peek().is_none() {
                return Err(Error::User("this run has no finished game to export".into()).into());
            }
            games.try_for_each(|record| write(&record?))?;
        }
        self.warn_of("details from the logs", &quoted);
        Ok(())
    }

    /// Says whose private text is in the export, unless it was made for them.
    fn warn_of(&self, what: &str, names: &BTreeSet<String>) {
        if self.is_handout || names.is_empty() {
            return;
        }
        let names: Vec<String> = names.iter().map(|name| Inert(name).to_string()).collect();
        let game = if self.only.is_some() { "" } else { "--game N " };
        terminal::warn(&format!(
            "this export holds {what} of {}.\n  To hand a game to one entrant, add {game}--for NAME.",
            names.join(", ")
        ));
    }
}

/// The entrants that faulted in a game. A fault's details may quote what its engine wrote.
fn at_fault(record: &Record) -> impl Iterator<Item = String> {
    record.faults.iter().map(|fault| record.player(&fault.seat).into())
}
