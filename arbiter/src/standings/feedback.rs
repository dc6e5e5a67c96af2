//! A text file for each entrant: its own results, faults and logs, and nobody else's logs.

use std::collections::HashSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;

use bot_arbiter_games::Seat;

use super::{Standing, Standings};
use crate::error::Error;
use crate::game::Viewer;
use crate::record::{Folder, Record, SetAside};
use crate::schedule::Tally;
use crate::text::{Inert, excerpt, file_name, numbered};

const FEEDBACK: &str = "feedback";
/// An entrant's first faults come with their evidence and logs, and the next with a line each.
const FAULTS_EXPLAINED: usize = 3;
const FAULTS_LISTED: usize = 200;
const LOG_LINES: usize = 60;

impl Folder {
    /// Writes the feedback of every entrant, and of all who were set aside, in place of any that
    /// there was. Returns the folder that it is in.
    #[doc(hidden)]
    pub fn write_feedback(&self) -> Result<PathBuf, Error> {
        let (standings, entrants) = (self.standings(&[])?, &self.manifest().entrants);
        let mut faults = vec![Vec::new(); entrants.len()];
        let (results, state) = self.counted()?;
        for scheduled in state.scheduled_games() {
            let faulted =
                results.get(&scheduled.id).map(|result| result.faulted).unwrap_or_default();
            for (seat, entrant) in Seat::BOTH.into_iter().zip(scheduled.seats) {
                let listed = &mut faults[entrant];
                if faulted[seat]
                    && listed.len() < FAULTS_LISTED
                    && let Some(record) = self.record(scheduled)
                {
                    listed.push(self.fault_text(&record?, seat, listed.len() < FAULTS_EXPLAINED));
                }
            }
        }

        let folder = self.path.join(FEEDBACK);
        let failed = |error| Error::host(format!("write in {}", folder.display()), &error);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).map_err(failed)?;
        let mut taken = HashSet::new();
        let mut write = |name: &str, body: &str| {
            let stem = numbered(&file_name(name)).find(|stem| taken.insert(stem.to_lowercase()));
            let stem = stem.unwrap_or_default();
            let (name, game) = (Inert(name), Inert(&self.manifest().settings.game));
            let text = format!("Feedback for {name}, at {game}\n\n{body}");
            fs::write(folder.join(stem + ".txt"), text).map_err(failed)
        };
        for (entry, faults) in entrants.iter().zip(faults) {
            let Some(row) = standings.ranking.iter().find(|row| row.name == entry.name) else {
                continue;
            };
            let unlisted = row.tally.faults.saturating_sub(faults.len() as u64);
            let mut body = totals(row, &standings) + &faults.concat();
            if unlisted > 0 {
                let _ = writeln!(body, "\nAnd {unlisted} more faults.");
            }
            write(&entry.name, &body)?;
        }
        for SetAside { name, why } in &self.manifest().set_aside {
            write(name, &format!("It played no games:\n{}", quoted(why, "  ", usize::MAX)))?;
        }
        Ok(folder)
    }

    fn fault_text(&self, record: &Record, seat: Seat, in_full: bool) -> String {
        let (viewer, seats) = (Viewer::Seat(seat), record.seats());
        let [name, opponent] = [seat, seat.other()].map(|seat| record.player(seats[seat]));
        let seat = seats[seat];
        let Some(fault) = record.faults.iter().find(|fault| fault.seat == seat) else {
            return String::new();
        };
        let mut text = format!(
            "\nGame {}, as {} against {}: {}\n",
            record.number,
            Inert(seat),
            Inert(opponent),
            fault.headline(name)
        );
        if in_full {
            text += &fault.explanation();
            if let Ok(table) = record.table(&record.rules(), usize::MAX) {
                let view = table.view(viewer);
                let _ = writeln!(text, "  The game began at {}", Inert(&view.start().to_string()));
                let _ = writeln!(text, "  Both sides' moves: {}", Inert(&view.moves().join(" ")));
            }
            if let Some(log) = self.transcript(record, seat) {
                text += "  The end of its log (> its input, < its output, ! its stderr):\n";
                text += &quoted(&log, "    ", LOG_LINES);
            }
        }
        text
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

/// The last `count` lines of a stranger's text, made inert and indented.
fn quoted(text: &str, indent: &str, count: usize) -> String {
    let lines = text.lines().skip(text.lines().count().saturating_sub(count));
    lines.map(|line| format!("{indent}{}\n", Inert(&excerpt(line, 2000)))).collect()
}
