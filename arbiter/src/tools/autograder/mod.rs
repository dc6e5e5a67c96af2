//! Marking one student's work on its own, within a time limit: the checklist, and then as much of
//! the class's gauntlet as there is time for.

mod package;

use std::path::{Path, PathBuf};
use std::time::Instant;

use tempfile::TempDir;

pub use self::package::Package;
use super::check::{Check, CheckItem};
use super::time_limit::run_until;
use crate::config::{Format, Grading, Purpose, Submitter, Tournament};
use crate::entrant::submissions::Harness;
use crate::entrant::{Bundled, Entrant, Unpacked};
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::record::{Destination, Folder};
use crate::run::{Execution, Run};
use crate::standings::Mark;

/// The memory that is kept back for the arbiter and its keepers.
const OWN_MB: u64 = 64;

/// A class whose staff are ready to play one student.
pub struct Autograder {
    class: Tournament,
    staff: Vec<Entrant>,
    harness: Option<Harness>,
    host: Host,
}

/// What is known of one student's work so far. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The items of the checklist that there was time for.
    pub checks: Vec<CheckItem>,
    /// Whether those are all of it.
    pub checked: bool,
    /// The mark for the games so far.
    pub mark: Mark,
    /// Its faults in those games, as its feedback would give them.
    pub faults: String,
    /// Whether the class's tournament would play no more games than these.
    pub complete: bool,
}

impl Tournament {
    /// Reads a class's file without its submissions and roster, and fits the two engines of a game
    /// into a machine of `memory_mb`.
    fn read_to_autograde(path: &Path, memory_mb: u64, host: &Host) -> Result<Self, Error> {
        let mut class = Self::read_for(Purpose::Autograde, path, host)?;
        if class.settings.grading.goals.is_empty() {
            refuse!("{} has no [[goal]], so there is nothing to give points for", path.display());
        }
        class.settings.format = Format::Gauntlet;
        class.listed.retain(|engine| engine.staff);
        let room = memory_mb.saturating_sub(OWN_MB);
        let cap =
            |limit: &mut Option<u64>, most: u64| *limit.insert(limit.unwrap_or(most).min(most));
        let student = cap(&mut class.limits.memory_mb, room - room / 4);
        for engine in &mut class.listed {
            cap(&mut engine.limits.memory_mb, room - student);
        }
        Ok(class)
    }
}

impl Autograder {
    /// Builds and tries the staff of the class in `file`. No engine may read the `secrets`.
    pub fn open(
        file: &Path,
        memory_mb: u64,
        secrets: &[PathBuf],
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Self, Error> {
        let class = Tournament::read_to_autograde(file, memory_mb, host)?;
        Self::of_class(class, secrets, bundled, host)
    }

    fn of_class(
        class: Tournament,
        secrets: &[PathBuf],
        bundled: &(dyn Bundled + Sync),
        host: &Host,
    ) -> Result<Self, Error> {
        let plan = class.empty_plan();
        plan.starts(0).check().and_then(|()| plan.starts(0).check_whole_book())?;
        let host = class.host_for_builds(host.clone());
        let harness = class.read_harness(&host)?;
        let staff = class.admit_staff(bundled, &host)?;
        class.settings.grading.check_staff(staff.iter().map(|entrant| &entrant.entry))?;
        let of_staff = staff.iter().flat_map(|entrant| &entrant.source.own.paths);
        let originals = class.originals();
        let all = secrets.iter().chain([&class.file]).chain(&originals).chain(of_staff);
        let host = host.with_secrets(all.map(AsRef::as_ref), None);
        Ok(Self { class, staff, harness, host })
    }

    /// The class's terms of marking.
    pub fn grading(&self) -> &Grading {
        &self.class.settings.grading
    }

    /// Marks the folder, archive or file at `work` by the `deadline`. `report` hears of the mark each
    /// time that it may have changed. The build may take half of the time, and the checklist a
    /// third of what is left.
    pub fn assess(
        &self,
        work: &Path,
        late: bool,
        deadline: Instant,
        report: &mut dyn FnMut(&Assessment) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let share =
            |parts| Instant::now() + deadline.saturating_duration_since(Instant::now()) / parts;
        let unpacked = Unpacked::under(self.harness.as_ref(), work);
        let built = run_until(share(2), &self.host, |host| {
            unpacked.as_ref().map_err(Clone::clone)?.entrant(self.class.limits.clone(), host)
        });
        let too_slow = "its build did not end in half of the time that the autograder has";
        let built = built.and_then(|entrant| entrant.ok_or_else(|| Error::User(too_slow.into())));

        let mut checks = Vec::new();
        let checked = run_until(share(3), &self.host, |host| {
            Check::of_class(&self.class)
                .run(host, || built.clone(), &mut |it| checks.push(it.clone()))
        })?;
        let student = built.ok().filter(|_| !checks.iter().any(CheckItem::prevents_play));
        let (mark, complete) =
            (Mark::unplayed(self.grading(), student.is_none()), student.is_none());
        let checked = checked.is_some();
        let mut assessment = Assessment { checks, checked, mark, faults: String::new(), complete };
        report(&assessment)?;
        let Some(mut student) = student.map(Entrant::admitted) else { return Ok(()) };
        student.entry.submitter = Some(Submitter::new("", late));

        let run = TempDir::new().map_err(|error| Error::host("make a temporary folder", &error))?;
        for games in rounds(self.class.settings.games) {
            let ended = run_until(deadline, &self.host, |host| {
                self.play(&student, games, run.path(), host)
            })?;
            let folder = Folder::open(run.path())?;
            assessment.mark = folder.marks()?.marks.swap_remove(0);
            assessment.faults = folder.faults_of(self.staff.len())?;
            assessment.complete = ended.is_some() && games == self.class.settings.games;
            report(&assessment)?;
            if ended.is_none() {
                break;
            }
        }
        if assessment.mark.has_goal_with_only_staff_forfeits() {
            refuse!("a staff engine forfeited every game that it played, so its goal has none");
        }
        Ok(())
    }

    /// Continues the run in `folder` until each series has this many `games`.
    fn play(&self, student: &Entrant, games: u64, folder: &Path, host: &Host) -> Result<(), Error> {
        let mut plan = self.class.empty_plan();
        plan.settings.games = games;
        plan.entrants = self.staff.iter().chain([student]).cloned().collect();
        plan.originals = host.secrets.all().to_vec();
        let run = Run::open(plan, &Destination::Folder(folder.into()))?;
        run.play(host, Execution::default(), &mut |_, _| Ok(())).map(drop)
    }
}

/// The length of every series after each round, up to `most`. Each round adds whole pairs, and
/// about a quarter, so that whenever time runs out each of the staff has had nearly as many games.
fn rounds(most: u64) -> impl Iterator<Item = u64> {
    let next =
        move |&games: &u64| (games < most).then(|| (games + (games / 8).max(1) * 2).min(most));
    std::iter::successors(Some(most.min(2)), next)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounds_grow_by_whole_pairs_and_end_at_the_cap() {
        assert!(rounds(1).eq([1]));
        assert!(rounds(31).eq([2, 4, 6, 8, 10, 12, 14, 16, 20, 24, 30, 31]));
        assert!(rounds(1_000_000_000).count() < 100);
    }
}
