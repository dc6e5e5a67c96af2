//! The files in an engine's folder, apart from caches, runs and whatever is hidden.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::binary::{HEAD_BYTES, Target};
use crate::entrant::language::Language;
use crate::error::{Error, refuse};
use crate::process::os;

const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 32;
/// How much of a source file is searched for a main function or a name.
const TEXT_BYTES: u64 = 4 << 20;

const CACHES: [&str; 5] = ["__pycache__", "__MACOSX", "node_modules", "compiled", "arbiter-runs"];
/// Files that mark their folder as a build's, a Python environment or a run.
pub(crate) const CACHE_MARKS: [&str; 3] = ["CACHEDIR.TAG", "pyvenv.cfg", "games.jsonl"];
const COMPILED: [&str; 7] = ["o", "obj", "class", "pyc", "zo", "rlib", "log"];

/// A folder, and its files as paths from it, in order.
pub(crate) struct Tree {
    pub(crate) root: PathBuf,
    pub(crate) files: Vec<PathBuf>,
}

impl Tree {
    pub(crate) fn read(root: &Path) -> Result<Self, Error> {
        Self::read_to(root, MAX_DEPTH, false)
    }

    /// Every file, the hidden ones and those of caches too.
    pub(crate) fn read_all(root: &Path) -> Result<Self, Error> {
        Self::read_to(root, 4 * MAX_DEPTH, true)
    }

    /// Only the files that are in `root` itself.
    pub(super) fn read_flat(root: &Path) -> Result<Self, Error> {
        Self::read_to(root, 0, false)
    }

    fn read_to(root: &Path, depth: usize, all: bool) -> Result<Self, Error> {
        let mut tree = Self { root: root.into(), files: Vec::new() };
        tree.add(Path::new(""), depth, all)?;
        tree.files.sort();
        Ok(tree)
    }

    fn add(&mut self, folder: &Path, depth_left: usize, all: bool) -> Result<(), Error> {
        let full = self.root.join(folder);
        let unreadable = |error| Error::User(format!("cannot read {}: {error}", full.display()));
        for entry in fs::read_dir(&full).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, path) = (entry.file_name(), entry.path());
            if !all && name.as_encoded_bytes().starts_with(b".") {
                continue;
            }
            // A link to a file is followed. One to a folder is not, since it can lead in a circle,
            // nor one to a file with no size: reading one of those in /proc can block for ever.
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() {
                let is_cache = CACHES.iter().any(|cache| name == *cache)
                    || CACHE_MARKS.iter().any(|mark| path.join(mark).exists());
                if (all || !is_cache) && depth_left > 0 {
                    self.add(&folder.join(name), depth_left - 1, all)?;
                }
            } else if kind.is_file()
                || path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
            {
                self.files.push(folder.join(name));
            }
            if self.files.len() > MAX_FILES {
                refuse!(
                    "{} holds more than {MAX_FILES} files. Give the engine a folder of its own.",
                    self.root.display()
                );
            }
        }
        Ok(())
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.files.iter().any(|file| file == Path::new(name))
    }

    pub(super) fn written_in(&self, language: &Language) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(move |file| Language::of_file(file) == Some(language))
    }

    /// The beginning of a file as text, which is empty if it cannot be read.
    pub(crate) fn text(&self, file: &Path) -> String {
        String::from_utf8_lossy(&self.head(file, TEXT_BYTES)).into_owned()
    }

    pub(crate) fn is_binary(&self, file: &Path) -> bool {
        Target::of(&self.head(file, HEAD_BYTES)).is_some_and(Target::is_for_this_system)
            && !has_extension(file, &["o", "so", "dylib", "dll"])
    }

    /// Whether a compiler or a run, rather than a person, will have written `file`.
    pub(super) fn is_generated(&self, file: &Path) -> bool {
        has_extension(file, &COMPILED) || self.is_binary(file)
    }

    /// Makes `file` executable if it is a binary in the tree, which a sandboxed linker cannot do.
    pub(super) fn restore_execute_permission(&self, file: &Path) {
        if let (Ok(path), Ok(root)) =
            (self.root.join(file).canonicalize(), self.root.canonicalize())
            && path.starts_with(root)
            && path.is_file()
            && self.is_binary(file)
        {
            // If this fails, starting it will say why.
            let _ = os::make_executable(&path);
        }
    }

    fn head(&self, file: &Path, bytes: u64) -> Vec<u8> {
        let mut head = Vec::new();
        let _ = File::open(self.root.join(file)).and_then(|f| f.take(bytes).read_to_end(&mut head));
        head
    }
}

pub(crate) fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|e| found.eq_ignore_ascii_case(e)))
}

pub(super) fn stem(file: &Path) -> String {
    file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
