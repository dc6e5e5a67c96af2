//! From a tournament file to a run: admitting its engines, and opening the whole run or one shard.

mod admission;
mod forecast;
mod prepare;

use std::path::Path;
use std::sync::Arc;

pub use self::forecast::Forecast;
use super::Plan;
use crate::config::{Limit, Purpose, Tournament};
use crate::error::Error;
use crate::process::Host;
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

    pub(crate) fn read_for(purpose: Purpose<'_>, path: &Path, host: &Host) -> Result<Self, Error> {
        Self::from_file(path, purpose, &*host.monitor, |game, dir| {
            find_rules(game, dir, || Ok(host.clone()))
        })
    }

    pub(crate) fn empty_plan(&self) -> Plan {
        let mut plan = Plan::new(Arc::clone(&self.rules), Vec::new());
        (plan.settings, plan.openings, plan.seed) =
            (self.settings.clone(), self.openings.clone(), self.seed);
        plan.title.clone_from(&self.title);
        plan.rules_path.clone_from(&self.rules_path);
        plan.originals = self.originals();
        plan.settings.grading.settle = self.settle;
        plan.roster = self.roster.iter().flat_map(|(_, students)| students.clone()).collect();
        let file = std::path::absolute(&self.file).ok().filter(|file| file.to_str().is_some());
        plan.file = file.filter(|_| !self.settings.grading.goals.is_empty());
        plan
    }
}
