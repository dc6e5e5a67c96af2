//! How a process ended.

use std::fmt;

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

impl Exit {
    /// How a child of this process ended, if it has. It stays unreaped.
    pub(crate) fn peek(child: Pid) -> Option<Self> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(child), options).ok()??;
        status.exit_status().map(Self::Code).or(status.terminating_signal().map(Self::Signal))
    }

    pub(crate) fn code(self) -> Option<i32> {
        match self {
            Self::Code(code) => Some(code),
            Self::Signal(_) => None,
        }
    }

    /// The signal's name, such as `SIGSEGV`.
    pub(crate) fn signal(self) -> Option<String> {
        let Self::Signal(number) = self else { return None };
        let name = signal_hook::low_level::signal_name(number);
        Some(name.map_or_else(|| format!("signal {number}"), str::to_owned))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(_) => write!(f, "killed by {}", self.signal().unwrap_or_default()),
        }
    }
}
