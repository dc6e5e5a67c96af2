//! A program's outputs, by a thread for each.

use std::io::{self, Read};
use std::process::{ChildStderr, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

/// Whether it is of stdout, and one read's bytes.
type Piece = (bool, Vec<u8>);

pub(crate) struct Outputs(Receiver<Piece>);

impl Outputs {
    pub(crate) fn new(stdout: ChildStdout, stderr: ChildStderr) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(4);
        let other = sender.clone();
        thread::Builder::new().spawn(move || pass_on(true, stdout, &sender))?;
        thread::Builder::new().spawn(move || pass_on(false, stderr, &other))?;
        Ok(Self(receiver))
    }

    /// Waits up to `patience`, and shows `hear` what has come: whether it is of stdout, and its
    /// bytes, which are none at its end.
    pub(crate) fn read(&mut self, patience: Duration, mut hear: impl FnMut(bool, &[u8])) {
        match self.0.recv_timeout(patience) {
            Ok((is_stdout, bytes)) => hear(is_stdout, &bytes),
            Err(RecvTimeoutError::Disconnected) => thread::sleep(patience),
            Err(RecvTimeoutError::Timeout) => {}
        }
    }
}

fn pass_on(is_stdout: bool, mut pipe: impl Read, to: &SyncSender<Piece>) {
    let mut bytes = vec![0; 1 << 16];
    loop {
        let count = pipe.read(&mut bytes).unwrap_or(0);
        if to.send((is_stdout, bytes[..count].to_vec())).is_err() || count == 0 {
            return;
        }
    }
}
