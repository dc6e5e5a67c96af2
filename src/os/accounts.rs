//! Looking up users from an executable that has glibc linked into it.

/// Has a static executable look for users in `/etc/passwd` alone.
///
/// For any other source in `/etc/nsswitch.conf`, such as `systemd` or `sss`, glibc loads one of the
/// machine's libraries, and that crashes a static executable. The sandbox looks up user ids, and
/// `home_dir` looks up the user if `HOME` is not set.
pub(crate) fn use_only_local_accounts() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if cfg!(target_feature = "crt-static") {
        use std::ffi::{c_char, c_int};

        unsafe extern "C" {
            /// Declared in `<nss.h>`.
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        // SAFETY: both are C strings that live for ever.
        unsafe { __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr()) };
    }
}
