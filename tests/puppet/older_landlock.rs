//! A library to preload, which makes Landlock seem to be of the version in `LANDLOCK_VERSION`.
//!
//! The kernel enforces only the rights that a ruleset names, so it then behaves as that version
//! would. The file named by `LANDLOCK_ASKED` is made when the version is asked for.

#![cfg(target_os = "linux")]

use std::ffi::{c_char, c_int, c_long, c_void};
use std::{env, fs};

const CREATE_RULESET: c_long = 444;
const GIVE_VERSION: c_long = 1;
const EINVAL: c_int = 22;
const RTLD_NEXT: isize = -1;

type Syscall = unsafe extern "C" fn(c_long, ...) -> c_long;

unsafe extern "C" {
    fn dlsym(handle: isize, name: *const c_char) -> *mut c_void;
    fn __errno_location() -> *mut c_int;
}

/// Stands in for the C library's function.
///
/// # Safety
/// As for the system call that `number` names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn syscall(
    number: c_long,
    a: c_long,
    b: c_long,
    c: c_long,
    d: c_long,
    e: c_long,
    f: c_long,
) -> c_long {
    let version = || env::var("LANDLOCK_VERSION").ok()?.parse::<c_long>().ok();
    if number == CREATE_RULESET
        && let Some(version) = version()
    {
        if c as c_int == GIVE_VERSION as c_int {
            let _ = fs::write(env::var_os("LANDLOCK_ASKED").unwrap_or_default(), "");
            return version;
        }
        let rights = [13, 14, 15, 15, 16][version as usize - 1];
        // SAFETY: the call is given that many bytes: the rights on files, on the network, and the scopes.
        let handled = unsafe { std::slice::from_raw_parts(a as *const u64, b as usize / 8) };
        if handled[0] >> rights != 0 || handled.get(2).is_some_and(|&scopes| scopes != 0) {
            // SAFETY: it points at this thread's errno.
            unsafe { *__errno_location() = EINVAL };
            return -1;
        }
    }
    // SAFETY: the next library's function of this name has that type.
    unsafe {
        let real =
            std::mem::transmute::<*mut c_void, Syscall>(dlsym(RTLD_NEXT, c"syscall".as_ptr()));
        real(number, a, b, c, d, e, f)
    }
}
