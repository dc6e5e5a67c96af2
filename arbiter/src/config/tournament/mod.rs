//! A tournament as its file describes it, before any engine has been found or built.

mod anchor;
mod file;
mod format_keys;
mod grading;
mod harness;
mod keys;
mod knockout;
mod ladder;
mod limit_keys;
mod testing;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bot_arbiter_games::Rules;

pub(crate) use self::harness::HarnessPaths;
use self::knockout::Seeding;
use self::ladder::LadderRules;
pub use self::ladder::UploadLimits;
use super::limits::{Limit, Limits};
use super::openings::Openings;
use super::settings::{Format, Settings};
use crate::gradebook::Student;

/// The contents of a tournament file, checked.
#[non_exhaustive]
pub struct Tournament {
    pub(crate) rules: Arc<dyn Rules>,
    pub(crate) rules_path: Option<super::RulesPath>,
    pub(crate) settings: Settings,
    pub(crate) title: Option<String>,
    pub(crate) openings: Openings,
    pub(crate) listed: Vec<ListedEngine>,
    /// The folder or archive of submissions, and the limits on each.
    pub(crate) submissions: Option<(PathBuf, Limits)>,
    pub(crate) harness: Option<HarnessPaths>,
    /// The class list, and the file that it is from.
    pub(crate) roster: Option<(PathBuf, Vec<Student>)>,
    pub(crate) ladder: LadderRules,
    pub(crate) seeding: Seeding,
    /// The ladder that this is the final gauntlet of.
    pub(crate) final_of: Option<PathBuf>,
    /// The tournament file itself.
    pub(crate) file: PathBuf,
    /// The most games of a series whose goal is doubtful. Without it, a folder keeps its own.
    pub settle: Option<u64>,
    /// The limits on an engine that has none of its own.
    pub limits: Limits,
    /// The folder that the file's paths are relative to.
    pub dir: PathBuf,
    /// The seed, if the file gives one.
    pub seed: Option<u64>,
    /// The games to play at once.
    pub jobs: Option<NonZero<usize>>,
    /// The run's folder.
    pub out: Option<PathBuf>,
    /// The command of each observer.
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

/// What a tournament file is read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Play,
    /// To check one student's work, with these limits in place of the file's.
    Check(&'a [Limit]),
    /// To mark one student's work, always in the sandbox.
    Autograde,
    /// To play the gauntlet that ends the ladder in this folder.
    Final(&'a Path),
    /// To tune the parameters of its one engine.
    Tune,
}

/// An engine that is to be an entrant, if it builds and launches.
#[derive(Clone, Debug)]
pub(crate) struct ListedEngine {
    pub(crate) name: Option<String>,
    pub(crate) run: String,
    pub(crate) limits: Limits,
    pub(crate) staff: bool,
}

impl Tournament {
    /// Whether the tournament takes submissions.
    pub fn has_submissions(&self) -> bool {
        self.submissions.is_some()
    }

    /// What no entrant may read: the download, the harness, the roster, and a ladder's own file,
    /// which may have its seed.
    pub(crate) fn originals(&self) -> Vec<PathBuf> {
        let harness = self.harness.iter().map(|harness| &harness.folder);
        let roster = self.roster.iter().map(|(path, _)| path);
        self.submissions
            .iter()
            .map(|(path, _)| path)
            .chain(harness)
            .chain(roster)
            .chain((self.settings.format == Format::Ladder).then_some(&self.file))
            .cloned()
            .collect()
    }
}

/// The keys that are not a [`keys::File`]'s.
fn keys_read_apart() -> Vec<&'static str> {
    [
        &Limit::keys()[..],
        &grading::KEYS,
        &ladder::KEYS,
        &knockout::KEYS,
        &anchor::KEYS,
        &testing::KEYS,
    ]
    .concat()
}
