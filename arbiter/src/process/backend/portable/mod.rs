//! The back end for any system: a thread for each pipe, and a process group or a job object.
//!
//! It has no keeper, and so no sandbox and no limit on memory or cores. It cannot tell how long a
//! process waited for a core, so a move is charged its wall time.

mod process;
mod relay;
mod unsupported;

use std::time::Duration;

pub(crate) use self::process::Process;
pub(crate) use self::unsupported::*;

/// How long a wait may overrun without the arbiter being thought late. Nothing here tells its own
/// work, or a busy machine, from its being suspended, so only a long gap counts.
pub(crate) const WAIT_SLACK: Duration = Duration::from_secs(1);
/// A reading has no processor time here, so a move's is not known.
pub(crate) const MEASURES_CPU_PER_MOVE: bool = false;
