//! `games.jsonl`, and any shard's journal beside it: one line for each game, appended as it ends.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bot_arbiter_protocol::internal::write_line;
use serde::Serialize;

use super::JOURNAL;
use crate::error::{Error, refuse};
use crate::process::os;
use crate::record::Record;
use crate::record::versioned::{self, damaged};

/// Room for the longest game that the move limit allows, and for the most frames that are kept.
const MAX_LINE_BYTES: u64 = 64 << 20;

pub(crate) struct JournalLine<'a> {
    /// Its number in the file, from 1.
    pub(crate) number: u64,
    /// The offset of its first byte.
    pub(crate) offset: u64,
    /// Whether it lacks its newline, as when a run was killed while writing it.
    pub(crate) unfinished: bool,
    pub(super) bytes: &'a [u8],
}

impl JournalLine<'_> {
    /// The record, or why the line is none.
    pub(crate) fn record(&self) -> Result<Record, String> {
        versioned::parse(self.bytes, damaged)
    }

    /// Shows `visit` each line of the journal at `path` that is not blank, until it breaks off.
    pub(crate) fn each<T>(
        path: &Path,
        mut visit: impl FnMut(JournalLine<'_>) -> ControlFlow<T>,
    ) -> Result<Option<T>, Error> {
        let unreadable = |error| Error::host(format!("read {}", path.display()), &error);
        let mut reader = match File::open(path) {
            Ok(file) => BufReader::with_capacity(1 << 16, file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(unreadable(error)),
        };
        let (mut bytes, mut offset) = (Vec::new(), 0);
        for number in 1.. {
            bytes.clear();
            let mut bounded = (&mut reader).take(MAX_LINE_BYTES);
            let length = bounded.read_until(b'\n', &mut bytes).map_err(unreadable)? as u64;
            let unfinished = !bytes.ends_with(b"\n") && length < MAX_LINE_BYTES;
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes).trim_ascii();
            if !bytes.is_empty()
                && let ControlFlow::Break(found) =
                    visit(JournalLine { number, offset, unfinished, bytes })
            {
                return Ok(Some(found));
            } else if unfinished {
                break;
            }
            offset += length;
        }
        Ok(None)
    }
}

/// The journals of the run in `folder`: the main one, then the shards' by name.
pub(super) fn all_in(folder: &Path) -> Vec<PathBuf> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let is_shards = |name: &str| name.starts_with("games-") && name.ends_with(".jsonl");
    let mut shards: Vec<_> = names.filter(|name| name.to_str().is_some_and(is_shards)).collect();
    shards.sort();
    [JOURNAL.into()].iter().chain(&shards).map(|name| folder.join(name)).collect()
}

pub(super) fn record_at(path: &Path, offset: u64) -> Result<Record, Error> {
    let mut line = Vec::new();
    let read = File::open(path).and_then(|mut file| {
        file.seek(SeekFrom::Start(offset))?;
        BufReader::new(file.take(MAX_LINE_BYTES)).read_until(b'\n', &mut line)
    });
    read.map_err(|error| Error::host(format!("read {}", path.display()), &error))?;
    versioned::parse(&line, damaged).map_err(|why| Error::User(why).about(path.display()))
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
        // A viewer that asks whether the run is live holds the file for a moment.
        let attempt = |pause| {
            std::thread::sleep(Duration::from_millis(pause));
            os::open_as_sole_writer(path).transpose()
        };
        let opened = [0, 10, 100, 400].into_iter().find_map(attempt);
        let Some(file) = opened.transpose().map_err(failed)? else {
            refuse!(
                "another arbiter is writing to {}.\nWait for it, or give another --out.",
                path.display()
            );
        };
        let length = file.metadata().map_err(failed)?.len();
        Ok(Self { file, path: path.into(), length })
    }

    /// The offset at which the next line will begin.
    pub(super) fn length(&self) -> u64 {
        self.length
    }

    pub(super) fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Appends one line, whole or not at all, and returns it.
    pub(super) fn append(&mut self, entry: &impl Serialize) -> Result<Vec<u8>, Error> {
        let mut line = Vec::with_capacity(8192);
        write_line(&mut line, entry);
        if line.len() as u64 >= MAX_LINE_BYTES {
            refuse!(
                "a game's record is over {} MiB, too long to store. Lower the move limit.",
                MAX_LINE_BYTES >> 20
            );
        } else if let Err(error) = self.file.write_all(&line) {
            // If even this fails, the next run drops the unfinished line.
            let _ = self.cut(self.length);
            return Err(self.write_error(&error));
        }
        self.length += line.len() as u64;
        self.require_intact().map(|()| line)
    }

    /// Appends one line, and waits until it is on the disk. If that fails, the line is not there.
    pub(super) fn append_durably(&mut self, entry: &impl Serialize) -> Result<(), Error> {
        let before = self.length;
        self.append(entry)?;
        self.file.sync_data().map_err(|error| {
            self.length = before;
            let _ = self.cut(before);
            self.write_error(&error)
        })
    }

    /// Fails if the file at the journal's path is no longer the one that is being written, or has
    /// been cut. Lines would go on being written, and be lost.
    pub(super) fn require_intact(&self) -> Result<(), Error> {
        if fs::metadata(&self.path).is_ok_and(|file| file.len() == self.length) {
            return Ok(());
        }
        Err(Error::Host(format!(
            "{} was removed, replaced or edited in mid-run, so games may have been lost.\n\
         Run the same command again to play those that it lacks.",
            self.path.display()
        )))
    }

    /// Ends a last line that lacks only its newline, and so `is_whole`, and drops one that was cut shorter.
    pub(super) fn repair(&mut self, is_whole: fn(&JournalLine<'_>) -> bool) -> Result<(), Error> {
        if self.ends_with_newline().unwrap_or(false) {
            return Ok(());
        }
        let torn = JournalLine::each(&self.path, |line| match line.unfinished {
            true => ControlFlow::Break((line.offset, is_whole(&line))),
            false => ControlFlow::Continue(()),
        })?;
        let (length, repaired) = match torn {
            None => return Ok(()),
            Some((_, true)) => (self.length + 1, self.file.write_all(b"\n")),
            Some((offset, false)) => (offset, self.cut(offset)),
        };
        self.length = length;
        repaired.map_err(|error| self.write_error(&error))
    }

    fn ends_with_newline(&self) -> io::Result<bool> {
        let (mut file, mut last) = (File::open(&self.path)?, [0]);
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last).map(|()| last == *b"\n")
    }

    fn cut(&mut self, length: u64) -> io::Result<()> {
        self.file.set_len(length)?;
        self.file.seek(SeekFrom::End(0)).map(drop)
    }

    fn write_error(&self, cause: &io::Error) -> Error {
        Error::host(format!("write to {}", self.path.display()), cause)
    }
}
