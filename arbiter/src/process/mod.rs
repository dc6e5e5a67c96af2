//! The one guarded path to a child process.
//!
//! Nothing here trusts the child. Its pipes never block; every wait has an absolute deadline that
//! no amount of output moves; lines and logs are bounded; and dropping a [`Child`] ends all its
//! processes. A wait is cut into short ticks, at each of which it looks for an interrupt and
//! for the child's exit, so that the end of a pipe need not be the sign of either.

mod child;
mod haste;
mod head_tail;
mod log;
mod meter;
mod stopwatch;
mod timed;

pub(crate) use child::{Child, Silence};
pub(crate) use log::Log;

pub(crate) use crate::exit::Exit;
