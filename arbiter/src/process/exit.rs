//! How a process ended.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Code(i32),
    Signal(i32),
}

/// The kind of crash, read from a signal or a Windows exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CrashKind {
    IllegalInstruction,
    BadAccess,
    Arithmetic,
    Aborted,
    MissingLibrary,
    Killed,
    /// Somebody asked it to stop.
    Stopped,
}

/// Each kind of crash, with its Unix signals and its Windows exit codes.
const CRASH_KINDS: [(CrashKind, &[&str], &[u32]); 7] = [
    (CrashKind::IllegalInstruction, &["SIGILL", "SIGTRAP"], &[0xC000_001D, 0x8000_0003]),
    (CrashKind::BadAccess, &["SIGSEGV", "SIGBUS"], &[0xC000_0005, 0xC000_00FD]),
    (CrashKind::Arithmetic, &["SIGFPE"], &[0xC000_0094, 0xC000_0095]),
    (CrashKind::Aborted, &["SIGABRT"], &[0xC000_0409]),
    (CrashKind::MissingLibrary, &[], &[0xC000_0135]),
    (CrashKind::Killed, &["SIGKILL"], &[]),
    (CrashKind::Stopped, &["SIGTERM", "SIGINT", "SIGHUP"], &[0xC000_013A]),
];

impl Exit {
    pub(crate) fn crash_kind(self) -> Option<CrashKind> {
        let signal = self.signal().unwrap_or_default();
        let means = |signals: &[&str], codes: &[u32]| match self {
            Self::Code(code) => codes.contains(&code.cast_unsigned()),
            Self::Signal(_) => signals.contains(&signal.as_str()),
        };
        CRASH_KINDS.iter().find(|(_, signals, codes)| means(signals, codes)).map(|row| row.0)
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
            // Windows' own codes are known in hexadecimal.
            Self::Code(code @ ..0) => write!(f, "exit code {code:#X}"),
            Self::Code(code) => write!(f, "exit code {code}"),
            Self::Signal(_) => write!(f, "killed by {}", self.signal().unwrap_or_default()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_on_windows_is_named_and_understood() {
        let exit = Exit::Code(-1_073_741_819);
        assert_eq!(exit.to_string(), "exit code 0xC0000005");
        assert_eq!(
            [exit.crash_kind(), Exit::Code(5).crash_kind()],
            [Some(CrashKind::BadAccess), None]
        );
    }
}
