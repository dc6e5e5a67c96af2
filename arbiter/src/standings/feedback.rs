//! A text file for each entrant: its own results, faults, logs and games, fit to be handed to it.

mod games;

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use self::games::{OwnGames, quoted, trial};
use super::{Standing, Standings};
use crate::error::Error;
use crate::record::{Folder, Handouts, SetAside};
use crate::schedule::Tally;
use crate::text::{Inert, numbered, portable_file_name};

const FEEDBACK: &str = "feedback";

impl Folder {
    /// Writes the feedback of every entrant, and of all who were set aside, in place of any that
    /// there was. Returns the folder that it is in.
    #[doc(hidden)]
    pub fn write_feedback(&self) -> Result<PathBuf, Error> {
        let (standings, entrants) = (self.standings(&[])?, &self.manifest().entrants);
        let (games, handouts) = (OwnGames::of_each_entrant(self)?, Handouts::new(self));

        let folder = self.path.join(FEEDBACK);
        let failed = |error| Error::host(format!("write in {}", folder.display()), &error);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).map_err(failed)?;
        let mut taken = HashSet::new();
        let mut write = |name: &str, body: &str| {
            let stem =
                numbered(&portable_file_name(name)).find(|stem| taken.insert(stem.to_lowercase()));
            let stem = stem.unwrap_or_default();
            let (name, game) = (Inert(name), Inert(&self.manifest().settings.game));
            let text = format!("Feedback for {name}, at {game}\n\n{body}");
            fs::write(folder.join(stem + ".txt"), text).map_err(failed)
        };
        for (entry, games) in entrants.iter().zip(games) {
            let Some(row) = standings.ranking.iter().find(|row| row.name == entry.name) else {
                continue;
            };
            let to = handouts.to(&entry.name);
            let mut body = totals(row, &standings);
            body.extend([trial(entry, &to), games.faults(&to), games.list()]);
            write(&entry.name, &body)?;
        }
        for SetAside { name, why } in &self.manifest().set_aside {
            // An engine that was given no name goes by its path.
            let [name, why] = [name, why].map(|text| handouts.to(name).text(text));
            write(&name, &format!("It played no games:\n{}", quoted(&why, "  ", usize::MAX)))?;
        }
        Ok(folder)
    }
}

fn totals(row: &Standing, standings: &Standings) -> String {
    let mut text = format!("In all: {}\n", describe(row.tally));
    if row.ejected {
        text += "It was ejected for a fault, so every series that it played counts as lost.\n";
    }
    text += &row.caveats();
    if !standings.complete {
        text += "The run is not finished.\n";
    }
    text.push('\n');
    // By name, so that the file changes only when the entrant's own results do.
    let named = |&(place, tally): &(usize, Tally)| (&standings.ranking[place], tally);
    let mut against: Vec<_> = row.against.iter().map(named).collect();
    against.sort_by_key(|&(other, _)| &other.name);
    for (other, tally) in against {
        let (name, caveat) = (Inert(&other.name), row.caveat_against(other));
        let _ = writeln!(text, "Against {name}: {}{caveat}", describe(tally));
    }
    text
}

fn describe(tally: Tally) -> String {
    let Tally { points, wins, draws, losses, faults } = tally;
    format!(
        "{points} of {} (won {wins}, drew {draws}, lost {losses}; {faults} by a fault)",
        tally.games()
    )
}
