//! Building an engine when its sources have changed, and only then.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use serde::{Deserialize, Serialize};

use super::command_line;
use super::tree::Tree;
use crate::duration::show_duration;
use crate::error::{Error, refuse};
use crate::host::Host;
use crate::inert::{Inert, excerpt};
use crate::process::{Child, Exit, Log};

/// Where the arbiter keeps what it builds and knows of a build, beside the sources.
pub(super) const OUTPUT: &str = ".arbiter-build";

/// A compiler's first errors are the causes, and its last lines the summary.
const FIRST_LINES: usize = 40;
const LAST_LINES: usize = 10;

/// What the last build was of, and what it made.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Stamp {
    /// The hash of the sources, if the build succeeded.
    version: Option<String>,
    /// The files that builds have put among the sources, and when each was written.
    products: BTreeMap<PathBuf, Option<SystemTime>>,
}

/// The sole right to build in one place, until this is dropped.
pub(super) struct Workshop {
    stamp_path: PathBuf,
    stamp: Stamp,
    _lock: File,
}

impl Workshop {
    /// Opens the folder `out`, in `root`, waiting for any other build there.
    pub(super) fn open(root: &Path, out: &Path) -> Result<Self, Error> {
        let open = || {
            fs::create_dir_all(root.join(out))?;
            fs::write(root.join(OUTPUT).join(".gitignore"), "*\n")?;
            File::create(root.join(out).join("lock"))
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
        let stamp_path = root.join(out).join("stamp.json");
        let stamp = fs::read(&stamp_path).ok().and_then(|json| serde_json::from_slice(&json).ok());
        Ok(Self { stamp_path, stamp: stamp.unwrap_or_default(), _lock: lock })
    }

    /// Whether a build made `file`. One that has been edited since is a source.
    pub(super) fn made(&self, tree: &Tree, file: &Path) -> bool {
        self.stamp.products.get(file) == Some(&modified(&tree.root.join(file)))
    }

    pub(super) fn has_built(&self, tree: &Tree, version: &str) -> bool {
        self.stamp.version.as_deref() == Some(version)
            && self.stamp.products.keys().all(|file| tree.root.join(file).exists())
    }

    /// Runs `steps` in the root of `tree`, whose sources have the hash `version`. With `whole`,
    /// the folder is the engine's own, and whatever appears in it is the build's product.
    pub(super) fn build(
        &mut self,
        tree: &Tree,
        whole: bool,
        steps: &[Vec<String>],
        version: &str,
        host: &Host,
    ) -> Result<(), Error> {
        let sources: HashSet<&PathBuf> =
            tree.files.iter().filter(|f| !self.made(tree, f)).collect();
        self.stamp.version = None;
        self.save()?;
        let deadline = Instant::now() + host.build_limit;
        let built = steps.iter().try_for_each(|words| run(words, &tree.root, deadline, host));
        if whole {
            let new = Tree::read(&tree.root)?.files.into_iter().filter(|f| !sources.contains(f));
            let dated = |file: PathBuf| (file.clone(), modified(&tree.root.join(file)));
            self.stamp.products = new.filter(|file| file.to_str().is_some()).map(dated).collect();
        }
        self.stamp.version = built.is_ok().then(|| version.into());
        self.save()?;
        built
    }

    fn save(&self) -> Result<(), Error> {
        let json = serde_json::to_vec(&self.stamp).unwrap_or_default();
        let failed = |error| Error::host(format!("write {}", self.stamp_path.display()), &error);
        fs::write(&self.stamp_path, json).map_err(failed)
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}

fn run(words: &[String], dir: &Path, deadline: Instant, host: &Host) -> Result<(), Error> {
    let quoted =
        |word: &String| if word.contains(' ') { format!("{word:?}") } else { word.clone() };
    let shown = excerpt(words.iter().map(quoted).collect::<Vec<_>>().join(" "), 300);
    let program = command_line::resolve(words, dir).map_err(|e| e.about("cannot build"))?.program;
    let here = std::env::current_dir().unwrap_or_default();
    let name = dir.strip_prefix(here).ok().filter(|near| *near != Path::new("")).unwrap_or(dir);
    let name = name.to_string_lossy();
    host.monitor.progress(&format!("Building in {}: {}", Inert(&name), Inert(&shown)));
    let mut child = Child::spawn(&program, &host.interrupt, Log::default())?;
    child.close_input();
    let exit = child.await_exit(deadline)?;
    child.end();
    let output = abridge(&child.log().output());
    match exit {
        Some(Exit::Code(0)) => Ok(()),
        Some(exit) => refuse!("the build failed ({exit}): {shown}{output}"),
        None => refuse!(
            "the build was stopped after {}: {shown}{output}\nAllow it longer with --build-time.",
            show_duration(host.build_limit)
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
