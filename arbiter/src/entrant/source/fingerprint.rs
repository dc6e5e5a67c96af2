//! Hashing the files that make up an engine, so that a changed engine is a different entrant.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::tree::{Tree, has_extension, stem};
use crate::entrant::language::Language;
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

/// A hash of the names and contents of the files of `tree`.
pub(crate) fn version_of(tree: &Tree) -> Result<String, Error> {
    of_tree(&tree.root, tree.files.iter())
}

pub(crate) fn version_of_text(text: &str) -> String {
    format!("sha256:{:x}", Sha256::digest(text))
}

/// A short hash of each of `files`, by its path from `root`. Documents are left out.
pub(super) fn of_each(root: &Path, files: &[PathBuf]) -> Result<BTreeMap<String, String>, Error> {
    let is_document = |file: &&PathBuf| {
        let name = stem(file).to_uppercase();
        let is_named_so = ["README", "LICENSE", "LICENCE", "CHANGELOG"].contains(&name.as_str());
        is_named_so && Language::of_file(file).is_none()
            || has_extension(file, &["md", "rst", "pdf"])
    };
    let hash = |file: &PathBuf| {
        let name = file.strip_prefix(root).ok().or(file.file_name().map(Path::new)).unwrap_or(file);
        let hash = of_words([("", file.clone())].into_iter())?;
        Ok((name.to_string_lossy().replace('\\', "/"), hash[hash.len() - 16..].into()))
    };
    files.iter().filter(|file| !is_document(file)).map(hash).collect()
}
