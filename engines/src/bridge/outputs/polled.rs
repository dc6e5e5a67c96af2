//! Reads a program's stdout and stderr with `poll`.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::process::{ChildStderr, ChildStdout};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// A pipe's capacity, so that one read empties it.
const READ_BYTES: usize = 1 << 16;

/// A program's stdout and stderr. Each becomes `None` at its end.
pub(crate) struct Outputs {
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    bytes: Vec<u8>,
}

impl Outputs {
    pub(crate) fn new(stdout: ChildStdout, stderr: ChildStderr) -> io::Result<Self> {
        Ok(Self { stdout: Some(stdout), stderr: Some(stderr), bytes: vec![0; READ_BYTES] })
    }

    /// Waits up to `timeout`, and calls `on_read(is_stdout, bytes)`. No bytes mean the stream's
    /// end.
    pub(crate) fn read(&mut self, timeout: Duration, mut on_read: impl FnMut(bool, &[u8])) {
        let pipes = [self.stdout.as_ref().map(AsFd::as_fd), self.stderr.as_ref().map(AsFd::as_fd)];
        let watch = |pipe| PollFd::from_borrowed_fd(pipe, PollFlags::IN);
        let mut polled: Vec<PollFd<'_>> = pipes.into_iter().flatten().map(watch).collect();
        // An interrupted wait finds nothing, and is repeated by the caller.
        let _ = poll(&mut polled, Some(&Timespec::try_from(timeout).unwrap_or_default()));
        let mut ready = polled.iter().map(|pipe| !pipe.revents().is_empty());
        let [stdout, stderr] = pipes.map(|pipe| pipe.is_some() && ready.next() == Some(true));
        if stderr {
            on_read(false, read_once(&mut self.stderr, &mut self.bytes));
        }
        if stdout {
            on_read(true, read_once(&mut self.stdout, &mut self.bytes));
        }
    }
}

fn read_once<'a>(slot: &mut Option<impl Read>, bytes: &'a mut [u8]) -> &'a [u8] {
    let count = slot.as_mut().and_then(|pipe| pipe.read(bytes).ok()).unwrap_or(0);
    slot.take_if(|_| count == 0);
    &bytes[..count]
}
