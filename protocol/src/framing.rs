//! Cutting a stream of bytes into lines of bounded length, and writing messages as lines.

use std::{fmt, io};

use serde::Serialize;

/// The longest line that an engine may write, not counting its newline.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// The room offered to the first read. It doubles whenever a read fills it.
const FIRST_READ_BYTES: usize = 1 << 10;
/// The most that one read can bring, which bounds the work between two looks at a deadline.
const MAX_READ_BYTES: usize = 1 << 16;

/// Appends `message` to `buffer` as one line.
///
/// # Panics
/// If `message` has no JSON form. Every type of this crate has one.
pub fn write_line(buffer: &mut Vec<u8>, message: &impl Serialize) {
    serde_json::to_writer(&mut *buffer, message).expect("a message is plain data");
    buffer.push(b'\n');
}

/// A line has passed [`MAX_LINE_BYTES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineTooLong;

impl fmt::Display for LineTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a line is longer than {MAX_LINE_BYTES} bytes")
    }
}

impl std::error::Error for LineTooLong {}

/// Collects reads into whole lines. It never blocks and never looks at a byte twice.
#[derive(Debug, Default)]
pub struct LineBuffer {
    bytes: Vec<u8>,
    /// `bytes[start..end]` has been read and not handed out.
    start: usize,
    end: usize,
    /// `bytes[start..scanned]` holds no newline.
    scanned: usize,
    read_bytes: usize,
}

impl LineBuffer {
    /// Reads from `source` once. Zero bytes mean the end of the stream.
    ///
    /// Memory stays bounded as long as [`next_line`](Self::next_line) is drained between calls.
    pub fn fill(&mut self, source: &mut impl io::Read) -> io::Result<usize> {
        if self.start > 0 {
            self.bytes.copy_within(self.start..self.end, 0);
            (self.scanned, self.end) = (self.scanned - self.start, self.end - self.start);
            self.start = 0;
        }
        let room = self.read_bytes.clamp(FIRST_READ_BYTES, MAX_READ_BYTES);
        if self.bytes.len() < self.end + room {
            self.bytes.resize(self.end + room, 0);
        }
        let count = source.read(&mut self.bytes[self.end..self.end + room])?;
        self.end += count;
        if count == room {
            self.read_bytes = room * 2;
        }
        Ok(count)
    }

    /// The next whole line, without its newline.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>, LineTooLong> {
        let newline = memchr::memchr(b'\n', &self.bytes[self.scanned..self.end]);
        self.scanned = newline.map_or(self.end, |offset| self.scanned + offset);
        let line = self.start..self.scanned;
        if line.len() > MAX_LINE_BYTES {
            return Err(LineTooLong);
        }
        Ok(newline.map(|_| {
            self.scanned += 1;
            self.start = self.scanned;
            &self.bytes[line]
        }))
    }

    /// The bytes that have been read and not yet returned as a line.
    pub fn pending(&self) -> &[u8] {
        &self.bytes[self.start..self.end]
    }

    /// Discards the bytes that are [`pending`](Self::pending).
    pub fn clear(&mut self) {
        (self.start, self.scanned, self.end) = (0, 0, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(pieces: &[&[u8]]) -> Result<Vec<Vec<u8>>, LineTooLong> {
        let mut buffer = LineBuffer::default();
        let mut lines = Vec::new();
        for mut piece in pieces.iter().copied() {
            while buffer.fill(&mut piece).unwrap() > 0 {
                while let Some(line) = buffer.next_line()? {
                    lines.push(line.to_vec());
                }
                assert!(buffer.bytes.len() <= MAX_LINE_BYTES + MAX_READ_BYTES);
            }
        }
        Ok(lines)
    }

    #[test]
    fn lines_are_the_same_wherever_the_stream_is_cut() {
        let stream = b"one\n\ntwo\r\nunfinished";
        for cut in 0..stream.len() {
            let (head, tail) = stream.split_at(cut);
            assert_eq!(lines(&[head, tail]).unwrap(), [&b"one"[..], b"", b"two\r"]);
        }
    }

    #[test]
    fn the_longest_line_passes_and_one_byte_more_does_not() {
        let longest = vec![b'x'; MAX_LINE_BYTES];
        assert_eq!(lines(&[&longest, b"\n"]).unwrap(), std::slice::from_ref(&longest));
        assert_eq!(lines(&[&longest, b"x\n"]), Err(LineTooLong));
        assert_eq!(lines(&[&longest, b"x"]), Err(LineTooLong));
    }
}
