//! What passed between the arbiter and one child during one game.

use std::sync::Arc;

use super::head_tail::HeadTail;
use crate::monitor::{Monitor, Stream};

/// A line of stderr longer than this is split in the transcript.
const STDERR_LINE_BYTES: usize = 4096;
const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 20;

/// The child's exact input, and a bounded part of everything else.
#[derive(Default)]
pub(crate) struct Log {
    input: Vec<u8>,
    stderr: HeadTail<{ 32 << 10 }>,
    /// The lines of all three streams, in the order that the arbiter saw them.
    transcript: HeadTail<{ 256 << 10 }>,
    stderr_line: Vec<u8>,
    /// The monitor that gets each line as it passes, and the child's name there.
    listener: Option<(Arc<dyn Monitor>, String)>,
}

impl Log {
    /// A log of the child that `monitor` knows as `name`.
    pub(crate) fn new(monitor: &Arc<dyn Monitor>, name: &str) -> Self {
        let listener = monitor.wants_lines().then(|| (Arc::clone(monitor), name.to_owned()));
        Self { listener, ..Self::default() }
    }

    /// Notes a line that has been written, newline included.
    pub(super) fn sent(&mut self, line: &[u8]) {
        self.input.extend_from_slice(line);
        self.line(Stream::Stdin, line.strip_suffix(b"\n").unwrap_or(line));
    }

    pub(super) fn line(&mut self, stream: Stream, line: &[u8]) {
        for piece in [stream.mark().as_bytes(), line, b"\n"] {
            self.transcript.push(piece);
        }
        if let Some((monitor, name)) = &self.listener {
            monitor.line(name, stream, line);
        }
    }

    pub(super) fn stderr_arrived(&mut self, bytes: &[u8]) {
        self.stderr.push(bytes);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.stderr_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.stderr_line.len() >= STDERR_LINE_BYTES {
                self.end_stderr_line();
            }
        }
    }

    pub(super) fn end_stderr_line(&mut self) {
        let mut line = std::mem::take(&mut self.stderr_line);
        if !line.is_empty() {
            self.line(Stream::Stderr, line.strip_suffix(b"\n").unwrap_or(&line));
        }
        line.clear();
        self.stderr_line = line;
    }

    pub(super) fn clear(&mut self) {
        self.input.clear();
        self.stderr.clear();
        self.transcript.clear();
    }

    pub(crate) fn input(&self) -> &[u8] {
        &self.input
    }

    pub(crate) fn stderr(&self) -> Vec<u8> {
        self.stderr.to_vec()
    }

    pub(crate) fn transcript(&self) -> Vec<u8> {
        self.transcript.to_vec()
    }

    /// The lines of stdout and stderr together.
    pub(crate) fn output(&self) -> Vec<String> {
        let unmarked = |line: &str| {
            let marks = [Stream::Stdout, Stream::Stderr].map(Stream::mark);
            marks.iter().find_map(|mark| line.strip_prefix(mark)).map(str::to_owned)
        };
        String::from_utf8_lossy(&self.transcript()).lines().filter_map(unmarked).collect()
    }

    pub(crate) fn stderr_tail(&self) -> String {
        let tail = String::from_utf8_lossy(self.stderr.tail(TAIL_BYTES));
        let lines: Vec<&str> = tail.trim_end().lines().collect();
        lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")
    }
}
