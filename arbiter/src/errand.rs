//! The work that this library has the program that it is part of do for it, in another process.

use std::io;
use std::process::Command;

/// Does what the library wants of the program that was given to
/// [`Host::with_keeper`](crate::Host::with_keeper). That must do nothing but call this, with the
/// arguments that follow its own.
pub fn keep(arguments: &[String]) -> io::Result<()> {
    let [deed, object] = arguments else { return crate::keeper::keep() };
    let own: Vec<_> = std::env::args_os().skip(1).collect();
    let mut again = Command::new("/proc/self/exe");
    again.args(&own[..own.len().saturating_sub(arguments.len())]);
    crate::doctor::deed::commit(deed, object, again)
}
