//! Reading an untrusted tar or tar.gz, whose entries can be read only once and in order.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};

use flate2::bufread::GzDecoder;
use tar::{Archive, EntryType};

use super::container::{Contents, IS_SPECIAL, Item, MAX_BYTES, MAX_ITEMS};
use super::junk::is_junk;
use super::links::link;
use crate::error::{Error, refuse};

const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// The limit on one entry's headers, which are held in memory.
const MAX_HEADER_BYTES: u64 = 1 << 20;

/// Whether a file that begins with `head` is a tar, or is compressed as one may be.
pub(super) fn is_tarball(head: &[u8]) -> bool {
    head.starts_with(GZIP_MAGIC) || !head.starts_with(b"PK") && head.get(257..262) == Some(b"ustar")
}

/// Lists the archive called `name`, and copies its files into one temporary file, where they can be
/// read in any order. What is decompressed is added to `inflated`, which may not pass `limit`.
pub(super) fn spool(
    mut archive: BufReader<File>,
    name: &str,
    inflated: &mut u64,
    limit: u64,
) -> Result<(File, Vec<Item>), Error> {
    let corrupt =
        |error: io::Error| Error::User(format!("{name} is corrupt, or is no tar: {error}"));
    let failed = |error| Error::host(format!("unpack {name} in the temporary folder"), &error);
    let stream: Box<dyn Read> = match archive.fill_buf().map_err(corrupt)?.starts_with(GZIP_MAGIC) {
        true => Box::new(GzDecoder::new(archive)),
        false => Box::new(archive),
    };
    let allowance = Cell::new(MAX_HEADER_BYTES);
    let mut archive = Archive::new(Metered { stream, allowance: &allowance });
    let (mut spool, mut items) = (tempfile::tempfile().map_err(failed)?, Vec::new());
    for entry in archive.entries().map_err(corrupt)?.take(MAX_ITEMS + 1) {
        let mut entry = entry.map_err(corrupt)?;
        let (kind, bytes) = (entry.header().entry_type(), entry.size());
        *inflated = (*inflated + MAX_HEADER_BYTES - allowance.get()).saturating_add(bytes);
        if *inflated > limit {
            refuse!("it is too large: over {} MB, once unpacked", limit >> 20);
        }
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let contents = match kind {
            EntryType::Regular | EntryType::Continuous if !entry.path_bytes().ends_with(b"/") => {
                Contents::TarEntry { offset: spool.stream_position().map_err(failed)?, bytes }
            }
            EntryType::Regular | EntryType::Directory => Contents::Folder,
            EntryType::Symlink | EntryType::Link => {
                link(&path, &String::from_utf8_lossy(&entry.link_name_bytes().unwrap_or_default()))
            }
            _ => Contents::Refused(IS_SPECIAL),
        };
        let item = Item::in_archive(&path, contents);
        // `git archive` begins with a global header, which is no file.
        let is_wanted = !kind.is_pax_global_extensions() && !item.path.iter().any(|it| is_junk(it));
        let (mut buffer, mut copied) = ([0; 1 << 14], 0);
        allowance.set(bytes);
        while copied < bytes {
            let read = entry.read(&mut buffer).map_err(corrupt)?;
            if read == 0 {
                return Err(corrupt(io::ErrorKind::UnexpectedEof.into()));
            } else if is_wanted && bytes <= MAX_BYTES {
                spool.write_all(&buffer[..read]).map_err(failed)?;
            }
            copied += read as u64;
        }
        items.extend(is_wanted.then_some(item));
        allowance.set(MAX_HEADER_BYTES);
    }
    // Gzip's checksum comes after the tar's padding.
    let mut rest = archive.into_inner().stream.take(MAX_HEADER_BYTES);
    io::copy(&mut rest, &mut io::sink()).map_err(corrupt)?;
    Ok((spool, items))
}

/// A stream that fails once its allowance of bytes is spent.
struct Metered<'a> {
    stream: Box<dyn Read>,
    allowance: &'a Cell<u64>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::Error::other("a header is too long"));
        }
        let read = self.stream.by_ref().take(self.allowance.get()).read(buffer)?;
        self.allowance.set(self.allowance.get() - read as u64);
        Ok(read)
    }
}
