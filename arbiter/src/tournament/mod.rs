//! A tournament as its file describes it, before any engine has been found or built.

mod admission;
mod file;
mod forecast;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::Rules;

pub use self::forecast::Forecast;
use crate::error::{Error, refuse};
use crate::folder::SetAside;
use crate::host::Host;
use crate::limits::Limits;
use crate::openings::Openings;
use crate::run::Plan;
use crate::settings::Settings;
use crate::source::Bundled;

/// The contents of a tournament file, checked.
#[non_exhaustive]
pub struct Tournament {
    rules: Arc<dyn Rules>,
    settings: Settings,
    openings: Openings,
    applicants: Vec<Applicant>,
    /// The folder that its paths are relative to.
    pub dir: PathBuf,
    /// The seed, if it gives one.
    pub seed: Option<u64>,
    /// The games to play at once.
    pub jobs: Option<NonZero<usize>>,
    /// The run's folder.
    pub out: Option<PathBuf>,
    /// The commands of its observers.
    pub observers: Vec<String>,
    /// The time for each build.
    pub build_time: Option<Duration>,
    /// Whether to keep every engine's logs.
    pub keep_logs: bool,
    /// Whether to print the result as JSON.
    pub json: bool,
    /// Whether to show every line to and from the engines.
    pub verbose: bool,
}

/// An engine that is to be an entrant, if it builds and launches.
#[derive(Clone, Debug)]
struct Applicant {
    name: Option<String>,
    run: String,
    limits: Limits,
    staff: bool,
}

impl Tournament {
    /// Reads a tournament file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        file::read(path)
    }

    /// Finds, builds and tries each engine. Those that cannot play are set aside.
    pub fn plan(&self, bundled: &(dyn Bundled + Sync), host: &Host) -> Result<Plan, Error> {
        let mut plan = self.empty_plan();
        let table = plan.starts(0).table(1, Default::default())?;
        for (applicant, admitted) in
            self.applicants.iter().zip(self.admit_all(table.position(), bundled, host)?)
        {
            match admitted {
                Ok(entrant) => plan.entrants.push(entrant),
                Err(why) => {
                    let name = applicant.name.clone().unwrap_or_else(|| applicant.run.clone());
                    plan.set_aside.push(SetAside { name, why });
                }
            }
        }
        let staff = plan.entrants.iter().filter(|entrant| entrant.entry.staff).count();
        if let Err(error) = plan.settings.check_field(plan.entrants.len(), staff) {
            let lines = plan
                .set_aside
                .iter()
                .map(|aside| format!("\nSet aside, {}: {}", aside.name, aside.why));
            refuse!("{error}{}", lines.collect::<String>());
        }
        Ok(plan)
    }

    fn empty_plan(&self) -> Plan {
        let mut plan = Plan::new(Arc::clone(&self.rules), Vec::new());
        (plan.settings, plan.openings, plan.seed) =
            (self.settings.clone(), self.openings.clone(), self.seed);
        plan
    }
}
