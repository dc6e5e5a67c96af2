//! What has been found out and said about an engine, which need not be done again in a run.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

#[derive(Debug, Default)]
pub(crate) struct EngineNotes {
    pub(crate) warned_of_print: AtomicBool,
    pub(crate) warned_of_mistake: AtomicBool,
    pub(crate) warned_of_pondering: AtomicBool,
    pub(crate) has_been_ready: AtomicBool,
    pub(crate) held: OnceLock<IdleCause>,
}

/// What became of an idle engine's reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdleCause {
    /// It came as soon as the engine's input was closed.
    UntilEndOfInput,
    /// It came then, but with no newline.
    Unended,
    /// It came shortly after the deadline.
    Late,
    /// The engine exited at the end of its input without it, so it was waiting for input.
    Lost,
    /// Nothing came.
    Unknown,
}
