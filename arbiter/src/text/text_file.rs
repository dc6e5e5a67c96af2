//! Whole text files: reading one that a person saved, and replacing one that others may be reading.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use super::inert::{Inert, excerpt};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;

pub(crate) const MAX_TEXT_BYTES: u64 = 256 << 20;
const MAX_WARNINGS: usize = 10;

/// Reads a file that a person wrote: UTF-8, or the encoding that its byte order mark names. Every
/// line end becomes `\n`. Bytes that are not valid are replaced, with a warning to `monitor`.
pub fn read_text(path: &Path, monitor: &dyn Monitor) -> Result<String, Error> {
    Ok(decode_text(path, &read_bytes(path, MAX_TEXT_BYTES)?, monitor))
}

/// The same, for the `bytes` that have come from the file at `path`.
pub(crate) fn decode_text(path: &Path, bytes: &[u8], monitor: &dyn Monitor) -> String {
    let (name, (text, encoding, has_errors)) = (path.display(), encoding_rs::UTF_8.decode(bytes));
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_damaged = |(_, line): &(_, &str)| line.contains(char::REPLACEMENT_CHARACTER);
    for (number, line) in
        (1..).zip(text.lines()).filter(|_| has_errors).filter(is_damaged).take(MAX_WARNINGS)
    {
        monitor.warning(&format!(
            "{}, line {number} is not valid {}, and was read as: {}\n  Save the file as UTF-8.",
            Inert(&name.to_string()),
            encoding.name(),
            Inert(&excerpt(line.trim(), 200))
        ));
    }
    text
}

/// Reads a user's file, unless it has over `max_bytes`.
pub(crate) fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Error> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    if read.or_else(|error| refuse!("cannot read {name}: {error}"))? as u64 > max_bytes {
        refuse!("{name} is larger than {} MiB; use a part of it", max_bytes >> 20);
    }
    Ok(bytes)
}

/// Replaces the file at `path` atomically, with one that only its owner can read.
pub fn replace_private_file(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || {
        let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        draft.write_all(bytes)?;
        draft.as_file().sync_data()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| Error::host(format!("write {}", path.display()), &error))
}

/// Replaces the file at `path` atomically, so that no reader and no crash meets a part of `text`.
pub fn replace_file(path: &Path, text: &str) -> Result<(), Error> {
    let temporary = path.with_added_extension("new");
    let write = || {
        let mut file = File::create(&temporary)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        drop(file);
        fs::rename(&temporary, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&temporary);
        Error::host(format!("write {}", path.display()), &error)
    })
}
