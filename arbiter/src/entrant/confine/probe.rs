//! Starting a child of the arbiter's own under given limits, to find out whether they hold.

use std::sync::OnceLock;

use super::EnginePaths;
use crate::config::Limits;
use crate::error::Error;
use crate::process::{Child, Host, Log};

/// Starts a child that tries `action` on `object` once it is sent a line.
pub(crate) fn start_probe(
    action: &str,
    object: &str,
    limits: &Limits,
    host: &Host,
) -> Result<Child, Error> {
    let mut program = host.require_keepers()?.program().clone();
    program.args.extend([action.into(), object.into()]);
    let own = EnginePaths { paths: vec![program.path.clone()], ..EnginePaths::default() };
    let (program, confinement) = super::engine(&program, &own, limits, host);
    Child::spawn(&program, &confinement, host, Log::default())
}

/// Refuses to go on unless a program can be started in the whole sandbox.
pub(crate) fn require_sandbox(host: &Host) -> Result<(), Error> {
    static PROVEN: OnceLock<()> = OnceLock::new();
    if PROVEN.get().is_none() {
        start_probe("nothing", "", &Limits::sandboxed(), host).map_err(|error| match error {
            Error::Host(why) => Error::Host(format!(
                "the sandbox cannot be had here: {why}\n\
                 `arbiter doctor` says what holds. Without the sandbox, run only code that you trust."
            )),
            other => other,
        })?;
        let _ = PROVEN.set(());
    }
    Ok(())
}
