//! The one guarded path to a child process.
//!
//! Nothing here trusts the child. Its pipes never block; every wait has an absolute deadline that
//! no amount of output moves; lines and logs are bounded; and dropping a [`Child`] ends all its
//! processes. A wait is cut into short ticks, at each of which it looks for an interrupt and
//! for the child's exit, so that the end of a pipe need not be the sign of either.

pub(crate) mod backend;
mod child;
mod confinement;
mod exit;
mod fast_path;
mod head_tail;
mod host;
mod interrupt;
mod log;
mod meter;
pub(crate) mod os;
mod program;
mod questions;
mod stopwatch;
mod timed;

pub(crate) use self::backend::Cores;
pub(crate) use self::child::{Child, ReadError};
pub(crate) use self::confinement::{Confinement, Profile, Quota, QuotaExceeded, Secrets};
pub use self::confinement::{Gap, Walls};
pub(crate) use self::exit::{CrashKind, Exit};
pub(crate) use self::fast_path::Shortcuts;
pub use self::host::{Host, keep};
pub use self::interrupt::Interrupt;
pub(crate) use self::log::Log;
pub(crate) use self::os::is_executable;
pub use self::program::{Program, on_path};
pub(crate) use self::questions::Answerer;
pub(crate) use self::stopwatch::Work;
