//! A tournament as its file describes it, before any engine has been found or built.

mod admission;
mod file;
mod forecast;
mod opening;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::Rules;

pub use self::forecast::Forecast;
use crate::error::Error;
use crate::limits::Limits;
use crate::openings::Openings;
use crate::run::Plan;
use crate::settings::Settings;

/// The contents of a tournament file, checked.
#[non_exhaustive]
pub struct Tournament {
    rules: Arc<dyn Rules>,
    settings: Settings,
    openings: Openings,
    applicants: Vec<Applicant>,
    /// A folder or zip of them, and the limits on each.
    submissions: Option<(PathBuf, Limits)>,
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

    /// Whether it takes submissions.
    pub fn has_submissions(&self) -> bool {
        self.submissions.is_some()
    }

    fn empty_plan(&self) -> Plan {
        let mut plan = Plan::new(Arc::clone(&self.rules), Vec::new());
        (plan.settings, plan.openings, plan.seed) =
            (self.settings.clone(), self.openings.clone(), self.seed);
        plan.originals = self.submissions.as_ref().map(|(path, _)| path.clone());
        plan
    }
}
