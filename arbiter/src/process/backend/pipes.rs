//! A process's three standard streams.

/// Where a process's stdout and stderr go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Output {
    Piped,
    /// To the arbiter's stderr, which keeps its stdout for results.
    Shown,
}

/// A flag for each of a process's three pipes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Pipes {
    pub(crate) stdin: bool,
    pub(crate) stdout: bool,
    pub(crate) stderr: bool,
}
