//! Whole text files: reading one that a person saved, and replacing one that others may be reading.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use crate::error::{Error, refuse};

const MAX_BYTES: u64 = 256 << 20;

/// The text of a file in UTF-8, or in whatever encoding its byte order mark names, with `\n` for
/// every line end.
pub(crate) fn read(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => refuse!("cannot read {}: {error}", path.display()),
        Ok(length) if length as u64 > MAX_BYTES => {
            refuse!("{} is larger than {} MiB; use a part of it", path.display(), MAX_BYTES >> 20)
        }
        Ok(_) => Ok(encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n")),
    }
}

/// Puts `text` at `path` in one step, so that no reader and no crash meets a part of it.
pub(crate) fn replace(path: &Path, text: &str) -> Result<(), Error> {
    let draft = path.with_added_extension("new");
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        drop(file);
        fs::rename(&draft, path)
    };
    write().map_err(|error| {
        let _ = fs::remove_file(&draft);
        Error::host(format!("write {}", path.display()), &error)
    })
}
