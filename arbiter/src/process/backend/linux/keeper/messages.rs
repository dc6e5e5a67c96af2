//! What the arbiter and a keeper say to each other.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::process::exit::Exit;
use crate::process::confinement::{Confinement, QuotaExceeded};

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Start a program. Its three standard streams come with the message.
    Start { path: OsString, args: Vec<OsString>, dir: OsString, confinement: Box<Confinement> },
    /// End all that it has started.
    Clear,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Report {
    Started {
        pid: i32,
    },
    /// The system would not run the program.
    Unlaunched {
        errno: Option<i32>,
    },
    /// Its terms could not be set up.
    Unconfined {
        why: String,
    },
    /// It has been killed for this.
    Exceeded(QuotaExceeded),
    /// Its first process has ended. That stays unreaped until cleared, so that its id stays its own.
    Exited(Exit),
    Cleared,
}
