//! What Unix and Windows do differently, behind the same few names. Their contracts are in `unix/`.

use std::time::Duration;

/// How long a killed process may take to go. One stuck in the kernel is then left behind.
const REAP_LIMIT: Duration = Duration::from_secs(5);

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
