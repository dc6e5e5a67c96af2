//! The packages that an engine's files list: installing those that are missing, or saying which are.
//!
//! Lists often name more than an engine uses, so a missing package stops nothing by itself. It is
//! remembered as a [`Shortfall`], to explain a build or a start that then fails.

mod compiled;
mod java;
mod node;
mod python;

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};

pub(super) use self::java::{jars_wildcard, with_each_jar};
pub(super) use self::python::{packages_folder, read_pyproject};
use super::build::{BuildDir, Project};
use crate::config::Limits;
use crate::entrant::language::{self, JAVASCRIPT, Language, PYTHON};
use crate::error::Error;
use crate::text::{Inert, excerpt};

const NAMES_SHOWN: usize = 8;

/// Packages that an engine lists and this machine lacks.
pub(super) struct Missing {
    /// The file that lists them.
    list: String,
    names: Vec<String>,
    /// Commands that install them, to be tried in turn.
    pub(super) installers: Vec<Vec<String>>,
    /// The name and text of a file that the installers expect in the output folder.
    pub(super) script: Option<(&'static str, &'static str)>,
    /// Where they are installed, from the engine's folder.
    pub(super) folder: PathBuf,
    /// Text that changes whenever they must be installed afresh.
    pub(super) key: String,
    needs_network: bool,
    /// How an organiser provides them for every engine. It follows "can".
    provision: &'static str,
}

/// Packages that an engine lists and has not been given, and what to do about that.
#[derive(Clone, Debug)]
pub(crate) struct Shortfall {
    names: Vec<String>,
    /// One line that says what is missing.
    pub(crate) headline: String,
    /// How to provide it, or else why it could not be installed.
    pub(crate) advice: String,
}

impl Shortfall {
    /// Whether `text`, such as a stack trace, has the name of one of the packages as a word.
    pub(crate) fn is_named_in(&self, text: &str) -> bool {
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        let is_name =
            |word| self.names.iter().any(|name| name.split(is_apart).next() == Some(word));
        text.split(is_apart).filter(|word| !word.is_empty()).any(is_name)
    }
}

impl fmt::Display for Shortfall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.headline, self.advice)
    }
}

impl Missing {
    /// The shortfall if nothing may be downloaded, or else after the installer's `failure`.
    fn shortfall(self, failure: Option<String>) -> Shortfall {
        let more = self.names.len().saturating_sub(NAMES_SHOWN);
        let shown = self.names.iter().take(NAMES_SHOWN).map(|name| excerpt(name, 80));
        let shown: Vec<_> = shown.chain((more > 0).then(|| format!("{more} more"))).collect();
        let state = if failure.is_some() { "could not all be" } else { "are not" };
        let (list, shown) = (self.list, shown.join(", "));
        let headline = format!("packages in {list} {state} installed: {shown}");
        let advice = failure.unwrap_or_else(|| {
            format!(
                "Whoever runs the match can {}. Or build_network=true downloads them for each engine.",
                self.provision
            )
        });
        Shortfall { names: self.names, headline, advice }
    }
}

impl Project<'_> {
    /// Installs the missing packages for this engine alone, if it may, and returns what is still
    /// missing.
    pub(super) fn install_dependencies(&self) -> Result<Option<Shortfall>, Error> {
        if self.files.is_some() || self.host.build_limit.is_none() {
            return Ok(None);
        }
        let python = if self.may_run(&PYTHON) { python::missing(self)? } else { None };
        let node = self.may_run(&JAVASCRIPT).then(|| node::missing(self)).flatten();
        let mut shortfall = None;
        for missing in [python, node, java::missing(self)].into_iter().flatten() {
            if missing.needs_network && !may_download(self.limits) {
                shortfall.get_or_insert(missing.shortfall(None));
                continue;
            }
            let installed =
                BuildDir::open(self, true).and_then(|mut dir| dir.install(self, &missing));
            let Some(failure) = users_error(installed)? else { continue };
            let failed = shortfall.insert(missing.shortfall(Some(failure)));
            if self.notes.is_none() {
                let (root, headline) = (self.tree.root.to_string_lossy(), Inert(&failed.headline));
                self.host.monitor.warning(&format!("in {}, {headline}", Inert(&root)));
            }
        }
        Ok(shortfall)
    }

    /// The `error` of a build, led by the missing packages if they may have caused it.
    pub(super) fn explain(&self, error: Error, shortfall: Option<&Shortfall>) -> Error {
        const SIGNS: [&str; 7] = [
            "does not exist",
            "No module named",
            "Cannot find module",
            "not found",
            "pip install",
            "npm ",
            "Could not resolve",
        ];
        let Error::User(why) = &error else { return error };
        let lacks_something = SIGNS.iter().any(|sign| why.contains(sign));
        let mut missing = crate::entrant::confine::missing_libraries(self.limits, &self.tree.root);
        missing.retain(|_| lacks_something);
        let why = &[vec![why.clone()], missing].concat().join("\n");
        let shortfall = shortfall.filter(|_| lacks_something).cloned();
        let undownloaded = || compiled::missing(self, why).map(|missing| missing.shortfall(None));
        match shortfall.or_else(|| (!may_download(self.limits)).then(undownloaded)?) {
            Some(shortfall) => Error::User(format!("{shortfall}\nWithout them, {why}")),
            None => Error::User(why.clone()),
        }
    }

    /// Whether the engine is started in `language`, or by a wrapper that may lead to it.
    fn may_run(&self, language: &Language) -> bool {
        let first = self.recipe.run.program().map(Path::new);
        let launched = first.and_then(|it| Language::of_interpreter(it).or(Language::of_file(it)));
        match launched {
            Some(shell) if *shell == language::SHELL => {
                self.tree.written_in(language).next().is_some()
            }
            launched => launched.or(self.recipe.language) == Some(language),
        }
    }

    /// The folders in the list `name`, such as `CLASSPATH`, as the engine will have it.
    fn search_path(&self, name: &str) -> Vec<PathBuf> {
        let Limits { env, keep_env, sandbox, .. } = self.limits;
        let inherited = || std::env::var_os(name).filter(|_| !sandbox || keep_env.contains(name));
        let list = env.get(name).map(OsString::from).or_else(inherited);
        list.iter().flat_map(std::env::split_paths).filter(|it| it.is_absolute()).collect()
    }

    /// Whether one of the build's own commands runs one of these programs.
    fn builds_with(&self, programs: &[&str]) -> bool {
        let words = self.recipe.build.iter().flatten().flat_map(|word| word.split_whitespace());
        words.map(|word| word.trim_start_matches("./")).any(|word| programs.contains(&word))
    }
}

fn may_download(limits: &Limits) -> bool {
    limits.build_network || !limits.sandbox
}

/// The text of an error that is the user's. Any other is passed on.
fn users_error(result: Result<(), Error>) -> Result<Option<String>, Error> {
    match result {
        Err(Error::User(why)) => Ok(Some(why)),
        other => other.map(|()| None),
    }
}
