//! What a tournament takes from an earlier run: a ladder's versions, and a knockout's seeding.

use std::collections::HashMap;
use std::path::Path;

use crate::config::{Format, Time, Tournament, now, show_time};
use crate::entrant::submissions::{Download, Work};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::record::{Folder, History, Members, VersionState, upload_path};
use crate::run::Plan;
use crate::text::{Inert, excerpt};

impl Tournament {
    /// The ladder whose versions are the submissions, if that is what they are.
    fn source_ladder(&self) -> Option<&Path> {
        self.submissions.as_ref().map(|(path, _)| path.as_path()).filter(|it| Folder::is_ladder(it))
    }

    /// Lists the submissions, for the `run` that may have read earlier ones.
    pub(super) fn download(
        &self,
        run: Option<&Path>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Download>, Error> {
        match (self.source_ladder(), &self.submissions) {
            (Some(ladder), _) => {
                Download::of_works(&final_works(ladder, self.ladder.deadline, monitor)?).map(Some)
            }
            (None, given) => given.as_ref().map(|(path, _)| Download::open(path, run)).transpose(),
        }
    }

    /// Drops a seed under which the submissions have been practising.
    pub(super) fn with_fresh_seed(mut self, monitor: &dyn Monitor) -> Result<Self, Error> {
        let ladder = self.source_ladder().map(Folder::open).transpose()?;
        if self.seed.take_if(|seed| ladder.is_some_and(|it| it.manifest().seed == *seed)).is_some()
        {
            monitor.progress("The file's seed is the ladder's, so this run has one of its own.");
        }
        Ok(self)
    }

    /// Gives the run in `folder` the aliases of the ladder that its submissions come from, and sets
    /// aside those whose only work was set aside there.
    pub(super) fn inherit_from_ladder(&self, plan: &mut Plan, folder: &Path) -> Result<(), Error> {
        let Some(ladder) = self.source_ladder() else { return Ok(()) };
        for aside in &Folder::open(ladder)?.manifest().set_aside {
            let names = plan.entrants.iter().map(|entrant| &entrant.entry.name);
            if !names.chain(plan.set_aside.iter().map(|it| &it.name)).any(|it| *it == aside.name) {
                plan.set_aside.push(aside.clone());
            }
        }
        match Members::exist_in(folder) {
            true => Ok(()),
            false => Members::read(ladder)?.with_new_secrets().write(folder),
        }
    }

    /// Puts a knockout's entrants in order of seeding, and keeps the top ones. A knockout that is
    /// `continued` keeps its order, whatever has happened in the earlier run since.
    pub(super) fn seed_knockout(
        &self,
        plan: &mut Plan,
        continued: Option<&Path>,
        monitor: &dyn Monitor,
    ) -> Result<(), Error> {
        if self.settings.format != Format::Knockout {
            return Ok(());
        }
        let old = continued.and_then(|folder| Folder::open(folder).ok());
        let old = old.filter(|old| old.counted().is_ok_and(|(results, _)| !results.is_empty()));
        let mut order: Vec<_> =
            old.iter().flat_map(|old| &old.manifest().entrants).map(|it| it.name.clone()).collect();
        let earlier = self.seeding.run.as_deref().or(self.source_ladder());
        if let Some(path) = earlier {
            let standings = Folder::open(path).and_then(|run| run.standings(&[]));
            order.extend(
                standings
                    .map_err(|error| error.about("seeding"))?
                    .ranking
                    .into_iter()
                    .map(|it| it.name),
            );
        }
        let places: HashMap<_, _> =
            order.iter().enumerate().map(|(place, name)| (name, place)).rev().collect();
        plan.entrants.sort_by_key(|it| places.get(&it.entry.name).copied().unwrap_or(usize::MAX));
        plan.entrants.truncate(self.seeding.top.unwrap_or(usize::MAX));
        let names = plan.entrants.iter().map(|entrant| &entrant.entry.name);
        let strangers: Vec<_> =
            names.filter(|name| !places.contains_key(name)).map(|it| &**it).collect();
        if let Some(path) = earlier.filter(|_| !strangers.is_empty()) {
            let (path, names) = (path.display().to_string(), excerpt(strangers.join(", "), 500));
            if strangers.len() == plan.entrants.len() {
                refuse!("no entrant played in {path}, so it cannot seed them. They are: {names}");
            }
            monitor.warning(&format!(
                "these did not play in {}, and are seeded last: {}",
                Inert(&path),
                Inert(&names)
            ));
        }
        Ok(())
    }
}

/// The work of each student of the ladder at `path`, as it stood at their deadline. Where no version
/// could play, it is their last upload, so that they are told why. `deadline` is that of the file.
fn final_works(
    path: &Path,
    deadline: Option<Time>,
    monitor: &dyn Monitor,
) -> Result<Vec<Work>, Error> {
    let (history, members) =
        (Folder::open(path)?.history.unwrap_or_default(), Members::of_ladder(path)?);
    if deadline.is_some() && deadline != history.deadline_in_file {
        refuse!(
            "the file's deadline has changed since the ladder in {} last read it.\n\
             Run `arbiter serve` or `arbiter tournament` on the ladder once more, and then this.",
            path.display()
        );
    }
    warn_if_open(&history, monitor);
    let mut works = Vec::new();
    for (player, own) in history.players.iter().enumerate() {
        let mut in_time = own.versions.iter().filter(|it| history.is_in_time(player, it.at));
        if members.called(&own.name).is_some_and(|member| member.has_left) {
            if !own.versions.is_empty() {
                let name = Inert(&own.name);
                monitor.warning(&format!(
                    "{name} is no longer on the roster, so their work is left out"
                ));
            }
            continue;
        } else if in_time.clone().any(|version| version.state == VersionState::Unchecked) {
            refuse!(
                "an upload of {} has not been checked yet, so it is not known which version stands.\n\
                 Let `arbiter serve` run on {} until its queue is empty.",
                own.name,
                path.display()
            );
        }
        let standing = history.active_version(player).map(|(index, _)| &own.versions[index]);
        let Some(version) = standing.or(in_time.next_back()) else { continue };
        let entry = version.entrant().map(|entrant| &history.entrants[entrant]);
        let path = match (&version.upload, entry) {
            (Some((number, file)), _) => upload_path(path, *number).join(file),
            (None, Some(entry)) if entry.submission => path.join(&entry.run),
            _ => continue,
        };
        let submitter = entry.and_then(|it| it.submitter.clone()).or(members.submitter(&own.name));
        works.push(Work { name: own.name.clone(), submitter, path });
    }
    Ok(works)
}

fn warn_if_open(history: &History, monitor: &dyn Monitor) {
    let deadlines =
        (0..history.players.len()).filter_map(|player| history.deadline_of(Some(player)));
    if let Some(last) = deadlines.max().filter(|&last| last > now()) {
        monitor.warning(&format!(
            "the ladder takes uploads until {}. Run this again then, and only the work that has changed will play.",
            show_time(last)
        ));
    }
}
