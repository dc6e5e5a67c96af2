//! Turning Ctrl-C, SIGTERM and SIGHUP into an orderly stop.

use std::sync::OnceLock;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use bot_arbiter_core::Interrupt;
use signal_hook::low_level::emulate_default_handler;

use crate::os;

/// How long an orderly stop may take. Only output that nobody reads can hold one up.
const STOP_TIMEOUT: Duration = Duration::from_secs(10);

static RECEIVED: OnceLock<i32> = OnceLock::new();

/// The process's interrupt, which the first Ctrl-C, SIGTERM or SIGHUP raises.
pub(crate) fn interrupt() -> Result<Interrupt> {
    static SHARED: OnceLock<Interrupt> = OnceLock::new();
    match SHARED.get() {
        Some(interrupt) => Ok(interrupt.clone()),
        None => watch().map(|interrupt| SHARED.get_or_init(|| interrupt).clone()),
    }
}

fn watch() -> Result<Interrupt> {
    let await_stop = os::catch_stops().context("cannot catch signals")?;
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    let watch = move || {
        if let Some(signal) = await_stop() {
            let _ = RECEIVED.set(signal);
            raised.raise();
            thread::sleep(STOP_TIMEOUT);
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
