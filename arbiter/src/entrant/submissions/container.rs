//! Listing and extracting the files of an untrusted folder, zip or tar.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use super::junk::{self, is_junk};
use super::links::link;
use super::tarball;
use crate::error::{Error, refuse};
use crate::text::excerpt;

/// The size of one submission, unpacked.
pub(super) const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 32;
/// The most files and folders in a whole class's download.
pub(super) const MAX_ITEMS: usize = 2_000_000;
/// The size of one submission's tars with their junk, which must be read in order to be skipped.
const MAX_TAR_BYTES: u64 = 4 * MAX_BYTES;
/// The same for a whole class's download.
const MAX_DOWNLOAD_TAR_BYTES: u64 = 64 * MAX_BYTES;

/// Linux makes no link with a longer target.
const MAX_TARGET_BYTES: u64 = 4096;

pub(super) const IS_SPECIAL: &str = "is no ordinary file, or lies too deep";

pub(super) enum Container {
    Folder(PathBuf),
    Zip(ZipArchive<File>),
    /// The contents of its files, one after another, and its listing.
    Tar(File, Vec<Item>),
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
    TarEntry {
        offset: u64,
        bytes: u64,
    },
    /// A link, which is left out.
    Link,
    /// The item cannot be accepted, for this reason.
    Refused(&'static str),
}

/// How much has been extracted for one submission, nested archives included.
#[derive(Default)]
pub(super) struct Extracted {
    bytes: u64,
    files: usize,
    tar_bytes: u64,
    /// The paths of the links that were left out.
    pub(super) links: Vec<String>,
}

impl Item {
    /// The item that an archive calls `name`.
    pub(super) fn in_archive(name: &str, contents: Contents) -> Self {
        let name = name.replace('\\', "/");
        let leaves = name.starts_with('/')
            || name.get(1..3) == Some(":/")
            || name.split('/').any(|part| part == "..");
        let parts = name.split('/').filter(|part| !["", "."].contains(part));
        Self {
            // A path that is cut short here is still too deep to be extracted.
            path: parts.take(4 * MAX_DEPTH).map(Into::into).collect(),
            contents: if leaves {
                Contents::Refused("reaches outside its folder")
            } else {
                contents
            },
        }
    }

    pub(super) fn is_folder(&self) -> bool {
        matches!(self.contents, Contents::Folder)
    }

    /// Whether the first part of its path is a folder.
    pub(super) fn is_in_folder(&self) -> bool {
        self.path.len() > 1 || self.is_folder()
    }

    fn shown(&self) -> String {
        excerpt(self.path.join("/"), 200)
    }
}

impl Container {
    /// Opens a class's download.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        Self::open_within(path, &mut 0, MAX_DOWNLOAD_TAR_BYTES)
    }

    /// A container for items that are all files with paths of their own.
    pub(super) fn of_files() -> Self {
        Self::Folder(PathBuf::new())
    }

    /// Opens an archive that is a part of one submission.
    pub(super) fn open_nested(path: &Path, used: &mut Extracted) -> Result<Self, Error> {
        Self::open_within(path, &mut used.tar_bytes, MAX_TAR_BYTES)
    }

