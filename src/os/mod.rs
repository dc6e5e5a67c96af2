//! What Unix and Windows do differently for the command itself, behind the same few functions.

mod accounts;

pub(crate) use self::accounts::use_only_local_accounts;

cfg_select! {
    windows => {
        mod windows;
        pub(crate) use self::windows::*;
    }
    _ => {
        mod unix;
        pub(crate) use self::unix::*;
    }
}

/// The path of this executable. Linux has one that survives a rebuild in mid-run.
pub(crate) fn this_executable() -> std::path::PathBuf {
    cfg_select! {
        target_os = "linux" => { "/proc/self/exe".into() }
        _ => { std::env::current_exe().unwrap_or_else(|_| "arbiter".into()) }
    }
}
