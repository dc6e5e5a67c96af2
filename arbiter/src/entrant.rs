//! Who plays in a run.

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::clock::TimeControl;
use crate::error::{Error, refuse};
use crate::findings::Findings;
use crate::host::Host;
use crate::limits::Limits;
use crate::player::Player;
use crate::program::Program;
use crate::source::{Bundled, Source, Watch};

const MAX_NAME_CHARS: usize = 200;

/// An entrant as a run's folder describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Entry {
    /// The organiser's name for it, distinct within the run.
    pub name: String,
    /// The engine as it was given.
    pub run: String,
    /// The folder that `run` is relative to.
    #[serde(default)]
    pub dir: PathBuf,
    /// A hash of its files and arguments, or a bundled engine's version and arguments. With the
    /// name, it is the entrant's identity: how a path to it is spelt plays no part.
    pub version: String,
    /// Its limits.
    pub limits: Limits,
    /// Whether it is one of the staff, whom the rest play in a gauntlet.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub staff: bool,
    /// Whether it is a submission. `run` is then the run's own copy of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub submission: bool,
    /// The fault that it made when it was tried before the games, in words that are safe to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// An engine that is ready to play.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub(crate) entry: Entry,
    pub(crate) source: Source,
    watch: Watch,
    /// What plays for it in place of a process.
    pub(crate) seater: Option<Seater>,
    /// Shared by its clones, and so by all its players.
    pub(crate) findings: Arc<Findings>,
}

/// Makes a player for each game.
#[derive(Clone)]
pub(crate) struct Seater(pub(crate) Arc<dyn Fn() -> Box<dyn Player> + Send + Sync>);

impl fmt::Debug for Seater {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seater")
    }
}

impl Entrant {
    /// An entrant that is no program, such as a person. It has no clock, and `seat` makes its
    /// player for each game.
    pub fn in_process(
        name: &str,
        seat: impl Fn() -> Box<dyn Player> + Send + Sync + 'static,
    ) -> Self {
        let source = Source::versioned(Program::new("", [""; 0]), name, "1");
        let limits = Limits { time: TimeControl::default(), startup: None, ..Limits::default() };
        Self {
            seater: Some(Seater(Arc::new(seat))),
            ..Self::new(source, name, Path::new("."), limits)
        }
    }

    /// The engine that `run` names, as [`Source::find`] reads it.
    pub fn find(
        run: &str,
        dir: &Path,
        bundled: &dyn Bundled,
        limits: Limits,
        host: &Host,
    ) -> Result<Self, Error> {
        if limits.sandbox {
            crate::doctor::require_sandbox(host)?;
        }
        Ok(Self::new(Source::find(run, dir, bundled, &limits, host)?, run, dir, limits))
    }

    fn new(source: Source, run: &str, dir: &Path, limits: Limits) -> Self {
        let dir = std::path::absolute(dir).unwrap_or_default();
        let entry = Entry {
            name: source.name.clone(),
            run: run.into(),
            dir: dir.to_string_lossy().into_owned().into(),
            version: source.version.clone(),
            limits,
            staff: false,
            submission: false,
            warning: None,
        };
        Self { entry, watch: source.watch(), source, seater: None, findings: Arc::default() }
    }

    /// Gives it the organiser's name.
    pub fn rename(&mut self, name: &str) -> Result<(), Error> {
        check_name(name)?;
        self.entry.name = name.into();
        self.source.long_name = None;
        Ok(())
    }

    /// The same engine, with other time for its moves.
    #[must_use]
    pub fn with_time(mut self, time: TimeControl) -> Self {
        self.entry.limits.time = time;
        self
    }

    /// Its name, what it runs, and its limits.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }

    /// Refuses to go on if its code is no longer what its version stands for.
    pub(crate) fn require_unchanged(&self) -> Result<(), Error> {
        let Some(file) = self.watch.changed() else { return Ok(()) };
        refuse!(
            "{} has changed in mid-run ({}), so the run stops rather than mix two versions.\n\
             Run again, and the new version plays its own games. To go on working on an engine \
             during a run, play a copy.",
            self.entry.name,
            file.display()
        )
    }
}

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        refuse!("a name has from 1 to {MAX_NAME_CHARS} characters");
    }
    Ok(())
}

/// Renames entrants that share a name: after their folders if those differ, else by number.
/// Returns each change.
pub(crate) fn make_names_distinct(entrants: &mut [Entrant]) -> Vec<[String; 2]> {
    let names: Vec<_> =
        entrants.iter().map(|e| (e.entry.name.clone(), e.source.long_name.clone())).collect();
    let given: HashSet<&String> = names.iter().map(|(name, _)| name).collect();
    let mut taken = HashSet::new();
    for (entrant, (name, long)) in entrants.iter_mut().zip(&names) {
        let clashes = names.iter().any(|other| other.0 == *name && other.1 != *long);
        let base = long.as_ref().filter(|_| clashes).unwrap_or(name);
        let numbered = (2..).map(|n| format!("{base}-{n}")).filter(|name| !given.contains(name));
        let free = std::iter::once(base.clone()).chain(numbered).find(|n| taken.insert(n.clone()));
        entrant.entry.name = free.unwrap_or_default();
    }
    let changes =
        names.into_iter().zip(entrants).map(|((old, _), new)| [old, new.entry.name.clone()]);
    changes.filter(|[old, new]| old != new).collect()
}
