//! A child's three standard streams.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};

use rustix::io::ioctl_fionbio;

use crate::error::Error;
use crate::process::backend::pipes::Output;

/// The arbiter's ends, which never block.
pub(super) struct Streams {
    pub(super) stdin: PipeWriter,
    pub(super) stdout: Option<PipeReader>,
    pub(super) stderr: Option<PipeReader>,
}

impl Streams {
    /// Opens the streams, and returns the child's ends too.
    pub(super) fn open(output: Output) -> Result<(Self, [OwnedFd; 3]), Error> {
        let open = || {
            let (their_stdin, stdin) = io::pipe()?;
            ioctl_fionbio(&stdin, true)?;
            let (stdout, their_stdout) = open_output(output)?;
            let (stderr, their_stderr) = open_output(output)?;
            Ok((Self { stdin, stdout, stderr }, [their_stdin.into(), their_stdout, their_stderr]))
        };
        open().map_err(|error: io::Error| Error::host("make a pipe", &error))
    }
}

/// The arbiter's end, if it has one, and the child's.
fn open_output(output: Output) -> io::Result<(Option<PipeReader>, OwnedFd)> {
    if output == Output::Shown {
        return Ok((None, io::stderr().as_fd().try_clone_to_owned()?));
    }
    let (ours, theirs) = io::pipe()?;
    ioctl_fionbio(&ours, true)?;
    Ok((Some(ours), theirs.into()))
}
