//! Turning SIGINT, SIGTERM and SIGHUP into an orderly stop.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use bot_arbiter_core::Interrupt;
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// How long an orderly stop may take. Only output that nobody reads can hold one up.
const PATIENCE: Duration = Duration::from_secs(10);

static RECEIVED: OnceLock<i32> = OnceLock::new();

/// An interrupt that the first of those signals raises.
pub(crate) fn interrupt() -> Result<Interrupt> {
    static SHARED: OnceLock<Interrupt> = OnceLock::new();
    match SHARED.get() {
        Some(interrupt) => Ok(interrupt.clone()),
        None => watch().map(|interrupt| SHARED.get_or_init(|| interrupt).clone()),
    }
}

fn watch() -> Result<Interrupt> {
    // Under nohup, a hang-up stays ignored.
    let stops = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&s| s != SIGHUP || !is_ignored(s));
    // With SIGXFSZ caught, passing a limit on file size is an error like a full disk.
    let mut signals = Signals::new(stops.chain([SIGXFSZ])).context("cannot catch signals")?;
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    let watch = move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _ = RECEIVED.set(signal);
            raised.raise();
            thread::sleep(PATIENCE);
            die_if_signalled();
        }
    };
    thread::Builder::new().name("signals".into()).spawn(watch).context("cannot start a thread")?;
    Ok(interrupt)
}

/// Dies of the signal that stopped the work, if one did, so that a shell's loop stops too.
pub(crate) fn die_if_signalled() {
    if let Some(&signal) = RECEIVED.get() {
        let _ = emulate_default_handler(signal);
    }
}

fn is_ignored(signal: i32) -> bool {
    let mut action = std::mem::MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with no new action, sigaction only writes the current one, and zeroes are valid too.
    unsafe {
        libc::sigaction(signal, std::ptr::null(), action.as_mut_ptr());
        action.assume_init().sa_sigaction == libc::SIG_IGN
    }
}
