//! A command that is ready to run, and what it means when it will not start.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Confinement;
use super::os::{self, is_executable};
use crate::error::Error;

/// An executable, its arguments and the folder that it runs in. No shell is involved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) path: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) dir: PathBuf,
    /// Folders that go before whatever `PYTHONPATH` it would have.
    pub(crate) python_path: Vec<PathBuf>,
}

impl Program {
    /// A program that runs in the current folder.
    pub fn new(path: impl Into<PathBuf>, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self {
            path: path.into(),
            args: args.into_iter().map(Into::into).collect(),
            dir: ".".into(),
            python_path: Vec::new(),
        }
    }

    /// `confinement`, with this program's own `PYTHONPATH` in front.
    pub(super) fn with_python_path<'a>(
        &self,
        confinement: &'a Confinement,
    ) -> Cow<'a, Confinement> {
        const NAME: &str = "PYTHONPATH";
        if self.python_path.is_empty() {
            return Cow::Borrowed(confinement);
        }
        let mut confinement = confinement.clone();
        let given = confinement.environment.extract_if(.., |(name, _)| name == NAME).last();
        let inherited = || std::env::var(NAME).ok().filter(|_| confinement.sandbox.is_none());
        let rest = given.map(|(_, list)| list).or_else(inherited).filter(|list| !list.is_empty());
        let own = self.python_path.iter().map(|folder| match std::env::join_paths([folder]) {
            Ok(_) => folder.display().to_string(),
            // A folder above it has the list's separator in its name.
            Err(_) => folder.strip_prefix(&self.dir).unwrap_or(folder).display().to_string(),
        });
        let list = own.chain(rest).collect::<Vec<_>>().join(os::PATH_LIST_SEPARATOR);
        confinement.environment.push((NAME.into(), list));
        Cow::Owned(confinement)
    }

    pub(crate) fn command(&self, environment: &[(String, String)]) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.args).current_dir(&self.dir).envs(environment.iter().cloned());
        command
    }

    /// The program and its arguments, quoted for a POSIX shell.
    pub(crate) fn command_line(&self) -> String {
        let words = [self.path.as_os_str()].into_iter().chain(self.args.iter().map(AsRef::as_ref));
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
    }

    /// Replaces the file `old` with `new`, as the executable or else as an argument.
    pub(crate) fn replace(&mut self, old: &Path, new: &Path) {
        if self.path == old {
            self.path = new.into();
        } else if let Some(argument) = self.args.iter_mut().find(|argument| *argument == old) {
            *argument = new.into();
        }
    }

    /// The canonical paths of the executable, and of each argument that names a file.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let named = self.args.iter().map(|word| self.dir.join(word)).chain([self.path.clone()]);
        named.filter_map(|path| path.canonicalize().ok()).collect()
    }

    /// The error for a failure to start this program: the user's, with a fix, or else the host's.
    pub(crate) fn launch_error(&self, cause: &io::Error, sandboxed: bool) -> Error {
        use io::ErrorKind::{
            ArgumentListTooLong, InvalidFilename, NotADirectory, NotFound, PermissionDenied,
        };
        let path = self.path.display();
        let fix = match (cause.kind(), cause.raw_os_error()) {
            (_, None) => "Check its command line.",
            (NotFound, _) if std::path::absolute(&self.dir).is_ok_and(|dir| !dir.exists()) => {
                "The folder that it runs in has gone."
            }
            (NotFound, _) if self.path.exists() => {
                "The file exists but the loader that it names does not, so it was built for \
                 another system. Build it again on this machine."
            }
            (NotFound | NotADirectory, _) | (_, Some(os::LINK_LOOP)) => {
                "Check that it is still there."
            }
            (_, Some(code)) if os::NOT_A_PROGRAM.contains(&code) => {
                "It is damaged, or was built for another machine. Build it again on this one."
            }
            (PermissionDenied, _) if sandboxed && is_executable(&self.path) => {
                "In the sandbox an engine runs only its own files and known interpreters. Whoever \
                 runs the match can grant more with read=PATH."
            }
            (PermissionDenied, _) => {
                "Check its permissions, and that its file system is not mounted noexec."
            }
            (ArgumentListTooLong | InvalidFilename, _) => "Shorten its command line.",
            // A binary that is cut short gives the same error as a failing disk, but can be read.
            (_, Some(os::READ_FAILURE))
                if File::open(&self.path)
                    .and_then(|mut file| io::copy(&mut file, &mut io::sink()))
                    .is_ok() =>
            {
                "It has been cut short, or is otherwise damaged. Build it again."
            }
            _ => return Error::host(format!("start {path}"), cause),
        };
        Error::User(format!("cannot start {path}: {cause}\n{fix}"))
    }
}

/// Finds the program `name` on the PATH. A name with a slash in it is not looked up.
pub fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").filter(|_| !name.contains(std::path::is_separator))?;
    let folders: Vec<PathBuf> = std::env::split_paths(&path).collect();
    let found = os::candidates(name, &folders).into_iter().find(|path| is_executable(path))?;
    std::path::absolute(found).ok()
}
