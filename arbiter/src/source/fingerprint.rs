//! Hashing the files that make up an engine, so that a changed engine is a different entrant.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::error::Error;

/// A hash of the contents of those of `paths` that are ordinary files, in order.
pub(super) fn of_files(paths: impl Iterator<Item = PathBuf>) -> Result<String, Error> {
    let mut hash = Sha256::new();
    for path in paths.filter(|path| path.is_file()) {
        let length = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
        let unreadable = |error| Error::User(format!("cannot read {}: {error}", path.display()));
        hash.update(length.map_err(unreadable)?.to_le_bytes());
    }
    Ok(format!("sha256:{:x}", hash.finalize()))
}
