//! What the arbiter and a keeper say to each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::process::confinement::{Confinement, QuotaExceeded};
use crate::process::exit::Exit;

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    /// Start a program. Its three standard streams come with the message, and perhaps a gate.
    Start { path: OsString, args: Vec<OsString>, dir: OsString, confinement: Box<Confinement> },
    /// Kill the program and all its descendants.
    Clear,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    Started {
        pid: i32,
    },
    /// The system would not run the program.
    LaunchFailed {
        errno: Option<i32>,
    },
    /// The program's confinement could not be set up.
    ConfinementFailed {
        why: String,
    },
    /// The program has been killed for passing its quota.
    Exceeded(QuotaExceeded),
    /// The program's first process has ended. It stays unreaped until cleared, so its id is not
    /// reused.
    Exited(Exit),
    Cleared,
}
