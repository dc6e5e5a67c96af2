//! The work that this library has the program that it is part of do for it, in another process.

use std::io;
use std::process::Command;

/// Serves as a keeper, or with two `arguments` does a deed for the doctor.
pub(crate) fn keep(arguments: &[String]) -> io::Result<()> {
    let [deed, object] = arguments else { return super::keeper::keep() };
    let own: Vec<_> = std::env::args_os().skip(1).collect();
    let mut again = Command::new("/proc/self/exe");
    again.args(&own[..own.len().saturating_sub(arguments.len())]);
    super::probe::commit(deed, object, again)
}
