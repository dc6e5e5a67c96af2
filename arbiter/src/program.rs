//! A command that is ready to run, and what it means when it will not start.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

use crate::error::Error;

/// An executable, its arguments and the folder that it runs in. No shell is involved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(crate) path: PathBuf,
    pub(crate) args: Vec<OsString>,
    pub(crate) dir: PathBuf,
}

impl Program {
    /// A program that runs in the current folder.
    pub fn new(path: impl Into<PathBuf>, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        Self {
            path: path.into(),
            args: args.into_iter().map(Into::into).collect(),
            dir: ".".into(),
        }
    }

    /// Has it name the file `new` wherever it names `old`.
    pub(crate) fn replace(&mut self, old: &Path, new: &Path) {
        if self.path == old {
            self.path = new.into();
        } else if let Some(argument) = self.args.iter_mut().find(|argument| *argument == old) {
            *argument = new.into();
        }
    }

    /// The canonical path of each file that it names.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let named = self.args.iter().map(|word| self.dir.join(word)).chain([self.path.clone()]);
        named.filter_map(|path| path.canonicalize().ok()).collect()
    }

    /// Whose failure it is that the system would not start this program.
    pub(crate) fn launch_error(&self, cause: &io::Error, sandboxed: bool) -> Error {
        let path = self.path.display();
        let fix = match cause.raw_os_error() {
            Some(libc::ENOENT) if self.path.exists() => {
                "The file exists but the loader that it names does not, so it was built for \
                 another system. Build it again on this machine."
            }
            Some(libc::ENOENT | libc::ENOTDIR | libc::ELOOP) => "Check that it is still there.",
            Some(libc::ENOEXEC | libc::ELIBBAD) => {
                "It is damaged, or was built for another machine. Build it again on this one."
            }
            Some(libc::EACCES) if sandboxed && is_executable(&self.path) => {
                "In the sandbox an engine runs only its own files and known interpreters. Whoever \
                 runs the match can grant more with read=PATH."
            }
            Some(libc::EACCES | libc::EPERM) => {
                "Check its permissions, and that its file system is not mounted noexec."
            }
            Some(libc::E2BIG | libc::ENAMETOOLONG) => "Shorten its command line.",
            None => "Check its command line.",
            Some(_) => return Error::host(format!("start {path}"), cause),
        };
        Error::User(format!("cannot start {path}: {cause}\n{fix}"))
    }
}

/// Where a program without a slash in its name is on the PATH.
pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH").filter(|_| !name.contains('/'))?;
    let found =
        std::env::split_paths(&path).map(|dir| dir.join(name)).find(|p| is_executable(p))?;
    std::path::absolute(found).ok()
}

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}
