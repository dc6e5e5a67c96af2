//! `arbiter replay`: showing a recorded game, or putting its requests to an engine again.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bot_arbiter_core::internal::GameRef;
use bot_arbiter_core::internal::OPENSPIEL;
use bot_arbiter_core::{Entrant, Entry, Error, Folder, Inert, Limits, Record, Table};
use bot_arbiter_games::{Rules, Seat, Status};
use clap::Args;

use super::position;
use crate::arguments::rules_of_run;
use crate::bundled::Engines;
use crate::report::commands::Requests;
use crate::report::words::NOT_SCHEDULED;
use crate::report::{explain, recorded};
use crate::terminal::{self, BOLD, Console, note, print};

const EXAMPLES: &str = "\
Examples:
  arbiter replay arbiter-runs/2026-03-02-hex --game 1
  arbiter replay arbiter-runs/2026-03-02-hex --game 1 ./mybot.py --stop 14 --untimed";

/// Show a recorded game, or put its requests to an engine again
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Replay {
    /// The run's folder
    dir: PathBuf,

    /// The game's number or id
    #[arg(long, value_name = "N")]
    game: GameRef,

    /// The engine to ask. Without one, the game is shown and nothing is run
    engine: Option<String>,

    /// The game's rules program. ENGINE needs it, if the game is not built in
    #[arg(long, value_name = "PATH")]
    rules: Option<String>,

    /// The folder that ENGINE and --rules are named from, and that a command line runs in
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    relative_to: PathBuf,

    /// The seat that ENGINE takes [default: the one to move at --stop, or else the one that it had
    /// in the game, or else the one that faulted]
    #[arg(long)]
    seat: Option<String>,

    /// Show a game with secrets as this seat saw it
    #[arg(long = "as", value_name = "SEAT", conflicts_with_all = ["engine", "rules"])]
    seen_by: Option<String>,

    /// Go no further than the request for this move, and show the position there
    #[arg(long, value_name = "MOVE")]
    stop: Option<u32>,

    /// Wait as long as the engine takes to start and to move, as under a debugger
    #[arg(long, requires = "engine")]
    untimed: bool,
}

impl Replay {
    pub(super) fn run(self) -> Result<()> {
        let folder = Folder::open(&self.dir)?;
        let record = folder.find_game(self.game)?;
        if !folder.is_scheduled(&record) {
            terminal::warn(NOT_SCHEDULED);
        }
        let record = match &self.seen_by {
            Some(name) => {
                let seat = seat_named(name, record.seats())?;
                record.as_seen_by(seat)
            }
            None => record,
        };
        let rules = match (&self.engine, &self.rules) {
            (None, None) => record.rules(),
            (_, given) => rules_of_run(&record.game, given.as_deref(), &self.relative_to)?,
        };
        let stop = self.stop.map(|number| record.before_move(&rules, number)).transpose()?;
        let seat = self.seat(&folder, &record, rules.seats(), stop.as_ref())?;
        match &self.engine {
            Some(engine) => self.put_to(engine, &folder, &record, &rules, seat)?,
            // The folder may be a stranger's, so the commands that it names are never run.
            None => print(recorded(&record, &rules, stop.as_ref())?)?,
        }
        if let Some(table) = &stop {
            let heading = format!("{BOLD}Before move {}{BOLD:#}", table.ply() + 1);
            print(format_args!("\n{heading}\n\n{}", position::describe(table)))?;
            if let Some(played) = record.moves.get(table.moves().len()) {
                print(format_args!("The recorded move is {}", Inert(played)))?;
            }
        }
        if self.engine.is_none() {
            let command = self.command(&folder, &record, rules.seats()[seat], stop.as_ref());
            print(format_args!("\nTo put it to an engine: {command}"))?;
        }
        Ok(())
    }

    fn put_to(
        &self,
        engine: &str,
        folder: &Folder,
        record: &Record,
        rules: &Arc<dyn Rules>,
        seat: Seat,
    ) -> Result<()> {
        let mut replay = bot_arbiter_core::internal::Replay::new(folder, record, rules, seat);
        if let Some(number) = self.stop {
            replay = replay.stopping_at(number)?;
        }
        if self.untimed {
            replay = replay.untimed();
        }
        let host = terminal::host(Console::Transcript)?;
        // An engine that played in the sandbox is built in it too.
        let played = record.engines.get(rules.seats()[seat]);
        let limits = played.map_or_else(Limits::default, |engine| engine.limits.clone());
        let entrant = Entrant::find_among(engine, &self.relative_to, &Engines, limits, &host)?;
        let Entry { name, run, .. } = entrant.entry();
        let seat = rules.seats()[seat];
        note(format_args!("Putting {seat}'s requests in game {} to {}", self.game, Inert(run)));

        let replayed = replay.put_to(&entrant, &host)?;
        print("")?;
        if let Some(number) = replayed.first_difference {
            print(format_args!(
                "From move {number} it chose otherwise; the requests kept to the recorded game."
            ))?;
        }
        Ok(match &replayed.fault {
            Some(fault) => print(explain(fault, name).trim_end()),
            None => print(format_args!(
                "{} made no fault. Turns answered: {}.",
                Inert(name),
                replayed.answered
            )),
        }?)
    }

    /// The command that puts the requests of `seat` to the engine that had it.
    fn command(
        &self,
        folder: &Folder,
        record: &Record,
        seat: &str,
        stop: Option<&Table>,
    ) -> String {
        // Nobody was asked for a forced move, nor for one of the other seat's.
        let was_asked = |table: &Table| {
            let is_own =
                matches!(table.status(), Status::ToMove(it) if table.seat_name(it) == seat);
            is_own && table.moves().len() >= record.forced
        };
        let stop = self.stop.filter(|_| stop.is_some_and(was_asked));
        let rules = self.rules.as_ref().filter(|rules| bot_arbiter_games::find(rules).is_err());
        // An OpenSpiel game is no path, and the run has its name.
        let rules = rules.filter(|rules| !rules.starts_with(OPENSPIEL));
        let rules = rules.map(|rules| self.relative_to.join(rules));
        Requests { folder: &self.dir, run: folder.manifest(), record, seat, stop, rules }
            .replay_command()
    }

    fn seat(
        &self,
        folder: &Folder,
        record: &Record,
        seats: [&str; 2],
        stop: Option<&Table>,
    ) -> Result<Seat, Error> {
        if let Some(name) = &self.seat {
            return seat_named(name, seats);
        }
        if let Some(Status::ToMove(seat)) = stop.map(Table::status) {
            return Ok(seat);
        }
        let had = |seat: Seat| {
            folder.manifest().entrants.iter().any(|entry| {
                entry.name == record.player(seats[seat]) && Some(&entry.run) == self.engine.as_ref()
            })
        };
        let faulted = |seat: Seat| record.faults.iter().any(|fault| fault.seat == seats[seat]);
        let claim = |seat: Seat| (had(seat), faulted(seat));
        Ok(if claim(Seat::Second) > claim(Seat::First) { Seat::Second } else { Seat::First })
    }
}

fn seat_named(name: &str, seats: [&str; 2]) -> Result<Seat, Error> {
    let unknown =
        || Error::User(format!("there is no seat {name}. The seats are: {}", seats.join(", ")));
    Seat::named(name, seats).ok_or_else(unknown)
}
