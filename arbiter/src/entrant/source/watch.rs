//! Noticing that an engine's code has changed since it was hashed, as by a rebuild in mid-run.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::tree::{Tree, has_extension};
use crate::entrant::language::Language;

/// Files of code, and the size and date of each. Data is not watched, since an engine may write it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Watch(Arc<[(PathBuf, Signature)]>);

/// A size and a date, or nothing for a file that is gone.
type Signature = Option<(u64, SystemTime)>;

impl Watch {
    /// Watches `programs`, and whatever is code among `own` files and folders.
    pub(super) fn new<'a>(programs: impl Iterator<Item = &'a PathBuf>, own: &[PathBuf]) -> Self {
        let within = |path: &PathBuf| match Tree::read(path) {
            Ok(tree) => tree.files.iter().map(|file| path.join(file)).collect(),
            Err(_) => vec![path.clone()],
        };
        let is_code = |file: &PathBuf| {
            Language::of_file(file).is_some() || has_extension(file, &["class", "so"])
        };
        let files = programs.cloned().chain(own.iter().flat_map(within).filter(is_code));
        Self(files.map(|file| (file.clone(), signature(&file))).collect())
    }

    /// A file that has changed.
    pub(crate) fn changed(&self) -> Option<&Path> {
        self.0.iter().find(|(file, was)| signature(file) != *was).map(|(file, _)| file.as_path())
    }
}

fn signature(file: &Path) -> Signature {
    let file = file.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}
