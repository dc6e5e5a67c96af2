//! From what a class handed in to a tidy copy of each submission. The originals are only read.
//!
//! A folder or an archive is listed ([`container`]), its files are grouped by who handed them in
//! ([`download`]), and each one's are copied out, put in order ([`tidy`]) and given the staff's
//! files ([`harness`]).

mod container;
mod copy;
mod download;
mod harness;
mod junk;
mod links;
mod names;
mod tarball;
mod tidy;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use self::container::{Container, Contents, Item};
pub(crate) use self::copy::{RunCopy, is_copy_of};
use self::download::Handin;
pub(crate) use self::harness::Harness;
pub(crate) use self::junk::is_junk;
pub use self::tidy::is_archive;
use super::Entrant;
use super::blame::{Needs, isolate};
use crate::config::{Limits, Submitter};
use crate::error::{Error, refuse};
use crate::process::Host;

/// Where a run keeps its copies.
pub(crate) const COPIES: &str = "submissions";
/// How the name of a temporary folder in a run begins.
const DRAFT: &str = ".draft-";

pub(crate) struct Submission {
    pub(crate) name: String,
    pub(crate) submitter: Option<Submitter>,
    /// The run's copy of the submission, or why there is none.
    pub(crate) copy: Result<RunCopy, String>,
}

/// A class's folder or archive, which has been listed but not yet copied.
pub(crate) struct Download {
    container: Container,
    handins: Vec<Handin>,
}

impl Download {
    /// Lists the download at `path`, for the `run` that may have read an earlier one.
    pub(crate) fn open(path: &Path, run: Option<&Path>) -> Result<Self, Error> {
        let known = run.map(|run| names::known_keys(&run.join(COPIES))).unwrap_or_default();
        let mut container = Container::open(path)?;
        let handins = download::group(container.items()?, &mut |it| container.read(it), &known)?;
        Ok(Self { container, handins })
    }

    /// A download that is made of these `works`.
    pub(crate) fn of_works(works: &[Work]) -> Result<Self, Error> {
        let mut handins: Vec<_> = works.iter().map(Work::handin).collect::<Result<_, _>>()?;
        handins.sort_by_cached_key(|handin| handin.name.to_lowercase());
        Ok(Self { container: Container::of_files(), handins })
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
        harness: Option<&Harness>,
        limits: &Limits,
        host: &Host,
    ) -> Result<Vec<Submission>, Error> {
        let copies = run.join(COPIES);
        let names = names::assign(&self.handins, &copies, reserved)?;
        let import = |mut handin: Handin| {
            if host.interrupt.is_raised() {
                return Err(Error::Interrupted);
            }
            handin.name.clone_from(&names[&handin.key]);
            let copy = copy_in(&mut self.container, &handin, harness, run, limits, host)?;
            Ok(Submission { name: handin.name, submitter: handin.submitter, copy })
        };
        self.handins.into_iter().map(import).collect()
    }
}

/// One student's file or folder, on its own.
pub(crate) struct Work {
    pub(crate) name: String,
    pub(crate) submitter: Option<Submitter>,
    pub(crate) path: PathBuf,
}

impl Work {
    fn handin(&self) -> Result<Handin, Error> {
        let Self { name, submitter, path } = self;
        let items = match path.file_name().filter(|_| !path.is_dir()) {
            Some(file) => {
                vec![Item {
                    path: vec![file.display().to_string()],
                    contents: Contents::File(path.clone()),
                }]
            }
            None => {
                // The folder keeps its name, which may be what tells the program from other files.
                let own = path.file_name().unwrap_or_default().display().to_string();
                let mut items = Container::Folder(path.clone()).items()?;
                items.iter_mut().for_each(|item| item.path.insert(0, own.clone()));
                items
            }
        };
        Ok(Handin { submitter: submitter.clone(), ..Handin::new(name, name, items) })
    }

