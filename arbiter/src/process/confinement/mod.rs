//! The restrictions on a program, as plain data that can be sent to a keeper.

mod readable;
mod secrets;
mod walls;

use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

pub(crate) use self::readable::Readable;
pub(crate) use self::secrets::Secrets;
pub use self::walls::{Gap, Walls};

/// A program's environment, cores, quota and sandbox. The default restricts nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Confinement {
    /// Variables to set. In a sandbox there are no others.
    pub(crate) environment: Vec<(String, String)>,
    /// The only cores that the program may use. Empty means any.
    pub(crate) cores: Vec<usize>,
    pub(crate) quota: Quota,
    pub(crate) sandbox: Option<Profile>,
}

/// What a sandboxed program may do, beside writing in its scratch folder.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub(crate) walls: Walls,
    pub(crate) readable: Readable,
    /// The real paths that must be closed to it, for walls that leave open what they are not told of.
    pub(crate) hidden: Vec<PathBuf>,
    pub(crate) writable: Vec<PathBuf>,
    pub(crate) forks: bool,
    /// Whether the program may make named semaphores, as Python's multiprocessing does.
    pub(crate) semaphores: bool,
    /// Whether its children need their own entries in `/proc`. Under Landlock that slows each `open`.
    pub(crate) children_read_proc: bool,
    pub(crate) network: bool,
    /// Whether the program is a build, whose tools expect more than an engine needs.
    pub(crate) builds: bool,
    pub(crate) max_file_mb: u64,
}

impl Profile {
    /// Whether the program's processes may talk to each other by Unix sockets in its own folders.
    #[cfg(all(target_os = "linux", not(feature = "portable")))]
    pub(crate) fn has_local_sockets(&self) -> bool {
        (self.semaphores || self.builds) && !self.network
    }
}

/// The limits on all of an engine's processes together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Quota {
    pub(crate) memory_mb: Option<u64>,
    pub(crate) threads: Option<u64>,
    pub(crate) processes: Option<u64>,
    pub(crate) scratch_mb: Option<u64>,
    pub(crate) scratch_files: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum QuotaExceeded {
    Memory { held_mb: u64, limit_mb: u64 },
    Threads { limit: u64 },
    Processes { limit: u64 },
    Scratch { limit_mb: u64, limit_files: u64 },
}

impl fmt::Display for QuotaExceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Memory { held_mb, limit_mb } => write!(f, "{held_mb} MB, limit {limit_mb} MB"),
            Self::Threads { limit } => write!(f, "stopped for having over {limit} threads"),
            Self::Processes { limit } => write!(f, "stopped for having over {limit} processes"),
            Self::Scratch { limit_mb, limit_files } => write!(
                f,
                "stopped for having over {limit_mb} MB or {limit_files} files in its scratch folder"
            ),
        }
    }
}
