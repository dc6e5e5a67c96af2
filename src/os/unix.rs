//! Signals and standard streams, on Linux, macOS and their kin.

use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

/// Catches the signals that ask for a stop. The closure waits for the first, and returns it.
pub(crate) fn catch_stops() -> io::Result<impl FnOnce() -> Option<i32>> {
    // Under nohup, a hang-up stays ignored.
    let stops = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&s| s != SIGHUP || !is_ignored(s));
    // With SIGXFSZ caught, passing a limit on file size is an error like a full disk.
    let mut signals = Signals::new(stops.chain([SIGXFSZ]))?;
    Ok(move || signals.forever().find(|&signal| signal != SIGXFSZ))
}

fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, sigaction only writes the current one, and zeroes are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}

/// Whether whoever was reading stdout has gone.
pub(crate) fn is_stdout_abandoned() -> bool {
    // Linux reports a pipe with no reader as an error, and macOS as a hang-up.
    const ABANDONED: PollFlags =
        if cfg!(target_os = "linux") { PollFlags::ERR } else { PollFlags::HUP };
    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut polled, Some(&Timespec::default())) == Ok(1)
        && polled[0].revents().intersects(ABANDONED)
}

pub(crate) fn unbuffered_stdout() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}

/// Gives a temporary file the permissions of any new file, in place of private ones.
pub(crate) fn set_default_permissions(draft: &mut tempfile::Builder<'_, '_>) {
    draft.permissions(Permissions::from_mode(0o666));
}
