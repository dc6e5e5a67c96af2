//! Turning "these paths, but not those" into the plain list that a sandbox takes.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Readable {
    /// Files, and folders with all that is in them.
    pub(crate) whole: Vec<PathBuf>,
    /// Folders that hold a secret. Only the names in them can be read.
    pub(crate) listed: Vec<PathBuf>,
    /// The names by which some of those were asked for, which lead to them through links.
    pub(crate) aliases: Vec<PathBuf>,
}

impl Readable {
    /// Adds `path` with everything in it.
    pub(crate) fn add(&mut self, path: &Path) {
        // A name that is not UTF-8 cannot be sent to a keeper, and so stays out of reach.
        if path.to_str().is_some() && !self.whole.iter().any(|known| known == path) {
            self.whole.push(path.into());
        }
    }

    /// Adds `path`, except for the `secrets` inside it, which must be canonical paths.
    pub(crate) fn add_without(&mut self, alias: &Path, secrets: &[PathBuf]) {
        let Ok(path) = alias.canonicalize() else { return };
        self.aliases.extend(alias.to_str().filter(|_| alias != path).map(PathBuf::from));
        let is_inside = |secret: &&PathBuf| secret.starts_with(&path) && **secret != path;
        let inside: Vec<PathBuf> = secrets.iter().filter(is_inside).cloned().collect();
        if inside.is_empty() {
            return self.add(&path);
        }
        for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
            // A link is left out, since a rule would be about wherever it leads.
            if entry.file_type().is_ok_and(|kind| !kind.is_symlink())
                && !inside.contains(&entry.path())
            {
                self.add_without(&entry.path(), &inside);
            }
        }
        self.listed.extend(path.to_str().map(PathBuf::from));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_cut_out_of_a_folder_and_so_is_a_link_to_it() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        for folder in ["src", "runs/old", "runs/new"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        std::os::unix::fs::symlink(root.join("runs/new"), root.join("link")).unwrap();
        let mut readable = Readable::default();
        readable.add_without(&root, &[root.join("runs/new"), root.clone(), "/elsewhere".into()]);
        readable.whole.sort();
        assert_eq!(readable.whole, [root.join("runs/old"), root.join("src")]);
        assert_eq!(readable.listed, [root.join("runs"), root]);
    }
}
