//! Ctrl-C and standard streams, on Windows.

use std::fs::File;
use std::os::windows::io::AsHandle;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{io, thread};

use signal_hook::consts::SIGINT;

/// Catches Ctrl-C. The closure waits for it, and returns its signal.
pub(crate) fn catch_stops() -> io::Result<impl FnOnce() -> Option<i32>> {
    let pressed = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(SIGINT, Arc::clone(&pressed))?;
    Ok(move || {
        while !pressed.load(Ordering::Relaxed) {
            thread::sleep(Duration::from_millis(20));
        }
        Some(SIGINT)
    })
}

/// Always false: on Windows only a write can tell that whoever was reading stdout has gone.
pub(crate) fn is_stdout_abandoned() -> bool {
    false
}

pub(crate) fn unbuffered_stdout() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

/// Does nothing: on Windows a temporary file already has the permissions of any new file.
pub(crate) fn set_default_permissions(_: &mut tempfile::Builder<'_, '_>) {}
