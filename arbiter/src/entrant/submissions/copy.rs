//! A run's copy of one version of a submission, where it is built and runs.
//!
//! The copy is a folder inside `submissions/NAME-HASH/`. The arbiter's notes on it lie beside it,
//! where its build cannot write.

use std::fs;
use std::path::{Path, PathBuf};

use super::container::{Container, Extracted};
use super::download::Handin;
use super::harness::Harness;
use super::junk::VENV_MARK;
use super::{COPIES, tidy};
use crate::config::{Entry, Limits};
use crate::entrant::source::{self, Bundle, Bundled, Source, Tree};
use crate::entrant::{Entrant, EntrantError, confine};
use crate::error::{Error, refuse};
use crate::process::Host;
use crate::text::{Inert, file_name, replace_file};

/// The note that has the hash of every file that was handed in.
const CONTENTS: &str = "contents.sha256";
/// The note that has the hash of the sources before a harness was laid over them.
const WITHOUT_HARNESS: &str = "without-harness.sha256";

#[derive(Clone, Debug)]
pub(crate) struct RunCopy {
    /// Relative to the run's folder. It includes the version, so a copy is never overwritten.
    pub(crate) path: String,
    /// A hash of its files as they were handed in, under any harness.
    pub(crate) version: String,
}

impl RunCopy {
    /// Copies `handin` into the folder of the `run`, unless it is there already. `staging` is a
    /// folder to unpack it in. A copy that has been edited is replaced, with a warning.
    pub(super) fn make(
        container: &mut Container,
        handin: &Handin,
        harness: Option<&Harness>,
        staging: &Path,
        run: &Path,
        warn: impl FnOnce(&str),
    ) -> Result<Self, Error> {
        let Handin { name, items, .. } = handin;
        let failed = |error| Error::host(format!("copy the submission of {name}"), &error);
        let (files, mut extracted) = (staging.join("files"), Extracted::default());
        let _ = fs::remove_dir_all(&files);
        fs::create_dir(&files).map_err(failed)?;
        container.extract(items, &files, &mut extracted)?;
        let tree = tidy::tidy(&files, &mut extracted)?;
        let without_harness = harness.map(|_| source::version_of(&tree)).transpose()?;
        let root = match harness {
            Some(harness) => harness.lay_over(&tree)?,
            None => files.join(tidy::top(&tree)),
        };
        // The folder keeps its name, which may be what tells the program from the files beside it.
        let own = root.file_name().filter(|_| root != files).and_then(|own| own.to_str());
        let of_version = |version: String| {
            let parent = format!("{}-{}", file_name(name), &version[version.len() - 12..]);
            Self { path: format!("{COPIES}/{parent}/{}", file_name(own.unwrap_or(name))), version }
        };

        // The version is the hash of the sources. It takes in the other files, such as hidden ones
        // and dependencies, only if the run has the same sources with different others.
        let (sources, all) = (Tree::read(&root)?, Tree::read_all(&root)?);
        let (mut copy, contents) =
            (of_version(source::version_of(&sources)?), source::version_of(&all)?);
        let is_same = match fs::read_to_string(copy.notes(run).join(CONTENTS)) {
            Ok(noted) if noted == contents => true,
            Ok(_) if !copy.has_venv(run) => false,
            Err(_) if !run.join(&copy.path).exists() => true,
            // An earlier release kept no note, or counted a virtual environment in it. So its copy
            // is compared.
            _ => all
                .files
                .iter()
                .filter(|file| sources.files.binary_search(file).is_err())
                .all(|file| is_same_file(&run.join(&copy.path).join(file), &root.join(file))),
        };
        if !is_same {
            // Hashed again, since with no other files it would be the version that is taken.
            copy = of_version(source::version_of_text(&contents));
        }
        if !copy.notes(run).exists() {
            fs::create_dir_all(copy.notes(run)).map_err(failed)?;
            replace_file(&copy.notes(run).join(source::CHOICE_NOTE), "")?;
        }
        if !copy.notes(run).join(CONTENTS).exists() {
            replace_file(&copy.notes(run).join(CONTENTS), &contents)?;
        }
        let note = copy.notes(run).join(WITHOUT_HARNESS);
        without_harness.filter(|_| !note.exists()).map_or(Ok(()), |it| replace_file(&note, &it))?;
        if let Some(file) = copy.edited_file(run, &all) {
            let (name, file) = (Inert(name), file.to_string_lossy());
            warn(&format!("the copy of {name} was changed ({}), and is made again", Inert(&file)));
            fs::remove_dir_all(run.join(&copy.path)).map_err(failed)?;
        }
        if !run.join(&copy.path).exists() {
            fs::rename(root, run.join(&copy.path)).map_err(failed)?;
        }
        Ok(copy)
    }

    /// The copy that a submission's `entry` runs from.
    pub(crate) fn of(entry: &Entry) -> Self {
        Self { path: entry.run.clone(), version: entry.version.clone() }
    }

    /// Whether it and the `other` are the same work, under two versions of the harness.
    pub(crate) fn differs_only_in_harness(&self, other: &Self, run: &Path) -> bool {
        let [own, other] =
            [self, other].map(|it| fs::read(it.notes(run).join(WITHOUT_HARNESS)).ok());
        own.is_some() && own == other
    }

    /// Whether the copy has a virtual environment that was handed in.
    fn has_venv(&self, run: &Path) -> bool {
        let is_venv =
            |file: &PathBuf| file.ends_with(VENV_MARK) && !file.starts_with(".arbiter-build");
        Tree::read_all(&run.join(&self.path)).is_ok_and(|tree| tree.files.iter().any(is_venv))
    }

    /// A file of the `original` that has been edited in the copy since the arbiter's last note, and
    /// so not by its build.
    fn edited_file<'a>(&self, run: &Path, original: &'a Tree) -> Option<&'a PathBuf> {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let notes = self.notes(run).read_dir().ok()?.flatten().map(|note| note.path());
        let noted = notes.filter(|note| note.is_file()).filter_map(|note| modified(&note)).max();
        original.files.iter().find(|file| {
            let copied = run.join(&self.path).join(file);
            modified(&copied) > noted && !is_same_file(&copied, &original.root.join(file))
        })
    }

    /// The folder of the arbiter's notes on the copy.
    pub(crate) fn notes(&self, run: &Path) -> PathBuf {
        run.join(Path::new(&self.path).parent().unwrap_or(Path::new("")))
    }

    /// The entrant in this copy, built if need be.
    pub(crate) fn entrant(
        &self,
        run: &Path,
        limits: &Limits,
        host: &Host,
    ) -> Result<Entrant, EntrantError> {
        if limits.sandbox {
            confine::require_sandbox(host)?;
        }
        let source =
            Source::of_copy(&run.join(&self.path), &self.notes(run), &OnlyCommands, limits, host)?;
        let mut entrant =
            Entrant::new(source, &self.path, run, limits.clone()).with_version(&self.version);
        entrant.entry.submission = true;
        Ok(entrant)
    }
}

fn is_same_file(copied: &Path, original: &Path) -> bool {
    copied.is_file() && fs::read(copied).ok() == fs::read(original).ok()
}

/// Whether the folder in [`COPIES`] called `folder` holds some version of the submission `name`.
pub(crate) fn is_copy_of(folder: &str, name: &str) -> bool {
    folder.rsplit_once('-').is_some_and(|(owner, _)| owner == file_name(name))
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
