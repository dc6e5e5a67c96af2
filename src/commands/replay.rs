//! `arbiter replay`: putting a recorded game's requests to an engine again.

use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::{Entrant, Entry, Error, Folder, Inert, Limits, Record};
use bot_arbiter_games::Seat;
use clap::Args;

use crate::bundled::{self, Engines};
use crate::report::explain;
use crate::terminal::{self, Conversation, note, print};

/// Put the requests of a recorded game to an engine again, and show the conversation
#[derive(Args)]
#[command(
    after_help = "Example:\n  arbiter replay arbiter-runs/2026-03-02-hex --game 1 ./mybot.py"
)]
pub(crate) struct Replay {
    /// The run's folder
    dir: PathBuf,

    /// The game's number
    #[arg(long, value_name = "N")]
    game: u64,

    /// The engine to ask [default: the command that run.json gives for the seat]
    engine: Option<String>,

    /// Whose requests to send [default: the seat that ENGINE had, else the one that faulted]
    #[arg(long)]
    seat: Option<String>,
}

impl Replay {
    pub(super) fn run(self) -> Result<()> {
        let host = terminal::host(Conversation::Shown)?;
        let folder = Folder::open(&self.dir)?;
        let record = folder.game(self.game)?;
        let rules = bot_arbiter_games::find(&record.game)?;
        let seats = rules.seats();
        let entries = seats
            .map(|seat| folder.manifest().entrants.iter().find(|e| e.name == record.player(seat)));
        let seat = self.seat(&record, seats, entries)?;
        let entrant = match (&self.engine, entries[seat]) {
            (Some(engine), _) => bundled::entrant(engine, Limits::default())?,
            (None, Some(entry)) => Entrant::find(&entry.run, &entry.dir, &Engines, entry.limits)?,
            (None, None) => {
                Err(Error::User("the run no longer has that entrant. Name an engine.".into()))?
            }
        };
        let Entry { name, run, .. } = entrant.entry();
        note(format_args!(
            "Putting {}'s requests in game {} to {}",
            seats[seat],
            self.game,
            Inert(run)
        ));

        let replayed = bot_arbiter_core::Replay::new(&folder, &record, &rules, seat)
            .put_to(&entrant, &host)?;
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

    fn seat(
        &self,
        record: &Record,
        seats: [&str; 2],
        entries: [Option<&Entry>; 2],
    ) -> Result<Seat, Error> {
        if let Some(name) = &self.seat {
            let unknown = || {
                Error::User(format!("there is no seat {name}. The seats are: {}", seats.join(", ")))
            };
            return Seat::BOTH.into_iter().find(|&seat| seats[seat] == name).ok_or_else(unknown);
        }
        let had = |seat: Seat| {
            entries[seat].is_some_and(|entry| Some(&entry.run) == self.engine.as_ref())
        };
        let faulted = |seat: Seat| record.faults.iter().any(|fault| fault.seat == seats[seat]);
        let claim = |seat: Seat| (had(seat), faulted(seat));
        Ok(if claim(Seat::Second) > claim(Seat::First) { Seat::Second } else { Seat::First })
    }
}