    fn open_within(path: &Path, tar_bytes: &mut u64, limit: u64) -> Result<Self, Error> {
        let name = path.file_name().unwrap_or_default().display().to_string();
        if path.is_dir() {
            return Ok(Self::Folder(path.into()));
        } else if !path.is_file() {
            refuse!("there is no folder or zip {}", path.display());
        }
        let unreadable = |error| Error::User(format!("{name} cannot be read: {error}"));
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        if tarball::is_tarball(file.fill_buf().map_err(unreadable)?) {
            let (spool, items) = tarball::spool(file, &name, tar_bytes, limit)?;
            return Ok(Self::Tar(spool, items));
        }
        match ZipArchive::new(file.into_inner()) {
            Ok(archive) => Ok(Self::Zip(archive)),
            Err(error) => refuse!("{name} is corrupt, or is no zip or tar: {error}"),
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
            Self::Tar(_, listing) => items.clone_from(listing),
        }
        if items.len() > MAX_ITEMS {
            refuse!("it holds over {MAX_ITEMS} files");
        }
        junk::remove(&mut items);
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
        for item @ Item { path, contents } in items {
            let shown = item.shown();
            let target = to.join(path.iter().collect::<PathBuf>());
            match contents {
                Contents::Refused(why) => refuse!("{shown} {why}"),
                // On Windows, a part such as C:x would begin the path anew.
                _ if cfg!(windows) && path.iter().any(|part| part.contains([':', '\\'])) => {
                    refuse!("{shown} reaches outside its folder")
                }
                _ if path.len() > MAX_DEPTH => refuse!("{shown} is over {MAX_DEPTH} folders deep"),
                Contents::Folder => continue,
                Contents::Link => {
                    used.links.push(path.join("/"));
                    continue;
                }
                _ => {}
            }
            let bytes = self.read_within(item, MAX_BYTES - used.bytes)?;
            used.bytes += bytes.len() as u64;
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

    /// The contents of a file.
    pub(super) fn read(&mut self, item: &Item) -> Result<Vec<u8>, Error> {
        self.read_within(item, MAX_BYTES)
    }

    fn read_within(&mut self, item: &Item, limit: u64) -> Result<Vec<u8>, Error> {
        let unreadable =
            |error: io::Error| Error::User(format!("{} cannot be read: {error}", item.shown()));
        let too_large = || refuse!("it is too large: over {} MB, once unpacked", MAX_BYTES >> 20);
        let from: Box<dyn Read> = match (&item.contents, self) {
            (Contents::File(path), _) => Box::new(File::open(path).map_err(unreadable)?),
            (Contents::ZipEntry(index), Self::Zip(archive)) => {
                Box::new(archive.by_index(*index).map_err(|error| unreadable(error.into()))?)
            }
            (&Contents::TarEntry { bytes, .. }, _) if bytes > limit => return too_large(),
            (&Contents::TarEntry { offset, bytes }, Self::Tar(spool, _)) => {
                spool.seek(SeekFrom::Start(offset)).map_err(unreadable)?;
                Box::new(spool.take(bytes))
            }
            _ => refuse!("{} is no ordinary file", item.shown()),
        };
        // What a zip says of its sizes may be a lie, so the bytes are counted.
        let mut bytes = Vec::new();
        from.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > limit { too_large() } else { Ok(bytes) }
    }
}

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
            Ok(kind) if kind.is_symlink() => {
                let target = fs::read_link(entry.path()).unwrap_or_default();
                Some(link(&entry.file_name().to_string_lossy(), &target.to_string_lossy()))
            }
            Ok(kind) if kind.is_dir() && (is_cache() || items.len() > MAX_ITEMS) => None,
            Ok(kind) if kind.is_dir() && path.len() <= 2 * MAX_DEPTH => {
                list(&entry.path(), path, items);
                None
            }
            _ => Some(Contents::Refused(IS_SPECIAL)),
        };
        items.extend(contents.map(|contents| Item { path: path.clone(), contents }));
        path.pop();
    }
}

fn zip_entry(archive: &mut ZipArchive<File>, index: usize) -> Item {
    let name = archive.name_for_index(index).unwrap_or_default().to_owned();
    let Ok(file) = archive.by_index_raw(index) else {
        return Item::in_archive(&name, Contents::Refused("is corrupt"));
    };
    // Many tools write UTF-8 without saying so.
    let name = &str::from_utf8(file.name_raw()).unwrap_or(&name).to_owned();
    let is_link = file.is_symlink();
    drop(file);
    let contents = match () {
        () if is_link => {
            let target = archive.by_index(index).ok().map(|file| file.take(MAX_TARGET_BYTES));
            link(name, &target.and_then(|it| io::read_to_string(it).ok()).unwrap_or_default())
        }
        () if name.ends_with(['/', '\\']) => Contents::Folder,
        () => Contents::ZipEntry(index),
    };
    Item::in_archive(name, contents)
}
