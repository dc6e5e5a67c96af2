//! What passed between the arbiter and one child during one game.

use std::sync::Arc;

use bot_arbiter_protocol::internal::read_ask;

use super::head_tail::HeadTail;
use crate::monitor::{Monitor, Stream};

/// A line of stderr longer than this is split in the transcript.
const STDERR_LINE_BYTES: usize = 4096;
const TAIL_BYTES: usize = 4096;
const TAIL_LINES: usize = 20;
/// A search asks far too much to keep. The transcript has the first questions of each request, and
/// the last, each with the start of its answer. The input has the first answers of the game.
const FIRST_QUESTIONS: u64 = 2;
const QUESTION_BYTES: usize = 500;
const INPUT_ANSWER_BYTES: usize = 1 << 20;

/// The child's exact input, and a bounded part of everything else.
#[derive(Default)]
pub(crate) struct Log {
    input: Vec<u8>,
    stderr: HeadTail<{ 32 << 10 }>,
    /// The lines of all three streams, in the order that the arbiter saw them.
    transcript: HeadTail<{ 256 << 10 }>,
    stderr_line: Vec<u8>,
    /// How many questions this request has had, and the start of the last and of its answer.
    questions: u64,
    last_question: [Vec<u8>; 2],
    answer_bytes: usize,
    /// How many lines of stdout were waiting when the last request was sent, and have yet to be
    /// logged. Until they are, the request is held back from the transcript.
    early_lines: usize,
    held_request: Option<Vec<u8>>,
    /// Whether the child has ever written anything but replies and questions.
    pub(super) has_chatter: bool,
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
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        if self.early_lines > 0 && self.held_request.is_none() {
            self.held_request = Some(line.into());
        } else {
            self.line(Stream::Stdin, line);
        }
    }

    /// Has the next `count` lines of stdout, unless they are replies, come before the next request.
    pub(super) fn expect_early(&mut self, count: usize) {
        self.release_request();
        self.early_lines = count;
    }

    fn release_request(&mut self) {
        self.early_lines = 0;
        if let Some(request) = self.held_request.take() {
            self.push(Stream::Stdin, &request);
        }
    }

    /// Notes a line of stdout that nobody is waiting for. It may be one of a flood of questions.
    pub(super) fn unheard(&mut self, line: &[u8]) {
        if self.answer_bytes > 0 && read_ask(line).is_some() {
            return self.asked(line);
        }
        self.has_chatter = true;
        self.push(Stream::Stdout, line);
        self.early_lines = self.early_lines.saturating_sub(1);
        if self.early_lines == 0 {
            self.release_request();
        }
    }

    pub(super) fn asked(&mut self, line: &[u8]) {
        self.questions += 1;
        self.last_question[1].clear();
        self.note_question(0, Stream::Stdout, line);
    }

    /// Notes the answer to the last question, newline included.
    pub(super) fn answered(&mut self, line: &[u8]) {
        self.answer_bytes = self.answer_bytes.saturating_add(line.len());
        if self.answer_bytes <= INPUT_ANSWER_BYTES {
            self.input.extend_from_slice(line);
        }
        self.note_question(1, Stream::Stdin, line.trim_ascii_end());
    }

    fn note_question(&mut self, side: usize, stream: Stream, line: &[u8]) {
        let mut kept = std::mem::take(&mut self.last_question[side]);
        line[..line.len().min(QUESTION_BYTES)].clone_into(&mut kept);
        if kept.len() < line.len() {
            kept.extend(b"...");
        }
        if self.questions <= FIRST_QUESTIONS {
            self.line(stream, &kept);
        }
        self.last_question[side] = kept;
    }

    /// Writes the last question of a request, if it is still to be written.
    pub(super) fn end_questions(&mut self) {
        let count = std::mem::take(&mut self.questions);
        if count > FIRST_QUESTIONS {
            let [mut question, answer] = std::mem::take(&mut self.last_question);
            question.extend(format!("  [the last of {count} questions]").bytes());
            self.line(Stream::Stdout, &question);
            if !answer.is_empty() {
                self.line(Stream::Stdin, &answer);
            }
        }
    }

    pub(super) fn line(&mut self, stream: Stream, line: &[u8]) {
        self.release_request();
        self.push(stream, line);
    }

    fn push(&mut self, stream: Stream, line: &[u8]) {
        for piece in [stream.mark().as_bytes(), line, b"\n"] {
            self.transcript.push(piece);
        }
        if let Some((monitor, name)) = &self.listener {
            monitor.line(name, stream, line);
        }
    }

    pub(super) fn stderr_arrived(&mut self, bytes: &[u8]) {
        self.has_chatter = true;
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
        self.release_request();
        self.input.clear();
        (self.questions, self.answer_bytes) = (0, 0);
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
