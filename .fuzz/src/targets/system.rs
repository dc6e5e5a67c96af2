//! The text in `/proc`. The kernel writes it, but for the names that a process chooses.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use crate::cage::folder_of;
use crate::input::parts;
use crate::process::backend::procfs;

const MAPPED_BYTES: usize = 1 << 16;

/// A process's name, and that of a file which it maps and deletes. Neither may hide anything.
pub fn names(bytes: &[u8]) {
    let ([process, file], pid) = (parts(bytes), rustix::process::getpid());
    rustix::thread::set_name(&CString::new(process).unwrap_or_default()).unwrap();
    let held = procfs::usage(pid);
    assert!(held.resident_kb > 1000 && held.peak_kb > Some(1000));
    assert_eq!(held.threads, procfs::threads(pid).count() as u64);
    assert!(procfs::is_runnable(pid, pid), "this thread is running");

    let folder = folder_of(&[]);
    let name: Vec<u8> = file.iter().copied().filter(|&byte| byte != b'/').collect();
    let path = folder.join(OsStr::from_bytes(&name));
    let Ok(file) = File::create_new(&path) else { return };
    let (access, descriptor) = (libc::PROT_READ, file.as_raw_fd());
    // SAFETY: the kernel chooses the address, and the mapping is never read.
    let at = unsafe {
        libc::mmap(ptr::null_mut(), MAPPED_BYTES, access, libc::MAP_SHARED, descriptor, 0)
    };
    fs::remove_file(path).unwrap();
    assert_eq!(procfs::mapped_and_deleted(pid, &folder), MAPPED_BYTES as u64);
    // SAFETY: this is the mapping that was made above.
    unsafe { libc::munmap(at, MAPPED_BYTES) };
}