    /// Its copy in the folder of the `run`, or why there is none.
    pub(crate) fn import(
        &self,
        run: &Path,
        harness: Option<&Harness>,
        limits: &Limits,
        host: &Host,
    ) -> Result<Result<RunCopy, String>, Error> {
        copy_in(&mut Container::of_files(), &self.handin()?, harness, run, limits, host)
    }
}

/// The copy of a `handin` in the folder of the `run`, or why there is none.
fn copy_in(
    container: &mut Container,
    handin: &Handin,
    harness: Option<&Harness>,
    run: &Path,
    limits: &Limits,
    host: &Host,
) -> Result<Result<RunCopy, String>, Error> {
    let copies = run.join(COPIES);
    // This lasts until the host has been tested, so that a disk which it fills is still full.
    let staging = staging_in(&copies)?;
    isolate(Needs { host, limits, folder: Some(&copies) }, || {
        let warn = |text: &str| host.monitor.warning(text);
        Ok(RunCopy::make(container, handin, harness, staging.path(), run, warn)?)
    })
}

/// Removes from `folder` the drafts that a process left when it was killed.
pub(crate) fn remove_drafts(folder: &Path) {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let drafts = all.filter(|entry| entry.file_name().to_string_lossy().starts_with(DRAFT));
    drafts.for_each(|draft| drop(fs::remove_dir_all(draft.path())));
}

/// A temporary folder in `copies`.
pub(crate) fn staging_in(copies: &Path) -> Result<TempDir, Error> {
    let made = fs::create_dir_all(copies)
        .and_then(|()| tempfile::Builder::new().prefix(DRAFT).tempdir_in(copies));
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

/// One student's work, unpacked as a tournament would unpack it, until this is dropped.
pub struct Unpacked {
    folder: TempDir,
    name: String,
    copy: RunCopy,
}

impl Unpacked {
    /// Unpacks the folder, archive or source file at `path` into a temporary folder.
    pub fn new(path: &Path) -> Result<Self, Error> {
        Self::under(None, path)
    }

    /// The same, under any `harness`.
    pub(crate) fn under(harness: Option<&Harness>, path: &Path) -> Result<Self, Error> {
        let failed = |error| Error::host("make a temporary folder", &error);
        let folder = TempDir::new().map_err(failed)?;
        let staging = staging_in(&folder.path().join(COPIES))?;
        let (mut container, handin) = lone_handin(path)?;
        let copy =
            RunCopy::make(&mut container, &handin, harness, staging.path(), folder.path(), |_| ())?;
        Ok(Self { folder, name: handin.name, copy })
    }

    /// Its engine, built under `limits`.
    pub fn entrant(&self, limits: Limits, host: &Host) -> Result<Entrant, Error> {
        let (folder, limits) = (self.folder.path(), &limits);
        let found = isolate(Needs { host, limits, folder: Some(folder) }, || {
            self.copy.entrant(folder, limits, host)
        })?;
        let mut entrant = found.map_err(Error::User)?;
        entrant.rename(&self.name).map(|()| entrant)
    }
}

/// The work at `path`, as if it were the only child of a download.
fn lone_handin(path: &Path) -> Result<(Container, Handin), Error> {
    let real = path.canonicalize().ok().filter(|real| real.is_dir() || real.is_file());
    let Some(real) = real else {
        refuse!("there is no file or folder {}. Give what you would hand in.", path.display());
    };
    let name = path.file_name().or(real.file_name()).unwrap_or_default().display().to_string();
    let mut container = Container::Folder(real.clone());
    let handin = if real.is_dir() {
        Some(Handin::new(&name, &name, container.items()?))
    } else {
        let file = Item { path: vec![name.clone()], contents: Contents::File(real) };
        download::group(vec![file], &mut |item| container.read(item), &HashSet::new())?.pop()
    };
    Ok((container, handin.unwrap_or_else(|| Handin::new(&name, &name, Vec::new()))))
}
