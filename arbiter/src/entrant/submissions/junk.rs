//! What is handed in by accident: the litter of systems and editors, and Python environments.

use std::collections::BTreeSet;

use super::container::{Contents, Item};
use crate::entrant::language::Language;

#[rustfmt::skip]
const JUNK: [&str; 14] = [
    "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".hg", ".idea", ".vscode",
    ".venv", "venv", "__pycache__", ".bin", ".arbiter-build", "arbiter-runs",
];

/// The file that makes its folder a virtual environment.
pub(super) const VENV_MARK: &str = "pyvenv.cfg";
/// The folder that makes its parent a conda environment.
const CONDA_MARK: &str = "conda-meta";
#[rustfmt::skip]
const VENV_PARTS: [&str; 11] = [
    VENV_MARK, "bin", "Scripts", "lib", "Lib", "lib64", "include", "Include", "share", "etc", "man",
];

pub(crate) fn is_junk(name: &str) -> bool {
    JUNK.contains(&name) || name.starts_with("._")
}

/// Removes the junk from `items`, and empties every Python environment, whatever it is called.
pub(super) fn remove(items: &mut Vec<Item>) {
    items.retain(|item| !item.path.iter().any(|name| is_junk(name)));
    let marked = |mark: &str| -> BTreeSet<Vec<String>> {
        let at = |item: &Item| item.path.iter().position(|name| name == mark);
        items.iter().filter_map(|item| Some(item.path[..at(item)?].to_vec())).collect()
    };
    let (venvs, mut emptied) = (marked(VENV_MARK), marked(CONDA_MARK));
    let depths_in = |folders: &BTreeSet<Vec<String>>, item: &Item| -> Vec<usize> {
        (0..item.path.len()).filter(|&depth| folders.contains(&item.path[..depth])).collect()
    };
    items.retain(|item| {
        depths_in(&venvs, item).iter().all(|&depth| !VENV_PARTS.contains(&&*item.path[depth]))
    });
    // After `python -m venv .`, the program is in its environment's folder.
    let is_source = |item: &&Item| {
        item.path.last().is_some_and(|file| Language::of_file(file.as_ref()).is_some())
    };
    let projects: BTreeSet<&[String]> = (items.iter().filter(is_source))
        .flat_map(|item| depths_in(&venvs, item).into_iter().map(|depth| &item.path[..depth]))
        .collect();
    emptied.extend(venvs.iter().filter(|folder| !projects.contains(&folder[..])).cloned());
    emptied.retain(|folder| !folder.is_empty());
    items.retain(|item| depths_in(&emptied, item).is_empty());
    // A student who handed in nothing else is still listed.
    items.extend(emptied.into_iter().map(|path| Item { path, contents: Contents::Folder }));
}
