//! What a run remembers of an engine, so that no warning or diagnosis is repeated.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32};

#[derive(Debug, Default)]
pub(crate) struct EngineNotes {
    pub(crate) warned_of_print: AtomicBool,
    pub(crate) warned_of_mistake: AtomicBool,
    pub(crate) warned_of_pondering: AtomicBool,
    pub(crate) warned_of_margin: AtomicBool,
    pub(crate) warned_of_refusal: AtomicBool,
    pub(crate) warned_of_failed_rules: AtomicBool,
    pub(crate) warned_of_change: AtomicBool,
    /// Whether the engine has been ready, or been admitted to a tournament, and so may not decline.
    pub(crate) has_been_ready: AtomicBool,
    /// Its instant answers since it last computed, as of the end of its last game.
    pub(crate) instant_answers: AtomicU32,
    pub(crate) idle_cause: OnceLock<IdleCause>,
}

/// Why an engine that was not computing gave no reply in time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdleCause {
    /// The reply came as soon as the engine's input was closed.
    UntilEndOfInput,
    /// The reply came once the input was closed, but with no newline.
    NoNewline,
    /// The reply came shortly after the deadline.
    Late,
    /// The engine exited at the end of its input with no reply, so it was waiting for input.
    NoReply,
    /// The engine neither replied nor exited.
    Unknown,
}
