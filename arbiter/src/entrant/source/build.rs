//! Building an engine when its sources have changed, and only then.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::build_step::{Overrun, Step};
use super::dependencies::Missing;
use super::fingerprint::version_of_text;
use super::recipe::Recipe;
use super::tree::Tree;
use crate::config::Limits;
use crate::error::{Error, refuse};
use crate::process::{Host, os};

/// Where the arbiter keeps what it builds and knows of a build, beside the sources.
pub(super) const OUTPUT: &str = ".arbiter-build";

const STAMP: &str = "stamp.json";

/// The record of the last build: its sources' hash, and the files that it made.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stamp {
    /// The hash of the sources, if the build succeeded.
    version: Option<String>,
    /// The files that builds have put among the sources, and when each was written.
    products: BTreeMap<PathBuf, Option<SystemTime>>,
    /// If a submission's build ran out of time or disk: its limits, its time, and the error.
    #[serde(skip_serializing_if = "Option::is_none")]
    overrun: Option<(Limits, Option<Duration>, String)>,
    /// The packages that have been installed, by the folder that they are in.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    packages: BTreeMap<PathBuf, Installation>,
}

/// The last attempt to install an engine's missing packages.
#[derive(Serialize, Deserialize)]
struct Installation {
    /// A hash of what was wanted.
    version: String,
    succeeded: bool,
    /// If it ran out of time or disk: the time that it had, and the error.
    overrun: Option<(Option<Duration>, String)>,
}

/// An engine's sources, how to build and run them, and under which limits.
pub(super) struct Project<'a> {
    pub(super) tree: Tree,
    /// The engine's files, unless the whole tree is its own.
    pub(super) files: Option<Vec<PathBuf>>,
    pub(super) out: PathBuf,
    /// For a run's copy of a submission, the folder for the stamp. Otherwise that is in `out`.
    pub(super) notes: Option<&'a Path>,
    pub(super) recipe: Recipe,
    pub(super) limits: &'a Limits,
    pub(super) host: &'a Host,
}

/// A build's output folder. If it was opened for building, it is locked until this is dropped.
pub(super) struct BuildDir {
    folder: PathBuf,
    stamp_folder: PathBuf,
    stamp: Stamp,
    _lock: Option<File>,
}

impl BuildDir {
    /// Reads the stamp of the last build of `project`. If it is `to_build`, this first waits for any
    /// other build there.
    pub(super) fn open(project: &Project<'_>, to_build: bool) -> Result<Self, Error> {
        let real = |path: &Path| dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = real(&project.tree.root).join(&project.out);
        let stamp_folder = project.notes.map_or(folder.clone(), real);
        let (mut lock, is_new) = (None, !folder.exists());
        if to_build {
            let opened = create(&folder).and_then(|()| os::open_lock_of(&stamp_folder));
            // Where the file system has no locks, the build goes on without one.
            let _ = lock.insert(opened.or_else(|error| cannot_build(project, &error))?).lock();
        }
        let stamp = Some(stamp_folder.join(STAMP)).filter(|path| path.is_file());
        let stamp = stamp.and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
        let mut stamp: Stamp = stamp.unwrap_or_default();
        // A stamp that is kept elsewhere can outlast what was built.
        stamp.version.take_if(|_| is_new && project.notes.is_some());
        Ok(Self { folder, stamp_folder, stamp, _lock: lock })
    }

    /// Whether a build made `file`. One that has been edited since is a source.
    pub(super) fn created(&self, tree: &Tree, file: &Path) -> bool {
        self.stamp.products.get(file) == Some(&modified(&tree.root.join(file)))
    }

    pub(super) fn has_built(&self, tree: &Tree, version: &str) -> bool {
        self.stamp.version.as_deref() == Some(version)
            && self.stamp.products.keys().all(|file| tree.root.join(file).exists())
    }

