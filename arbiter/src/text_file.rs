//! Reading a text file that a person saved.

use std::fs::File;
use std::io::Read;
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
