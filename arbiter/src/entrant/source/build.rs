//! Building an engine when its sources have changed, and only then.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::command_line;
use super::recipe::Recipe;
use super::tree::Tree;
use crate::config::{Limits, show_duration};
use crate::entrant::confine;
use crate::error::{Error, refuse};
use crate::process::{Child, Exit, Host, Log, os};
use crate::text::{Inert, excerpt};

/// Where the arbiter keeps what it builds and knows of a build, beside the sources.
pub(super) const OUTPUT: &str = ".arbiter-build";

const STAMP: &str = "stamp.json";

/// A compiler's first errors are the causes, and its last lines the summary.
const FIRST_LINES: usize = 40;
const LAST_LINES: usize = 10;
const SIGNS_OF_SANDBOX: [&str; 6] =
    ["ermission denied", "not permitted", "EACCES", "EAI_AGAIN", "resolve host", "dial tcp"];

/// The record of the last build: its sources' hash, and the files that it made.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stamp {
    /// The hash of the sources, if the build succeeded.
    version: Option<String>,
    /// The files that builds have put among the sources, and when each was written.
    products: BTreeMap<PathBuf, Option<SystemTime>>,
}

/// An engine's sources, how to build and run them, and under which limits.
pub(super) struct Project<'a> {
    pub(super) tree: Tree,
    /// The engine's files, unless the whole tree is its own.
    pub(super) files: Option<Vec<PathBuf>>,
    pub(super) out: PathBuf,
    pub(super) recipe: Recipe,
    pub(super) limits: &'a Limits,
    pub(super) host: &'a Host,
}

/// A build's output folder. If it was opened for building, it is locked until this is dropped.
pub(super) struct BuildDir {
    /// Where the stamp is.
    folder: PathBuf,
    stamp: Stamp,
    _lock: Option<File>,
}

impl BuildDir {
    /// Opens the folder `out`, in `root`, waiting for any other build there.
    pub(super) fn open(root: &Path, out: &Path) -> Result<Self, Error> {
        let real_root = dunce::canonicalize(root).unwrap_or_else(|_| root.into());
        let folder = real_root.join(out);
        let open = || {
            if out.ancestors().any(|part| real_root.join(part).is_symlink()) {
                return Err(symlink_error());
            }
            fs::create_dir_all(&folder)?;
            replace(&folder, ".gitignore", b"*\n")?;
            os::open_lock_of(&folder)
        };
        let lock = match open() {
            Ok(lock) => lock,
            Err(error) => refuse!(
                "cannot build in {}: {error}\nCopy the engine to a folder that you can write to.",
                root.display()
            ),
        };
        // Where the file system has no locks, the build goes on without one.
        let _ = lock.lock();
        Ok(Self { _lock: Some(lock), ..Self::inspect(&real_root, out) })
    }

    /// Reads the last build's stamp in `out`, without locking or creating anything.
    pub(super) fn inspect(root: &Path, out: &Path) -> Self {
        let folder = root.join(out);
        let stamp = Some(folder.join(STAMP)).filter(|path| path.is_file());
        let stamp = stamp.and_then(|path| serde_json::from_slice(&fs::read(path).ok()?).ok());
        Self { folder, stamp: stamp.unwrap_or_default(), _lock: None }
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
        let Project { tree, files, recipe, host, .. } = project;
        let sources: HashSet<&PathBuf> =
            tree.files.iter().filter(|f| !self.created(tree, f)).collect();
        self.stamp.version = None;
        self.save()?;
        let deadline = Instant::now() + host.build_limit.unwrap_or_default();
        let built =
            recipe.build.iter().try_for_each(|step| run(step, project, &self.folder, deadline));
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

    fn save(&self) -> Result<(), Error> {
        let json = serde_json::to_vec(&self.stamp).unwrap_or_default();
        let failed =
            |error| Error::host(format!("write {}", self.folder.join(STAMP).display()), &error);
        replace(&self.folder, STAMP, &json).map_err(failed)
    }
}

/// Writes a file in `folder`, a canonical path. A stranger's files or build may have put links
/// there, which must not lead the arbiter to write anywhere else.
fn replace(folder: &Path, name: &str, contents: &[u8]) -> io::Result<()> {
    if folder.ancestors().any(Path::is_symlink) {
        return Err(symlink_error());
    }
    let mut temporary = tempfile::NamedTempFile::new_in(folder)?;
    temporary.write_all(contents)?;
    Ok(temporary.persist(folder.join(name)).map(drop)?)
}

fn symlink_error() -> io::Error {
    io::Error::other(format!("{OUTPUT} is a link"))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn run(words: &[String], project: &Project, out: &Path, deadline: Instant) -> Result<(), Error> {
    let Project { tree: Tree { root: dir, .. }, files, limits, host, .. } = project;
    let quoted =
        |word: &String| if word.contains(' ') { format!("{word:?}") } else { word.clone() };
    let shown = excerpt(words.iter().map(quoted).collect::<Vec<_>>().join(" "), 300);
    let mut program =
        command_line::resolve(words, dir).map_err(|e| e.about("cannot build"))?.program;
    let here = std::env::current_dir().unwrap_or_default();
    let name = dir.strip_prefix(here).ok().filter(|near| *near != Path::new("")).unwrap_or(dir);
    let name = name.to_string_lossy();
    host.monitor.progress(&format!("Building in {}: {}", Inert(&name), Inert(&shown)));
    let sources: Vec<PathBuf> = files.iter().flatten().map(|file| dir.join(file)).collect();
    let confinement =
        confine::build(&mut program, &sources, if files.is_some() { out } else { dir }, limits);
    let mut child = Child::spawn(&program, &confinement, host, Log::default())?;
    child.close_input();
    let exit = child.await_exit(deadline)?;
    child.end();
    let mut output = abridge(&child.log().output());
    if let Some(excess) = child.quota_exceeded() {
        refuse!("the build passed a limit ({excess}): {shown}{output}");
    } else if limits.sandbox && SIGNS_OF_SANDBOX.iter().any(|sign| output.contains(sign)) {
        output += "\nThe sandbox may have caused this. A build writes only in its own folder, cannot \
                   change permissions, and has no network. Whoever runs the match can grant \
                   read=PATH and build_network=true.";
    }
    match exit {
        Some(Exit::Code(0)) => Ok(()),
        Some(exit) => refuse!("the build failed ({exit}): {shown}{output}"),
        None => refuse!(
            "the build was stopped after {}: {shown}{output}\nAllow it longer with --build-time.",
            show_duration(host.build_limit.unwrap_or_default())
        ),
    }
}

/// The first and last of `lines`, each after a newline and a bar.
fn abridge(lines: &[String]) -> String {
    let mut lines: Vec<String> = lines.iter().map(|line| excerpt(line, 500)).collect();
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        let middle = FIRST_LINES..lines.len() - LAST_LINES;
        lines.splice(middle.clone(), [format!("[{} lines left out]", middle.len())]);
    }
    lines.iter().flat_map(|line| ["\n| ", line]).collect()
}
