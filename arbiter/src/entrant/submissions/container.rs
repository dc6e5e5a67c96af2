//! Listing and extracting the files of an untrusted folder or zip.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::error::{Error, refuse};
use crate::text::excerpt;

const MAX_MB: u64 = 256;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 32;
/// The most files and folders in a whole class's download.
const MAX_ITEMS: usize = 2_000_000;

/// What an operating system, an editor or a tool leaves behind.
#[rustfmt::skip]
const JUNK: [&str; 14] = [
    "__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", ".hg", ".idea", ".vscode",
    ".venv", "venv", "__pycache__", ".bin", ".arbiter-build", "arbiter-runs",
];

pub(super) enum Container {
    Folder(PathBuf),
    Zip(ZipArchive<File>),
}

/// One file, or an empty folder.
#[derive(Clone, Debug)]
pub(super) struct Item {
    /// The components of its path.
    pub(super) path: Vec<String>,
    pub(super) contents: Contents,
}

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Folder,
    File(PathBuf),
    ZipEntry(usize),
    /// The item cannot be accepted, for this reason.
    Refused(&'static str),
}

/// How much has been extracted for one submission, nested archives included.
#[derive(Default)]
pub(super) struct Extracted {
    bytes: u64,
    files: usize,
}

impl Container {
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().display();
        if path.is_dir() {
            return Ok(Self::Folder(path.into()));
        } else if !path.is_file() {
            refuse!("there is no folder or zip {}", path.display());
        }
        match File::open(path).map_err(Into::into).and_then(ZipArchive::new) {
            Ok(archive) => Ok(Self::Zip(archive)),
            Err(error) => refuse!("{name} is corrupt, or is no zip: {error}"),
        }
    }

    /// Every file and folder that is not junk, sorted by path.
    pub(super) fn items(&mut self) -> Result<Vec<Item>, Error> {
        let mut items = Vec::new();
        match self {
            Self::Folder(root) => list(root, &mut Vec::new(), &mut items),
            Self::Zip(archive) => {
                items.extend((0..archive.len().min(MAX_ITEMS + 1)).map(|i| zip_entry(archive, i)))
            }
        }
        if items.len() > MAX_ITEMS {
            refuse!("it holds over {MAX_ITEMS} files");
        }
        items.retain(|item| !item.path.iter().any(|name| is_junk(name)));
        items.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(items)
    }

    /// Copies `items` into the folder `to`.
    pub(super) fn extract(
        &mut self,
        items: &[Item],
        to: &Path,
        used: &mut Extracted,
    ) -> Result<(), Error> {
        used.files += items.len();
        if used.files > MAX_FILES {
            refuse!("it is too large: it holds over {MAX_FILES} files");
        }
        for Item { path, contents } in items {
            let shown = excerpt(path.join("/"), 200);
            let target = to.join(path.iter().collect::<PathBuf>());
            let unreadable =
                |error: io::Error| Error::User(format!("{shown} cannot be read: {error}"));
            let from: Box<dyn Read> = match (contents, &mut *self) {
                (Contents::Refused(why), _) => refuse!("{shown} {why}"),
                // On Windows, a part such as C:x would begin the path anew.
                _ if cfg!(windows) && path.iter().any(|part| part.contains([':', '\\'])) => {
                    refuse!("{shown} reaches outside its folder")
                }
                _ if path.len() > MAX_DEPTH => refuse!("{shown} is over {MAX_DEPTH} folders deep"),
                (Contents::File(path), _) => Box::new(File::open(path).map_err(unreadable)?),
                (Contents::ZipEntry(index), Self::Zip(archive)) => {
                    Box::new(archive.by_index(*index).map_err(|error| unreadable(error.into()))?)
                }
                _ => continue,
            };
            // What a zip says of its sizes may be a lie, so the bytes are counted.
            let mut bytes = Vec::new();
            from.take((MAX_MB << 20) + 1 - used.bytes)
                .read_to_end(&mut bytes)
                .map_err(unreadable)?;
            used.bytes += bytes.len() as u64;
            if used.bytes > MAX_MB << 20 {
                refuse!("it is too large: over {MAX_MB} MB, once unpacked");
            }
            let made = fs::create_dir_all(target.parent().unwrap_or(to));
            made.and_then(|()| fs::write(&target, &bytes)).map_err(|error| match error.kind() {
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
                    Error::host(format!("write {}", target.display()), &error)
                }
                _ => Error::User(format!("{shown} cannot be unpacked: {error}")),
            })?;
        }
        Ok(())
    }
}

fn is_junk(name: &str) -> bool {
    JUNK.contains(&name) || name.starts_with("._")
}

const IS_LINK: &str = "is a link. Hand in the file itself.";

fn list(folder: &Path, path: &mut Vec<String>, items: &mut Vec<Item>) {
    let mut add = |path: &[String], contents| items.push(Item { path: path.into(), contents });
    let Ok(entries) = fs::read_dir(folder) else {
        return add(path, Contents::Refused("cannot be read"));
    };
    add(path, Contents::Folder);
    for entry in entries.flatten() {
        path.push(entry.file_name().to_string_lossy().into());
        let is_cache = || {
            path.last().is_some_and(|name| is_junk(name))
                || entry.path().join("CACHEDIR.TAG").exists()
        };
        let contents = match entry.file_type() {
            Ok(kind) if kind.is_file() => Some(Contents::File(entry.path())),
            Ok(kind) if kind.is_symlink() => Some(Contents::Refused(IS_LINK)),
            Ok(kind) if kind.is_dir() && (is_cache() || items.len() > MAX_ITEMS) => None,
            Ok(kind) if kind.is_dir() && path.len() <= 2 * MAX_DEPTH => {
                list(&entry.path(), path, items);
                None
            }
            _ => Some(Contents::Refused("is no ordinary file, or lies too deep")),
        };
        items.extend(contents.map(|contents| Item { path: path.clone(), contents }));
        path.pop();
    }
}

fn zip_entry(archive: &mut ZipArchive<File>, index: usize) -> Item {
    let mut name = archive.name_for_index(index).unwrap_or_default().replace('\\', "/");
    let contents = match archive.by_index_raw(index) {
        Ok(file) => {
            // Many tools write UTF-8 without saying so.
            name = str::from_utf8(file.name_raw()).map_or(name, |name| name.replace('\\', "/"));
            match () {
                () if name.starts_with('/')
                    || name.get(1..3) == Some(":/")
                    || name.split('/').any(|part| part == "..") =>
                {
                    Contents::Refused("reaches outside its folder")
                }
                () if file.is_symlink() => Contents::Refused(IS_LINK),
                () if name.ends_with('/') => Contents::Folder,
                () => Contents::ZipEntry(index),
            }
        }
        Err(_) => Contents::Refused("is corrupt"),
    };
    let path = name.split('/').filter(|part| !["", "."].contains(part)).map(Into::into).collect();
    Item { path, contents }
}
