//! Finding the folder of a student's work that the harness belongs in.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::Harness;
use crate::entrant::language::Language;
use crate::entrant::source::{Tree, is_old, require_code};
use crate::entrant::submissions::tidy;
use crate::error::{Error, refuse};
use crate::text::excerpt;

/// How well the harness fits one of the student's folders. More is better, field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    /// The student's sources that are where the harness looks for them.
    expected: usize,
    has_own_source: bool,
    /// The student's copies of the harness's own files.
    shared: usize,
}

impl Harness {
    /// The folder of `work` to lay the harness over, relative to its root.
    pub(super) fn place(&self, work: &Tree) -> Result<PathBuf, Error> {
        match &self.student_file {
            Some(wanted) => self.place_by(wanted, work),
            None => Ok(self.best_fit(work).unwrap_or_else(|| tidy::top(work))),
        }
    }

    /// The highest folder that has the `wanted` file. If none has, the only file that can be meant
    /// is moved there.
    fn place_by(&self, wanted: &Path, work: &Tree) -> Result<PathBuf, Error> {
        let depth = |file: &Path| file.iter().count();
        let is_own = |file: &&PathBuf| !self.tree.files.iter().any(|own| file.ends_with(own));
        let same_name = |file: &Path| {
            file.file_name().zip(wanted.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
        };
        let could_be = |file: &&PathBuf| file.extension() == wanted.extension() && is_own(file);
        let has_newer = work.files.iter().filter(could_be).any(|file| !is_old(file));
        let is_current = |file: &&PathBuf| !has_newer || !is_old(file) || is_old(wanted);
        let matching = |test: &dyn Fn(&Path) -> bool| -> Vec<&PathBuf> {
            work.files.iter().filter(is_current).filter(|file| test(file)).collect()
        };
        let mut found = matching(&|file| file.ends_with(wanted));
        if found.is_empty() {
            found = matching(&same_name);
        }
        let highest = found.iter().map(|file| depth(file)).min();
        found.retain(|file| Some(depth(file)) == highest);
        if found.is_empty() {
            found = matching(&|file| file.extension() == wanted.extension());
            found.retain(is_own);
        }
        let [file] = found[..] else {
            let files = if found.is_empty() { work.files.iter().collect() } else { found };
            let names: Vec<_> = files.iter().map(|file| file.display().to_string()).collect();
            refuse!(
                "the harness needs one file called {}.\nFound: {}.",
                wanted.display(),
                excerpt(names.join(", "), 300)
            );
        };
        require_code(work, file)?;
        let levels = if file.ends_with(wanted) { depth(wanted) } else { 1 };
        let folder = file.ancestors().nth(levels).unwrap_or(Path::new(""));
        let to = work.root.join(folder).join(wanted);
        let made = fs::create_dir_all(to.parent().unwrap_or(&work.root));
        match made.and_then(|()| fs::rename(work.root.join(file), &to)) {
            Ok(()) => Ok(folder.into()),
            Err(error) => refuse!("{} cannot become {}: {error}", file.display(), wanted.display()),
        }
    }

    /// The highest of the folders that fit best, if only one does.
    fn best_fit(&self, work: &Tree) -> Option<PathBuf> {
        let mut fits = BTreeMap::<&Path, Fit>::new();
        for file in &work.files {
            for folder in file.ancestors().skip(1) {
                let (fit, file) =
                    (fits.entry(folder).or_default(), file.strip_prefix(folder).ok()?);
                if self.has(file) {
                    fit.shared += 1;
                } else if Language::of_file(file).is_some() && !self.has_namesake_of(file) {
                    fit.has_own_source = true;
                    fit.expected += usize::from(self.expects(file));
                }
            }
        }
        fits.retain(|_, fit| fit.expected > 0 || fit.has_own_source && fit.shared > 0);
        let rank = |(folder, fit): (&&Path, &Fit)| (*fit, Reverse(folder.iter().count()));
        let best = fits.iter().map(rank).max()?;
        match fits.iter().filter(|&it| rank(it) == best).collect::<Vec<_>>()[..] {
            [(folder, _)] => Some(folder.into()),
            _ => None,
        }
    }

    fn has_namesake_of(&self, file: &Path) -> bool {
        self.tree.files.iter().any(|own| own.file_name() == file.file_name())
    }

    /// Whether the harness's sources name `file`, as a path or a module.
    fn expects(&self, file: &Path) -> bool {
        let module = match file.ends_with("__init__.py") {
            true => file.parent().unwrap_or(file).to_owned(),
            false => file.with_extension(""),
        };
        let parts: Vec<_> = module.iter().map(|part| part.to_string_lossy()).collect();
        let Some((name, folders)) = parts.split_last() else { return false };
        let is_beside = module.parent().is_some_and(|folder| self.has_folder(folder));
        let spellings =
            [parts.join("/"), parts.join("."), format!("{} import {name}", folders.join("."))];
        is_beside && self.mentions(name) || spellings.iter().any(|it| self.mentions(it))
    }

    fn mentions(&self, name: &str) -> bool {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        self.sources.match_indices(name).any(|(at, _)| {
            !self.sources[..at].ends_with(is_in_word)
                && !self.sources[at + name.len()..].starts_with(is_in_word)
        })
    }
}