    /// Builds `project`, whose sources have the hash `version`.
    pub(super) fn build(&mut self, project: &Project<'_>, version: &str) -> Result<(), Error> {
        let Project { tree, files, recipe, limits, host, notes, .. } = project;
        if let Some((was, time, why)) = &self.stamp.overrun
            && (was, *time) == (*limits, host.build_limit)
        {
            refuse!("{why}\nIt is built again once it or the limits change.");
        }
        let sources: HashSet<&PathBuf> =
            tree.files.iter().filter(|f| !self.created(tree, f)).collect();
        (self.stamp.version, self.stamp.overrun) = (None, None);
        self.save()?;
        for (name, text) in super::csharp::generated_files(project) {
            replace(&self.folder, name, text.as_bytes()).or_else(|e| cannot_build(project, &e))?;
        }
        let mut deadline = Instant::now() + host.build_limit.unwrap_or_default();
        let mut overrun = None;
        let built = recipe.build.iter().try_for_each(|step| {
            let step = Step { words: step, python_path: project.python_path(), is_quiet: false };
            step.run(project, &mut deadline, &mut overrun).map(drop)
        });
        if let (Some(overrun), Some(_), Err(why)) = (overrun, notes, &built) {
            if let Overrun::Disk = overrun {
                // The copy is made again from the original, the next time that it is needed.
                let _ = fs::remove_dir_all(&tree.root);
            }
            self.stamp.overrun = Some(((*limits).clone(), host.build_limit, why.to_string()));
            self.save()?;
            return built;
        }
        // A build may clear out its folder, as `git clean` does.
        create(&self.folder).or_else(|error| cannot_build(project, &error))?;
        // In a folder of its own, whatever has appeared is the build's product.
        if files.is_none() {
            let new = Tree::read(&tree.root)?.files.into_iter().filter(|f| !sources.contains(f));
            let new = new.inspect(|file| tree.restore_execute_permission(file));
            let dated = |file: PathBuf| (file.clone(), modified(&tree.root.join(file)));
            self.stamp.products = new.filter(|file| file.to_str().is_some()).map(dated).collect();
        }
        self.stamp.version = built.is_ok().then(|| version.into());
        self.save()?;
        built
    }

    /// Installs the `missing` packages, unless that has been done. It has a build's limits to itself.
    pub(super) fn install(
        &mut self,
        project: &Project<'_>,
        missing: &Missing,
    ) -> Result<(), Error> {
        let (version, time) = (version_of_text(&missing.key), project.host.build_limit);
        let is_there = project.tree.root.join(&missing.folder).exists();
        match self.stamp.packages.get(&missing.folder).filter(|last| last.version == version) {
            Some(Installation { succeeded: true, .. }) if is_there => return Ok(()),
            Some(Installation { overrun: Some((had, why)), .. }) if *had == time => {
                refuse!("{why}\nIt is tried again once the list or the build time changes.")
            }
            Some(_) => {}
            None => self.uninstall(project, &missing.folder),
        }
        if let Some((name, text)) = missing.script {
            replace(&self.folder, name, text.as_bytes()).or_else(|e| cannot_build(project, &e))?;
        }
        let (mut deadline, mut overrun) = (Instant::now() + time.unwrap_or_default(), None);
        let mut installed = Ok(());
        for words in &missing.installers {
            let step = Step { words, python_path: Vec::new(), is_quiet: false };
            installed = step.run(project, &mut deadline, &mut overrun).map(drop);
            if overrun.is_some() || !matches!(installed, Err(Error::User(_))) {
                break;
            }
        }
        if overrun.is_some() {
            self.uninstall(project, &missing.folder);
        }
        let overrun = overrun.and(installed.as_ref().err()).map(|why| (time, why.to_string()));
        let attempt = Installation { version, succeeded: installed.is_ok(), overrun };
        self.stamp.packages.insert(missing.folder.clone(), attempt);
        self.stamp.version = None;
        create(&self.folder).or_else(|error| cannot_build(project, &error))?;
        self.save().and(installed)
    }

    /// Removes the packages in `folder`, and what installing them left behind, if that is the
    /// arbiter's own folder. An installer may have put a link in its way.
    pub(super) fn uninstall(&self, project: &Project<'_>, folder: &Path) {
        if let Ok(name) = folder.strip_prefix(&project.out)
            && create(&self.folder).is_ok()
        {
            let _ = fs::remove_dir_all(self.folder.join(name));
            let _ = fs::remove_dir_all(self.folder.join(name).with_extension("tmp"));
        }
    }

    fn save(&self) -> Result<(), Error> {
        let json = serde_json::to_vec(&self.stamp).unwrap_or_default();
        let failed = |error| {
            Error::host(format!("write {}", self.stamp_folder.join(STAMP).display()), &error)
        };
        replace(&self.stamp_folder, STAMP, &json).map_err(failed)
    }
}

/// Makes the output `folder`, whose parent is a canonical path, unless a link is in the way.
fn create(folder: &Path) -> io::Result<()> {
    if folder.ancestors().any(Path::is_symlink) {
        return Err(io::Error::other(format!("{OUTPUT} is a link")));
    }
    fs::create_dir_all(folder)?;
    replace(folder, ".gitignore", b"*\n")
}

fn cannot_build<T>(project: &Project<'_>, cause: &io::Error) -> Result<T, Error> {
    let root = project.tree.root.display();
    refuse!("cannot build in {root}: {cause}\nCopy the engine to a folder that you can write to.")
}

/// Writes a file in `folder`, in place of whatever has its name, so that a link is not followed.
fn replace(folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(contents)?;
    Ok(temporary.persist(folder.join(name)).map(drop)?)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
