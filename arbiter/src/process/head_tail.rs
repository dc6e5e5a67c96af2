//! Keeping the beginning and the end of a stream of any length.

/// The first and last `N` bytes of everything pushed.
#[derive(Debug, Default)]
pub(crate) struct HeadTail<const N: usize> {
    /// The head, then up to `2 * N` later bytes, so that the tail is seldom moved.
    bytes: Vec<u8>,
    dropped: usize,
}

impl<const N: usize> HeadTail<N> {
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(N) {
            if self.bytes.len() > 2 * N {
                let middle = N..self.bytes.len() - N;
                self.dropped += middle.len();
                self.bytes.drain(middle);
            }
            self.bytes.extend_from_slice(piece);
        }
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.dropped = 0;
    }

    /// The last `count` bytes, or `N` if that is fewer.
    pub(crate) fn tail(&self, count: usize) -> &[u8] {
        &self.bytes[self.bytes.len().saturating_sub(count.min(N))..]
    }

    /// What was kept, with a line that says how much was not.
    pub(crate) fn to_vec(&self) -> Vec<u8> {
        match self.dropped + self.bytes.len().saturating_sub(2 * N) {
            0 => self.bytes.clone(),
            gap => {
                let note = format!("\n[{gap} bytes left out]\n");
                [&self.bytes[..N], note.as_bytes(), self.tail(N)].concat()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_kept_and_the_gap_is_counted_whatever_the_pieces() {
        for piece in 1..=26 {
            let mut kept = HeadTail::<4>::default();
            b"abcdefghijklmnopqrstuvwxyz".chunks(piece).for_each(|bytes| kept.push(bytes));
            assert_eq!(kept.to_vec(), b"abcd\n[18 bytes left out]\nwxyz");
            assert!(kept.bytes.len() <= 12);
        }
    }

    #[test]
    fn a_short_stream_is_kept_whole() {
        let mut kept = HeadTail::<4>::default();
        kept.push(b"abcdefgh");
        assert_eq!(kept.to_vec(), b"abcdefgh");
    }
}
