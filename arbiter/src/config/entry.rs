//! An entrant as plain data: what a run's folder says of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::text::excerpt;

const MAX_ID_BYTES: usize = 1000;

/// An entrant as a run's folder describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The organiser's name for the entrant, distinct within the run.
    pub name: String,
    /// The engine as it was given.
    pub run: String,
    /// The folder that `run` is relative to.
    #[serde(default)]
    pub dir: PathBuf,
    /// A hash of the engine's files and arguments, or a bundled engine's version and arguments.
    /// With the name, it is the entrant's identity: how a path to it is spelt plays no part.
    pub version: String,
    /// The entrant's limits.
    pub limits: Limits,
    /// Whether the entrant is one of the staff, whom the rest play in a gauntlet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staff: bool,
    /// Whether the entrant is a submission. `run` is then the run's own copy of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub submission: bool,
    /// Who handed it in, if a course system says. Its fields are stored among the entry's own.
    #[serde(flatten)]
    #[doc(hidden)]
    pub submitter: Option<Submitter>,
    /// The file that was chosen to run, if its folder has several that could be the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub entry_point: Option<String>,
    /// The entrant's fault in its trial before the games, in words that are safe to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// That fault with its evidence and advice, in the form that a record gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trial_fault: Option<serde_json::Value>,
    /// Whether it is one of a ladder's versions, and not the one that stands.
    #[serde(skip)]
    pub(crate) is_superseded: bool,
}

/// What a course system says of whoever handed in a submission.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Submitter {
    /// The student's or the group's id in that system, or the members' ids with `, ` between them.
    pub id: String,
    /// Whether the download marks the work as late.
    #[serde(default)]
    pub late: bool,
}

impl Submitter {
    pub(crate) fn new(id: &str, late: bool) -> Self {
        Self { id: excerpt(id, MAX_ID_BYTES), late }
    }

    /// A group that is known by its members' `ids`, if there are any.
    pub(crate) fn of_group<'a>(ids: impl Iterator<Item = &'a str>) -> Option<Self> {
        let ids: Vec<_> = ids.collect();
        (!ids.is_empty()).then(|| Self::new(&ids.join(", "), false))
    }
}

impl Entry {
    /// Whether it is one of the engines that come with the arbiter.
    #[doc(hidden)]
    pub fn is_bundled(&self) -> bool {
        self.run.starts_with("builtin:")
    }
}
