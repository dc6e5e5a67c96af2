//! `games.jsonl`: one line for each game, appended as it ends.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use bot_arbiter_protocol::write_line;
use serde::Serialize;

use super::manifest::parse;
use crate::error::{Error, refuse};
use crate::record::Record;

/// Many times the longest game that the move limit allows.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// One line of a journal.
pub(crate) struct Line {
    /// Its number in the file, from 1.
    pub(crate) number: u64,
    /// The offset of its first byte.
    pub(crate) offset: u64,
    /// Whether it lacks its newline, as when a run was killed while writing it.
    pub(crate) unfinished: bool,
    /// The record, or why the line is none.
    pub(crate) record: Result<Record, String>,
}

/// The lines of the journal at `path` that are not blank. A missing journal has none.
pub(super) fn lines(
    path: &Path,
) -> Result<impl Iterator<Item = Result<Line, Error>> + use<>, Error> {
    let shown = path.display().to_string();
    let unreadable = move |error| Error::host(format!("read {shown}"), &error);
    let mut reader = match File::open(path) {
        Ok(file) => Some(BufReader::with_capacity(1 << 16, file)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(unreadable(error)),
    };
    let (mut bytes, mut number, mut end) = (Vec::new(), 0, 0);
    Ok(std::iter::from_fn(move || {
        loop {
            bytes.clear();
            let length = match reader.as_mut()?.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes) {
                Ok(0) => return None,
                Ok(length) => length as u64,
                Err(error) => return Some(Err(unreadable(error))),
            };
            (number, end) = (number + 1, end + length);
            if !bytes.trim_ascii().is_empty() {
                let unfinished = !bytes.ends_with(b"\n") && length < MAX_LINE_BYTES;
                return Some(Ok(Line {
                    number,
                    offset: end - length,
                    unfinished,
                    record: parse(&bytes),
                }));
            }
        }
    }))
}

/// A file of JSON lines that only this process appends to.
pub(super) struct Journal {
    file: File,
    path: PathBuf,
    /// The length of its whole lines.
    length: u64,
}

impl Journal {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let failed = |error| Error::host(format!("open {}", path.display()), &error);
        let file = File::options().append(true).create(true).open(path).map_err(failed)?;
        // Where the file system has no locks, the run goes on without one.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            refuse!(
                "another arbiter is writing to {}.\nWait for it, or give another --out.",
                path.display()
            );
        }
        let length = file.metadata().map_err(failed)?.len();
        Ok(Self { file, path: path.into(), length })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Appends one line, whole or not at all.
    pub(super) fn append(&mut self, entry: &impl Serialize) -> Result<(), Error> {
        let mut line = Vec::with_capacity(8192);
        write_line(&mut line, entry);
        if let Err(error) = self.file.write_all(&line) {
            // If even this fails, the next run drops the unfinished line.
            let _ = self.file.set_len(self.length);
            return Err(self.write_error(&error));
        }
        self.length += line.len() as u64;
        Ok(())
    }

    /// Drops everything from `offset` on.
    pub(super) fn cut(&mut self, offset: u64) -> Result<(), Error> {
        self.length = offset;
        self.file.set_len(offset).map_err(|error| self.write_error(&error))
    }

    fn write_error(&self, cause: &io::Error) -> Error {
        Error::host(format!("write to {}", self.path.display()), cause)
    }
}
