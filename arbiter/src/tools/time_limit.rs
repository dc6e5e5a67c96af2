//! Cutting short some work with engines at a deadline.

use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use crate::error::Error;
use crate::process::Host;

/// What `work` gives, unless it is still going at the `deadline`, and is interrupted then.
pub(super) fn run_until<T>(
    deadline: Instant,
    host: &Host,
    work: impl FnOnce(&Host) -> Result<T, Error>,
) -> Result<Option<T>, Error> {
    let (own, (done, waiting)) = (host.for_game(), mpsc::channel::<()>());
    let interrupt = own.interrupt.clone();
    let alarm = move || {
        let _ = waiting.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        interrupt.raise();
    };
    thread::Builder::new().spawn(alarm).map_err(|error| Error::host("start a thread", &error))?;
    let outcome = work(&own);
    drop(done);
    match outcome {
        Err(Error::Interrupted) if !host.interrupt.is_raised() => Ok(None),
        outcome => outcome.map(Some),
    }
}
