//! Keeping whatever goes wrong with one entrant from touching the others.
//!
//! An entrant's files and processes can make almost any system call fail, so the kind of an error
//! does not tell whose it is. The host is blamed only if it also fails a test in which the entrant
//! has no part.

use std::io::Write;
use std::path::Path;

use super::Entrant;
use super::confine::start_probe;
use crate::config::Limits;
use crate::error::Error;
use crate::process::{Host, Program};

/// Anything that went wrong while one entrant was being handled. It is no [`Error`], so that `?`
/// cannot make it stop a run: only [`isolate`] can open it.
#[derive(Debug)]
pub(crate) struct EntrantError(Error);

impl From<Error> for EntrantError {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

/// The surroundings that an entrant needs, and that the host must be able to give.
#[derive(Clone, Copy)]
pub(crate) struct Needs<'a> {
    pub(crate) host: &'a Host,
    pub(crate) limits: &'a Limits,
    /// The folder that the entrant is copied into, if it is.
    pub(crate) folder: Option<&'a Path>,
}

/// Does `work` for one entrant. The inner error is why that one cannot play; the outer is an
/// interrupt, or the failure of the host's own test.
pub(crate) fn isolate<T>(
    needs: Needs<'_>,
    mut work: impl FnMut() -> Result<T, EntrantError>,
) -> Result<Result<T, String>, Error> {
    let mut may_retry = true;
    loop {
        let error = match work() {
            Ok(done) => return Ok(Ok(done)),
            Err(EntrantError(Error::Interrupted)) => return Err(Error::Interrupted),
            Err(EntrantError(error)) => error,
        };
        needs.test_host()?;
        // What looks like the host's failure may have been one that has passed.
        if !matches!(error, Error::Host(_)) || !std::mem::take(&mut may_retry) {
            return Ok(Err(error.to_string()));
        }
    }
}

impl Entrant {
    /// Whether a submission that could be launched before may have caused that it cannot now. Only
    /// outside the sandbox can it spoil its program or its folder. If the folder around that has
    /// gone too, somebody else has been at work.
    pub(crate) fn may_have_spoilt_itself(&self) -> bool {
        let Program { path, dir, .. } = &self.source.program;
        let is_spoilt = path.starts_with(dir) || dir.join(".").read_dir().is_err();
        is_spoilt && !self.entry.limits.sandbox && dir.parent().is_some_and(Path::is_dir)
    }
}

impl Needs<'_> {
    /// Fails unless the host can write a file, and start a program of the arbiter's own.
    fn test_host(self) -> Result<(), Error> {
        if let Some(folder) = self.folder {
            let written =
                tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 1 << 16]));
            written
                .map_err(|error| Error::host(format!("write in {}", folder.display()), &error))?;
        }
        if self.host.keepers.is_some() {
            start_probe(["nothing", ""], None, self.limits, self.host)?;
        }
        Ok(())
    }
}
