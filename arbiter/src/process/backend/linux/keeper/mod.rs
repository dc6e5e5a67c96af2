//! The keeper: a small process between the arbiter and an engine, so that nothing outlives its game.
//!
//! It is the arbiter's own executable, run again, and it keeps one engine at a time. On
//! request it starts the engine, inside the sandbox if there is one. As a subreaper it inherits
//! every orphan, so the engine's processes are exactly its descendants, however they detach. While
//! they run it holds them to their quota. When told to, or when its socket closes because the
//! arbiter has died, it kills them all and removes their scratch folder.
//!
//! It leads a process group of its own, so neither a signal to the arbiter's group nor the freezing
//! of the engine's reaches it. And it has one thread, which makes it safe to do anything at all
//! between `fork` and `exec`.

mod gate;
mod handle;
mod messages;
mod quota;
mod scratch;
mod service;

pub(crate) use self::handle::{Keeper, Keepers};
pub(super) use self::service::keep;
