//! The paths that no sandboxed engine may read, unless they are its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Readable;
use crate::sync::lock;

/// How long a look at the system's folders serves, since a ladder outlasts their upgrades.
const MAX_AGE: Duration = Duration::from_secs(1);

/// Every entrant's files, and the run's folder. Starting an engine costs the same however many.
#[derive(Default)]
pub(crate) struct Secrets {
    /// Canonical paths, in order, so that those in one folder stand together.
    paths: Vec<PathBuf>,
    /// What may be read of some lists of the system's folders, and when that was found.
    known: Mutex<HashMap<Vec<PathBuf>, (Instant, Readable)>>,
}

impl Secrets {
    /// Those of `paths` that exist.
    pub(crate) fn new<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Self {
        let mut paths: Vec<_> = paths.into_iter().filter_map(|it| it.canonicalize().ok()).collect();
        paths.sort();
        paths.dedup();
        Self { paths, known: Mutex::default() }
    }

    pub(crate) fn all(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The secrets that are `folder`, or are in it.
    pub(crate) fn within(&self, folder: &Path) -> &[PathBuf] {
        let Ok(folder) = folder.canonicalize() else { return &[] };
        let from_folder = &self.paths[self.paths.partition_point(|path| *path < folder)..];
        &from_folder[..from_folder.partition_point(|path| path.starts_with(&folder))]
    }

    /// What may be read of the system's `folders`: all but these secrets and `more`, which must be
    /// the same at each call.
    pub(crate) fn readable_of(&self, folders: &[PathBuf], more: &[PathBuf]) -> Readable {
        let mut known = lock(&self.known);
        if let Some((_, readable)) = known.get(folders).filter(|(at, _)| at.elapsed() < MAX_AGE) {
            return readable.clone();
        }
        let mut readable = Readable::default();
        for folder in folders {
            readable.add_without(folder, &[more, self.within(folder)].concat());
        }
        known.insert(folders.into(), (Instant::now(), readable.clone()));
        readable
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_holds_the_secrets_below_it_and_none_that_only_begin_like_it() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        let paths =
            ["ann b", "ann/z", "ann-2", "an", "ann/a/b", "ann.py", "ann"].map(|it| root.join(it));
        paths.iter().for_each(|path| std::fs::create_dir_all(path).unwrap());
        let secrets = Secrets::new(paths.iter().map(AsRef::as_ref));
        assert_eq!(
            secrets.within(&root.join("ann")),
            ["ann", "ann/a/b", "ann/z"].map(|it| root.join(it))
        );
    }
}
