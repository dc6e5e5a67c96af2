//! From what a class handed in to a tidy copy of each submission. The originals are only read.
//!
//! A folder or a zip is listed ([`container`]), its files are grouped by who handed them in
//! ([`handin`]), and each one's are copied out and put in order ([`tidy`]).

mod canvas;
mod container;
mod handin;
mod tidy;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use self::container::{Container, Extracted, Item};
use self::handin::Handin;
use super::Entrant;
use super::source::{self, Bundle, Bundled};
use crate::config::Limits;
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::text::{file_name, numbered};

/// Where a run keeps its copies.
const COPIES: &str = "submissions";
/// Who has been given which name, so that a late namesake renames nobody.
const NAMES: &str = "names.json";

pub(crate) struct Submission {
    pub(crate) name: String,
    /// The run's copy of the submission, or why there is none.
    pub(crate) copy: Result<RunCopy, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct RunCopy {
    /// Relative to the run's folder. It includes the version, so a copy is never overwritten.
    pub(crate) path: String,
    /// The hash of its sources as they were handed in.
    pub(crate) version: String,
}

/// How many submissions the folder or zip at `path` holds.
pub(crate) fn count(path: &Path) -> Result<usize, Error> {
    Ok(handin::group(Container::open(path)?.items()?).len())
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

/// Copies each submission in the folder or zip at `path` into the run's folder, unless it is there
/// already. None gets one of the `reserved` names.
pub(crate) fn import(
    path: &Path,
    run: &Path,
    reserved: &[String],
    host: &Host,
) -> Result<Vec<Submission>, Error> {
    let copies = run.join(COPIES);
    let failed = |error| Error::host(format!("write in {}", copies.display()), &error);
    fs::create_dir_all(&copies).map_err(failed)?;
    let mut container = Container::open(path)?;
    let handins = handin::group(container.items()?);

    let known =
        fs::read(copies.join(NAMES)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    let names = assign_names(&handins, known.unwrap_or_default(), reserved);
    fs::write(copies.join(NAMES), serde_json::json!(names).to_string()).map_err(failed)?;

    let take = |handin: Handin| {
        if host.interrupt.is_raised() {
            return Err(Error::Interrupted);
        }
        let name = names[&handin.key].clone();
        match copy(&mut container, &handin.items, &name, run) {
            Err(Error::User(why)) => Ok(Submission { name, copy: Err(why) }),
            copy => Ok(Submission { name, copy: Ok(copy?) }),
        }
    };
    handins.into_iter().map(take).collect()
}

/// A name for each handin's key: the one that it is `known` by, or else one that nobody has.
fn assign_names(
    handins: &[Handin],
    mut known: BTreeMap<String, String>,
    reserved: &[String],
) -> BTreeMap<String, String> {
    // One that has been withdrawn leaves its name free for what replaces it.
    known.retain(|key, _| handins.iter().any(|handin| handin.key == *key));
    let mut taken: HashSet<String> = known.values().chain(reserved).cloned().collect();
    for Handin { key, name, .. } in handins {
        let free = || numbered(name).find(|name| taken.insert(name.clone())).unwrap_or_default();
        known.entry(key.clone()).or_insert_with(free);
    }
    known
}

fn copy(
    container: &mut Container,
    items: &[Item],
    name: &str,
    run: &Path,
) -> Result<RunCopy, Error> {
    let failed = |error| Error::host(format!("copy the submission of {name}"), &error);
    let staging =
        tempfile::Builder::new().prefix(".draft-").tempdir_in(run.join(COPIES)).map_err(failed)?;
    let (files, mut extracted) = (staging.path().join("files"), Extracted::default());
    fs::create_dir(&files).map_err(failed)?;
    container.extract(items, &files, &mut extracted)?;
    let root = tidy::tidy(&files, &mut extracted)?;
    let version = source::version_of_folder(&root)?;
    let parent = format!("{COPIES}/{}-{}", file_name(name), &version[version.len() - 12..]);
    // The folder keeps its name, which may be what tells the program from the files beside it.
    let own = root.file_name().filter(|_| root != files).and_then(|own| own.to_str());
    let path = format!("{parent}/{}", file_name(own.unwrap_or(name)));
    if !run.join(&path).exists() {
        fs::create_dir_all(run.join(parent)).map_err(failed)?;
        fs::rename(root, run.join(&path)).map_err(failed)?;
    }
    Ok(RunCopy { path, version })
}

impl RunCopy {
    /// The entrant in this copy, built if need be.
    pub(crate) fn entrant(
        &self,
        run: &Path,
        limits: Limits,
        host: &Host,
    ) -> Result<Entrant, Error> {
        let found = Entrant::find_among(&self.path, run, &OnlyCommands, limits, host);
        let mut entrant = found.map_err(|error| match error {
            // Its author knows nothing of the copy's name.
            Error::User(why) => {
                Error::User(why.trim_start_matches(&format!("{}: ", self.path)).into())
            }
            other => other,
        })?;
        entrant.entry.version.clone_from(&self.version);
        entrant.entry.submission = true;
        Ok(entrant)
    }
}

struct OnlyCommands;

impl Bundled for OnlyCommands {
    fn find(&self, words: &[String]) -> Option<Result<Bundle, Error>> {
        let first = words.first()?;
        let is_bundled =
            first == "human" || ["builtin:", "uci:", "gtp:"].iter().any(|p| first.starts_with(p));
        is_bundled
            .then(|| refuse!("a submission's engine.toml can name only a command, not {first}"))
    }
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
        fs::create_dir(folder.path().join(COPIES)).map_err(failed)?;
        let name = path.file_stem().unwrap_or_default().display().to_string();
        let mut container = Container::open(path)?;
        let items = container.items()?;
        let copy = copy(&mut container, &items, &name, folder.path())?;
        Ok(Self { folder, name, copy })
    }

    /// The engine in the zip, built under `limits`.
    pub fn entrant(&self, limits: Limits, host: &Host) -> Result<Entrant, Error> {
        let mut entrant = self.copy.entrant(self.folder.path(), limits, host)?;
        entrant.rename(&self.name).map(|()| entrant)
    }
}
