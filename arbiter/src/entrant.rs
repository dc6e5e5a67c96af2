//! Who plays in a run.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, refuse};
use crate::host::Host;
use crate::limits::Limits;
use crate::source::{Bundled, Source};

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
}

/// An engine that is ready to play.
#[derive(Clone, Debug)]
pub struct Entrant {
    pub(crate) entry: Entry,
    pub(crate) source: Source,
}

impl Entrant {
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
        let source = Source::find(run, dir, bundled, &limits, host)?;
        let dir = std::path::absolute(dir).unwrap_or_default();
        let entry = Entry {
            name: source.name.clone(),
            run: run.into(),
            dir: dir.to_string_lossy().into_owned().into(),
            version: source.version.clone(),
            limits,
        };
        Ok(Self { entry, source })
    }

    /// Gives it the organiser's name.
    pub fn rename(&mut self, name: &str) -> Result<(), Error> {
        if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
            refuse!("a name has from 1 to {MAX_NAME_CHARS} characters");
        }
        self.entry.name = name.into();
        self.source.long_name = None;
        Ok(())
    }

    /// Its name, what it runs, and its limits.
    pub fn entry(&self) -> &Entry {
        &self.entry
    }
}

/// Renames entrants that share a name: after their folders if those differ, else by number.
pub(crate) fn make_names_distinct(entrants: &mut [Entrant]) {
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
}
