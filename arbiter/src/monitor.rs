//! How the library reports to its caller, since it has no terminal of its own.

/// One of a child's three streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// What the arbiter wrote to the child.
    Stdin,
    /// What the child wrote to the arbiter.
    Stdout,
    /// The child's own log.
    Stderr,
}

impl Stream {
    /// The mark in front of this stream's lines in a transcript.
    #[doc(hidden)]
    pub const fn mark(self) -> &'static str {
        match self {
            Self::Stdin => "> ",
            Self::Stdout => "< ",
            Self::Stderr => "! ",
        }
    }
}

/// Receives warnings and progress, on the working threads. Every method does nothing by default.
pub trait Monitor: Send + Sync {
    /// Something is amiss, but work goes on. The text is safe to show.
    fn warning(&self, _text: &str) {}

    /// Something that may take a while has begun, such as a build. The text is safe to show.
    fn progress(&self, _text: &str) {}

    /// Whether to call [`line`](Self::line). It is asked once for each process.
    fn wants_lines(&self) -> bool {
        false
    }

    /// One raw line of the conversation with the engine called `name`.
    fn line(&self, _name: &str, _stream: Stream, _bytes: &[u8]) {}
}

/// A monitor that ignores everything.
impl Monitor for () {}
