//! Hashing the files that make up an engine, so that a changed engine is a different entrant.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::Error;

/// A hash of a command's words, in which one that names an ordinary file stands for its contents.
pub(super) fn of_words<'a>(
    words: impl Iterator<Item = (&'a str, PathBuf)>,
) -> Result<String, Error> {
    let mut hash = Sha256::new();
    for (word, path) in words {
        let length = if path.is_file() {
            let copied = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
            copied.map_err(|e| Error::User(format!("cannot read {}: {e}", path.display())))?
        } else {
            hash.update(word);
            word.len() as u64
        };
        hash.update(length.to_le_bytes());
    }
    Ok(format!("sha256:{:x}", hash.finalize()))
}

/// A hash of the names and contents of `files`, which are paths from `root`.
pub(super) fn of_tree<'a>(
    root: &Path,
    files: impl Iterator<Item = &'a PathBuf>,
) -> Result<String, Error> {
    let name = |file: &'a Path| (file.to_str().unwrap_or_default(), PathBuf::new());
    of_words(files.flat_map(|file| [name(file), ("", root.join(file))]))
}
