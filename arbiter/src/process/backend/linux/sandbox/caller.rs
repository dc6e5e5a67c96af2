//! Following the arguments of a system call that another process is waiting in.
//!
//! The caller's other threads may change its memory and its files at any time, so each argument is
//! read once, and each path is opened before it is judged.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::io::Errno;

/// The thread that made a call, by its id.
#[derive(Clone, Copy)]
pub(super) struct Caller(pub(super) u32);

impl Caller {
    fn proc(self, name: impl AsRef<Path>) -> PathBuf {
        Path::new(&format!("/proc/{}", self.0)).join(name)
    }

    /// Up to `most` bytes of its memory. They end early where the memory does.
    pub(super) fn bytes(self, address: u64, most: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; most];
        let length = File::open(self.proc("mem"))?.read_at(&mut bytes, address)?;
        bytes.truncate(length);
        Ok(bytes)
    }

    /// The path at `address`, which is relative to the descriptor `folder`, as this process would name it.
    pub(super) fn path(self, folder: i32, address: u64) -> io::Result<PathBuf> {
        Ok(self.place(folder, &self.bytes(address, libc::PATH_MAX as usize)?))
    }

    /// The same, for a path that has been read. It ends at its first NUL.
    pub(super) fn place(self, folder: i32, bytes: &[u8]) -> PathBuf {
        let path =
            Path::new(OsStr::from_bytes(bytes.split(|&byte| byte == 0).next().unwrap_or(bytes)));
        match path.strip_prefix("/proc/self") {
            Ok(own) => self.proc(own),
            Err(_) => self.descriptor(folder).join(path),
        }
    }

    /// A path to what one of its descriptors is open on.
    pub(super) fn descriptor(self, number: i32) -> PathBuf {
        self.proc(if number == libc::AT_FDCWD { "cwd".into() } else { format!("fd/{number}") })
    }

    /// The flags of one of its descriptors.
    pub(super) fn flags(self, number: i32) -> io::Result<OFlags> {
        let text = fs::read_to_string(self.proc(format!("fdinfo/{number}")))?;
        let octal = text.lines().find_map(|line| line.strip_prefix("flags:"));
        let flags = octal.and_then(|octal| u32::from_str_radix(octal.trim(), 8).ok());
        Ok(OFlags::from_bits_retain(flags.ok_or(Errno::BADF)?))
    }
}

/// Opens `path` only to refer to it, which neither blocks nor has any effect.
pub(super) fn locate(path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, flags | OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?)
}
