//! Permissions, locks and the names of programs.

use std::borrow::Cow;
use std::fs::{self, File, Permissions, TryLockError};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, access};

pub(crate) const PATH_LIST_SEPARATOR: &str = ":";
/// The errors of starting a file that is no program for this machine.
pub(crate) const NOT_A_PROGRAM: &[i32] = cfg_select! {
    target_os = "linux" => { &[libc::ENOEXEC, libc::ELIBBAD] }
    target_os = "macos" => { &[libc::ENOEXEC, libc::EBADEXEC, libc::EBADARCH, libc::EBADMACHO] }
    _ => { &[libc::ENOEXEC] }
};
/// The error of a path whose symbolic links form a loop.
pub(crate) const LINK_LOOP: i32 = libc::ELOOP;
/// The error of a file that cannot be read to the end.
pub(crate) const READ_FAILURE: i32 = libc::EIO;

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file() && access(path, Access::EXEC_OK).is_ok()
}

/// Whether a file is a script that the system runs by its extension, as only Windows does.
pub(crate) fn is_batch_file(_: &Path) -> bool {
    false
}

/// Lets whoever can read the file run it.
pub(crate) fn make_executable(path: &Path) -> io::Result<()> {
    let mode = path.metadata()?.permissions().mode();
    fs::set_permissions(path, Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

/// The files that the command `name` may stand for in `folders`, best first.
pub(crate) fn candidates(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    folders.iter().map(|folder| folder.join(name)).collect()
}

/// A command line as a POSIX shell would need it written.
pub(crate) fn in_posix_quoting(line: &str) -> Cow<'_, str> {
    line.into()
}

/// Opens a file to append to, or returns `None` if another process has done so. Readers are free to
/// ignore the lock. Where the file system has no locks, the file goes without one.
pub(crate) fn open_as_sole_writer(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().append(true).create(true).open(path)?;
    Ok((!matches!(file.try_lock(), Err(TryLockError::WouldBlock))).then_some(file))
}

/// Whether a process has `path` open as its sole writer, if the file system can tell. Asking keeps
/// a writer out for a moment.
pub(crate) fn has_writer(path: &Path) -> Option<bool> {
    match File::open(path).ok()?.try_lock_shared() {
        Ok(()) => Some(false),
        Err(TryLockError::WouldBlock) => Some(true),
        Err(TryLockError::Error(_)) => None,
    }
}

/// Opens the file whose lock stands for `folder`.
pub(crate) fn open_lock_of(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Has every file that this process makes from now on be closed to other users.
pub(crate) fn make_new_files_private() {
    rustix::process::umask(rustix::fs::Mode::RWXG | rustix::fs::Mode::RWXO);
}

/// The bytes that are free on the disk that holds `path`, and its size, if the system tells.
pub(crate) fn disk_space(path: &Path) -> Option<[u64; 2]> {
    let disk = rustix::fs::statvfs(path).ok()?;
    Some([disk.f_bavail, disk.f_blocks].map(|blocks| blocks.saturating_mul(disk.f_frsize)))
}
