//! A text file for each entrant: its own mark, results, faults, logs and games, fit to be handed to it.

mod games;

use std::collections::{HashMap, HashSet};
use std::fmt::Write;
use std::fs::{self, DirEntry, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use self::games::{OwnGames, quoted, trial};
use super::{Mark, Standing, Standings, ZeroCause};
use crate::error::Error;
use crate::monitor::Monitor;
use crate::record::{Folder, Handouts, SetAside};
use crate::schedule::Tally;
use crate::text::first_line;
use crate::text::{Inert, numbered, portable_file_name};

const FEEDBACK: &str = "feedback";

impl Folder {
    /// Writes the feedback of every entrant in its `standings`, and of all who were set aside, in place
    /// of any that there was. Returns the folder that it is in. Marks that cannot be given are left out of it,
    /// with a warning to the `monitor`.
    #[doc(hidden)]
    pub fn write_feedback(
        &self,
        standings: &Standings,
        monitor: &dyn Monitor,
    ) -> Result<PathBuf, Error> {
        let entrants = &self.manifest().entrants;
        let (series, handouts) = (OwnGames::series_of_each(self)?, Handouts::new(self));
        let grading = &self.manifest().settings.grading;
        let marks = match (!grading.goals.is_empty()).then(|| self.marks()).transpose() {
            Err(Error::User(why)) => {
                let why = first_line(&why);
                monitor.warning(&format!("the feedback has no marks: {why}"));
                None
            }
            marks => marks?,
        };
        let (without_work, marks): (Vec<_>, Vec<_>) = (marks.iter().flat_map(|all| &all.marks))
            .partition(|mark| mark.zero_because == Some(ZeroCause::NoWork));
        let marks: HashMap<_, _> = marks.into_iter().map(|mark| (&*mark.name, mark)).collect();

        let folder = self.path.join(FEEDBACK);
        let failed = |error| Error::host(format!("write in {}", folder.display()), &error);
        let owners = owners_of_files(&folder);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).map_err(failed)?;
        let mut taken = HashSet::new();
        let mut write = |name: &str, mark: Option<&Mark>, body: &str| {
            let game = Inert(&self.manifest().settings.game);
            let heading = format!("Feedback for {}, at {game}", Inert(name));
            let stem = numbered(&portable_file_name(name)).find(|stem| {
                let stem = stem.to_lowercase();
                owners.get(&stem).is_none_or(|owner| *owner == heading) && taken.insert(stem)
            });
            let file = folder.join(stem.unwrap_or_default() + ".txt");
            let mark = mark.map(|mark| mark.explanation(grading)).unwrap_or_default();
            fs::write(file, format!("{heading}\n\n{mark}{body}")).map_err(failed)
        };
        let mut set_aside = self.set_aside_handouts();
        let rows: HashMap<_, _> = standings.ranking.iter().map(|row| (&*row.name, row)).collect();
        let ejected_staff: Vec<_> =
            standings.ranking.iter().filter(|it| it.staff && it.ejected).collect();
        for (entrant, (entry, series)) in entrants.iter().zip(series).enumerate() {
            let Some(&row) = rows.get(entry.name.as_str()).filter(|_| !entry.is_superseded) else {
                continue;
            };
            let (to, games) = (handouts.to(&entry.name), OwnGames::new(self, entrant, &series)?);
            let mut body = String::new();
            // In a ladder, an earlier version may stand for one that was set aside.
            for SetAside { why, .. } in set_aside.extract_if(.., |aside| aside.name == entry.name) {
                let why = quoted(&why, "  ", usize::MAX);
                let _ = writeln!(
                    body,
                    "Its latest version cannot play, so an earlier one stands:\n{why}"
                );
            }
            body += &totals(row, standings, &ejected_staff);
            body.extend(entry.entry_point.as_deref().map(chosen_file));
            body.extend([trial(entry, &to), games.faults(&to), games.list(&rows, row)]);
            write(&entry.name, marks.get(&*entry.name).copied(), &body)?;
        }
        for SetAside { name, why, .. } in set_aside {
            let body = format!("It played no games:\n{}", quoted(&why, "  ", usize::MAX));
            write(&name, marks.get(&*name).copied(), &body)?;
        }
        for mark in without_work {
            let name = format!("{} {}", mark.name, mark.id.as_deref().unwrap_or_default());
            write(name.trim(), Some(mark), "")?;
        }
        Ok(folder)
    }

    /// The part of its feedback that tells the entrant with this index of its faults.
    pub(crate) fn faults_of(&self, entrant: usize) -> Result<String, Error> {
        let name = &self.manifest().entrants[entrant].name;
        let games = OwnGames::new(self, entrant, &OwnGames::series_of_each(self)?[entrant])?;
        Ok(games.faults(&Handouts::new(self).to(name)))
    }
}

/// The heading of each file in `folder`, by its name in small letters. A file stays with its owner
/// when a newcomer's name would give the same one.
fn owners_of_files(folder: &Path) -> HashMap<String, String> {
    let owner = |file: DirEntry| {
        let heading = BufReader::new(File::open(file.path()).ok()?).lines().next()?.ok()?;
        let stem = file.file_name().to_str()?.strip_suffix(".txt")?.to_lowercase();
        heading.starts_with("Feedback for ").then_some((stem, heading))
    };
    folder.read_dir().into_iter().flatten().flatten().filter_map(owner).collect()
}

fn totals(row: &Standing, standings: &Standings, ejected_staff: &[&Standing]) -> String {
    let mut text = format!("In all: {}\n", describe(row.tally));
    if let Some(mean) = row.mean_score {
        let _ = writeln!(text, "Its mean score in the game's own points is {mean:.2}.");
        text += "In that, a game that it forfeited or resigned counts as the lowest score of the run.\n";
    }
    if let Some((version, elo)) = row.history.iter().find(|it| it.stands).zip(row.elo) {
        let _ = writeln!(text, "That is version {}, whose rating is {elo:.0}.", version.version);
    }
    if row.ejected {
        text += "It was ejected for a fault, so every series that it played counts as lost.\n";
    }
    for staff in ejected_staff {
        let name = Inert(&staff.name);
        let _ = writeln!(text, "The staff engine {name} was ejected, so not everybody played it.");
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

fn chosen_file(file: &str) -> String {
    format!(
        "\nSeveral files could be the program, and {} was run. To run another, name it in an \
         engine.toml.\n",
        Inert(file)
    )
}

fn describe(tally: Tally) -> String {
    let Tally { points, wins, draws, losses, faults } = tally;
    format!(
        "{points} of {} (won {wins}, drew {draws}, lost {losses}; {faults} by a fault)",
        tally.games()
    )
}
