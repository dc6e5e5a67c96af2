//! From what a class handed in to a tidy copy of each submission. The originals are only read.
//!
//! A folder or a zip is listed ([`container`]), its files are grouped by who handed them in
//! ([`handin`]), and each one's are copied out and put in order ([`tidy`]).

mod canvas;
mod container;
mod copy;
mod handin;
mod names;
mod tidy;

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use self::container::Container;
pub(crate) use self::copy::{RunCopy, is_copy_of};
use self::handin::Handin;
use super::Entrant;
use super::blame::{Needs, isolate};
use crate::config::Limits;
use crate::error::{Error, refuse};
use crate::process::Host;

/// Where a run keeps its copies.
pub(crate) const COPIES: &str = "submissions";

pub(crate) struct Submission {
    pub(crate) name: String,
    /// The run's copy of the submission, or why there is none.
    pub(crate) copy: Result<RunCopy, String>,
}

/// A class's folder or zip, which has been listed but not yet copied.
pub(crate) struct Download {
    container: Container,
    handins: Vec<Handin>,
}

impl Download {
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut container = Container::open(path)?;
        Ok(Self { handins: handin::group(container.items()?), container })
    }

    /// How many submissions it holds.
    pub(crate) fn len(&self) -> usize {
        self.handins.len()
    }

    /// Copies each submission into the folder of the `run`, unless it is there already. None gets
    /// one of the `reserved` names.
    pub(crate) fn import(
        mut self,
        run: &Path,
        reserved: &[String],
        limits: &Limits,
        host: &Host,
    ) -> Result<Vec<Submission>, Error> {
        let copies = run.join(COPIES);
        let names = names::assign(&self.handins, &copies, reserved)?;
        let needs = Needs { host, limits, folder: Some(&copies) };
        let import = |Handin { key, items, .. }: &Handin| {
            if host.interrupt.is_raised() {
                return Err(Error::Interrupted);
            }
            // This lasts until the host has been tested, so that a disk which it fills is still full.
            let (name, staging) = (names[key].clone(), staging_in(&copies)?);
            let copy = isolate(needs, || {
                let warn = |text: &str| host.monitor.warning(text);
                Ok(RunCopy::make(&mut self.container, items, &name, staging.path(), run, warn)?)
            })?;
            Ok(Submission { name, copy })
        };
        self.handins.iter().map(import).collect()
    }
}

fn staging_in(copies: &Path) -> Result<TempDir, Error> {
    let made = fs::create_dir_all(copies)
        .and_then(|()| tempfile::Builder::new().prefix(".draft-").tempdir_in(copies));
    made.map_err(|error| Error::host(format!("write in {}", copies.display()), &error))
}

/// Refuses a run's folder, which may not exist yet, that would be among the originals at `path`.
pub(crate) fn require_outside(path: &Path, run: &Path) -> Result<(), Error> {
    let run = std::path::absolute(run).unwrap_or_default();
    let nearest = run.ancestors().find_map(|folder| folder.canonicalize().ok());
    if nearest.zip(path.canonicalize().ok()).is_some_and(|(run, path)| run.starts_with(path)) {
        refuse!("the run's folder is inside {}. Give an --out beside it.", path.display());
    }
    Ok(())
}

/// One student's zip, unpacked as a tournament would unpack it, until this is dropped.
pub struct Unpacked {
    folder: TempDir,
    name: String,
    copy: RunCopy,
}

impl Unpacked {
    /// Unpacks the zip at `path` into a temporary folder.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let failed = |error| Error::host("make a temporary folder", &error);
        let folder = TempDir::new().map_err(failed)?;
        let staging = staging_in(&folder.path().join(COPIES))?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let mut container = Container::open(path)?;
        let items = container.items()?;
        let copy =
            RunCopy::make(&mut container, &items, &name, staging.path(), folder.path(), |_| ())?;
        Ok(Self { folder, name, copy })
    }

    /// The engine in the zip, built under `limits`.
    pub fn entrant(&self, limits: Limits, host: &Host) -> Result<Entrant, Error> {
        let (folder, limits) = (self.folder.path(), &limits);
        let found = isolate(Needs { host, limits, folder: Some(folder) }, || {
            self.copy.entrant(folder, limits, host)
        })?;
        let mut entrant = found.map_err(Error::User)?;
        entrant.rename(&self.name).map(|()| entrant)
    }
}
