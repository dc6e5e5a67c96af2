//! Reads a program's stdout and stderr with a thread for each.

use std::io::{self, Read};
use std::process::{ChildStderr, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// One read: whether it came from stdout, and its bytes.
type Chunk = (bool, Vec<u8>);

pub(crate) struct Outputs(Receiver<Chunk>);

impl Outputs {
    pub(crate) fn new(stdout: ChildStdout, stderr: ChildStderr) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(4);
        let other = sender.clone();
        thread::Builder::new().spawn(move || forward(true, stdout, &sender))?;
        thread::Builder::new().spawn(move || forward(false, stderr, &other))?;
        Ok(Self(receiver))
    }

    /// Waits up to `timeout`, and calls `on_read(is_stdout, bytes)`. No bytes mean the stream's
    /// end.
    pub(crate) fn read(&mut self, timeout: Duration, mut on_read: impl FnMut(bool, &[u8])) {
        match self.0.recv_timeout(timeout) {
            Ok((is_stdout, bytes)) => on_read(is_stdout, &bytes),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(timeout),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn forward(is_stdout: bool, mut pipe: impl Read, to: &SyncSender<Chunk>) {
    let mut bytes = vec![0; 1 << 16];
    loop {
        let count = pipe.read(&mut bytes).unwrap_or(0);
        if to.send((is_stdout, bytes[..count].to_vec())).is_err() || count == 0 {
            return;
        }
    }
}
