//! Finding out, by trying, which protections hold on this machine.

use std::sync::OnceLock;

use crate::confine::{self, Belongings};
use crate::error::Error;
use crate::host::Host;
use crate::limits::Limits;
use crate::process::{Child, Log};

/// Refuses to go on unless a program can be started in the whole sandbox.
pub(crate) fn require_sandbox(host: &Host) -> Result<(), Error> {
    static PROVEN: OnceLock<()> = OnceLock::new();
    let program = &host.require_keepers()?.program;
    if PROVEN.get().is_none() {
        let own = Belongings { paths: vec![program.path.clone()], ..Belongings::default() };
        let (program, terms) = confine::engine(program, &own, &Limits::sandboxed(), host);
        Child::spawn(&program, &terms, host, Log::default()).map_err(|error| {
            Error::Host(format!(
                "the sandbox cannot be had here: {error}\n\
                 `arbiter doctor` says what holds. Without the sandbox, run only code that you trust."
            ))
        })?;
        let _ = PROVEN.set(());
    }
    Ok(())
}
