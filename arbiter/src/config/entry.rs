//! An entrant as plain data: what a run's folder says of it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::limits::Limits;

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
    /// The entrant's fault in its trial before the games, in words that are safe to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// That fault with its evidence and advice, in the form that a record gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) trial_fault: Option<serde_json::Value>,
}
