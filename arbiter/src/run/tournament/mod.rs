//! From a tournament file to a run: admitting its engines, and opening the whole run or one shard.

mod admission;
mod earlier_run;
mod forecast;
mod prepare;

use std::path::Path;
use std::sync::Arc;

pub use self::forecast::Forecast;
use super::Plan;
use crate::config::{Limit, Purpose, Tournament};
use crate::entrant::submissions::Harness;
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::record::Folder;
use crate::rules::find_rules;

impl Tournament {
    /// Reads a tournament file. The `host` runs its rules program, if it has one.
    pub fn read(path: &Path, host: &Host) -> Result<Self, Error> {
        Self::read_for(Purpose::Play, path, host)
    }

    /// Reads only what a student needs of a class's file, so that its submissions, its engines and
    /// its openings may be missing. The `limits` replace the file's.
    pub fn read_to_check(path: &Path, limits: &[Limit], host: &Host) -> Result<Self, Error> {
        Self::read_for(Purpose::Check(limits), path, host)
    }

    /// Reads a ladder's file as the gauntlet that ends it, between the staff and the versions that
    /// stood in the folder `ladder` at the deadline.
    pub fn read_final(path: &Path, ladder: &Path, host: &Host) -> Result<Self, Error> {
        if !Folder::is_ladder(ladder) {
            refuse!(
                "{} holds no ladder. Give --final-of the ladder's own --out.",
                ladder.display()
            );
        }
        Self::read_for(Purpose::Final(ladder), path, host)
    }

    /// Reads a file that has one engine, and the parameters of it to tune.
    pub fn read_to_tune(path: &Path, host: &Host) -> Result<Self, Error> {
        Self::read_for(Purpose::Tune, path, host)
    }

    pub(crate) fn read_for(purpose: Purpose<'_>, path: &Path, host: &Host) -> Result<Self, Error> {
        let find = |game: &str, dir: &Path| find_rules(game, dir, || Ok(host.clone()));
        Self::from_file(path, purpose, &*host.monitor, find)?.with_fresh_seed(&*host.monitor)
    }

    /// The `host`, with the file's limit on each build if it has one.
    pub fn host_for_builds(&self, host: Host) -> Host {
        self.build_time.into_iter().fold(host, Host::with_build_limit)
    }

    pub(crate) fn read_harness(&self, host: &Host) -> Result<Option<Harness>, Error> {
        self.harness.as_ref().map(|paths| Harness::read(paths, &*host.monitor)).transpose()
    }

    pub(crate) fn empty_plan(&self) -> Plan {
        let mut plan = Plan::new(Arc::clone(&self.rules), Vec::new());
        (plan.settings, plan.openings, plan.seed) =
            (self.settings.clone(), self.openings.clone(), self.seed);
        plan.title.clone_from(&self.title);
        plan.rules_path.clone_from(&self.rules_path);
        plan.originals = self.originals();
        (plan.limits, plan.deadline) = (Some(self.limits.clone()), self.ladder.deadline);
        plan.settings.grading.settle = self.settle;
        plan.roster = self.roster.iter().flat_map(|(_, students)| students.clone()).collect();
        let storable =
            |path: &Path| std::path::absolute(path).ok().filter(|it| it.to_str().is_some());
        if !self.settings.grading.goals.is_empty() {
            (plan.file, plan.final_of) =
                (storable(&self.file), self.final_of.as_deref().and_then(storable));
        }
        plan
    }
}
