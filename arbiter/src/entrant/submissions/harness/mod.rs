//! The staff's files, which are laid over each submission's copy.

mod placement;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::container::{Container, Extracted};
use super::tidy;
use crate::config::HarnessPaths;
use crate::entrant::language::{JAVASCRIPT, Language};
use crate::entrant::source::{self, Tree, has_extension};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;

/// Files that a tool would obey before one of the harness's, or together with it.
const OVERRIDES: [(&str, &[&str]); 4] = [
    ("Makefile", &["GNUmakefile", "makefile"]),
    ("makefile", &["GNUmakefile"]),
    ("Cargo.toml", &["build.rs", ".cargo", "rust-toolchain", "rust-toolchain.toml"]),
    ("go.mod", &["go.work"]),
];
const COMPILED: [&str; 6] = ["o", "class", "pyc", "so", "pyd", "zo"];

/// A snapshot of the harness, so that everybody gets the same one even if it is being edited.
pub(crate) struct Harness {
    /// Its files, the hidden ones too.
    tree: Tree,
    /// The text of its sources, which names the files that it expects of a student.
    sources: String,
    student_file: Option<PathBuf>,
    _folder: TempDir,
}

impl Harness {
    /// Reads the harness. What is wrong with it is the organiser's mistake, and no student's.
    pub(crate) fn read(paths: &HarnessPaths, monitor: &dyn Monitor) -> Result<Self, Error> {
        let folder = TempDir::new().map_err(|e| Error::host("make a temporary folder", &e))?;
        let copy = || {
            let mut container = Container::Folder(paths.folder.clone());
            let items = container.items()?;
            container.extract(&items, folder.path(), &mut Extracted::default())?;
            source::check_recipe(folder.path(), monitor)?;
            let tree = Tree::read_all(folder.path())?;
            tidy::repair_all(&tree).map(|()| tree)
        };
        let about = format!("the harness {}", paths.folder.display());
        let tree = copy().map_err(|error| error.about(&about))?;
        let sources = tree.files.iter().filter(|file| tidy::is_program(file));
        let sources = sources.map(|file| tree.text(file) + "\n").collect();
        Ok(Self { tree, sources, student_file: paths.student_file.clone(), _folder: folder })
    }

    /// Lays the harness over a student's `work`, and returns the folder that is now the engine's.
    pub(super) fn lay_over(&self, work: &Tree) -> Result<PathBuf, Error> {
        let root = work.root.join(self.place(work)?);
        let failed = |error| Error::host("lay the harness over a submission", &error);
        for file in Tree::read_all(&root)?.files.iter().filter(|file| self.displaces(file)) {
            fs::remove_file(root.join(file)).map_err(failed)?;
        }
        if Tree::read(&root)?.files.iter().all(|file| tidy::is_report(file)) {
            refuse!(
                "it has no file for the harness to use. One that has the name of a file of the \
                 harness is replaced."
            );
        }
        for file in &self.tree.files {
            copy(&self.tree.root.join(file), &root.join(file)).map_err(failed)?;
        }
        Ok(root)
    }

    fn has(&self, file: &Path) -> bool {
        self.tree.files.binary_search_by(|own| own.as_path().cmp(file)).is_ok()
    }

    fn has_folder(&self, folder: &Path) -> bool {
        self.tree.root.join(folder).is_dir()
    }

    /// Whether a student's `file` is in the way of the harness, or would be used in its place.
    fn displaces(&self, file: &Path) -> bool {
        let is_in_the_way = file.ancestors().any(|path| self.has(path)) || self.has_folder(file);
        let is_override = OVERRIDES.iter().any(|(own, others)| {
            self.has(own.as_ref()) && others.iter().any(|other| file.starts_with(other))
        });
        // Its `type` would change how Node reads the harness.
        let is_javascript = |own: &PathBuf| Language::of_file(own) == Some(&JAVASCRIPT);
        let is_package = file == "package.json" && self.tree.files.iter().any(is_javascript);
        // Python imports a package before a module of the same name.
        let is_module = file.ends_with("__init__.py")
            && file.parent().is_some_and(|package| self.has(&package.with_added_extension("py")));
        let is_source = |own: &PathBuf| {
            Language::of_file(own).is_some()
                && (own.parent(), own.file_prefix()) == (file.parent(), file.file_prefix())
        };
        let is_built = has_extension(file, &COMPILED) && self.tree.files.iter().any(is_source);
        is_in_the_way || is_override || is_package || is_module || is_built
    }
}

/// Copies a file with its permissions, in place of any folder that is left at `to`.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if to.is_dir() {
        fs::remove_dir_all(to)?;
    }
    to.parent().map(fs::create_dir_all).transpose()?;
    fs::copy(from, to).map(drop)
}
