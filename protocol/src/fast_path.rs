//! A fast path for the two lines that pass on every move: the turn, and the move that answers it.
//!
//! Between instant engines, serde's generality costs a quarter as much as the pipes do. These
//! functions write the very bytes that it would, and read only those: anything spelt otherwise is
//! left to it.

use serde::Serialize;

use crate::Turn;

impl Turn {
    /// Appends the same line as [`write_line`](crate::framing::write_line) does for this request, faster.
    #[doc(hidden)]
    pub fn write_line(&self, line: &mut Vec<u8>) {
        let Self { id, ply, played, limit_ms, budget_ms, clock_ms, moves_to_go, state, legal } =
            self;
        let mut line = Writer(line);
        line.raw(r#"{"type":"turn","id":"#).number(*id);
        line.raw(r#","ply":"#).number(u64::from(*ply));
        line.raw(r#","played":"#).strings(played);
        if let Some(limit) = limit_ms {
            line.raw(r#","limit_ms":"#).number(*limit);
        }
        if let Some(budget) = budget_ms {
            line.raw(r#","budget_ms":"#).number(*budget);
        }
        if let Some(clocks) = clock_ms {
            line.raw(r#","clock_ms":"#).any(clocks);
        }
        if let Some(moves) = moves_to_go {
            line.raw(r#","moves_to_go":"#).number(u64::from(*moves));
        }
        if let Some(state) = state {
            line.raw(r#","state":"#).any(state);
        }
        if let Some(legal) = legal {
            line.raw(r#","legal":"#).strings(legal);
        }
        line.raw("}\n");
    }
}

pub(crate) fn write_move(line: &mut Vec<u8>, id: u64, text: &str) {
    let mut line = Writer(line);
    line.raw(r#"{"type":"move","id":"#).number(id);
    line.raw(r#","move":"#).string(text);
    line.raw("}\n");
}

/// Reads a turn that has no clocks, state or legal moves into `turn`, reusing its strings.
pub(crate) fn read_turn(line: &[u8], turn: &mut Turn) -> Option<()> {
    let Turn { id, ply, played, limit_ms, budget_ms, clock_ms, moves_to_go, state, legal } = turn;
    let mut line = Reader(line);
    *id = line.skip(r#"{"type":"turn","id":"#)?.number()?;
    *ply = line.skip(r#","ply":"#)?.number()?.try_into().ok()?;
    line.skip(r#","played":["#)?;
    let mut count = 0;
    while line.skip("]").is_none() {
        let text = if count == 0 { line.string()? } else { line.skip(",")?.string()? };
        match played.get_mut(count) {
            Some(old) => text.clone_into(old),
            None => played.push(text.into()),
        }
        count += 1;
    }
    played.truncate(count);
    (*limit_ms, *budget_ms) = match line.skip(r#","limit_ms":"#) {
        Some(line) => (Some(line.number()?), Some(line.skip(r#","budget_ms":"#)?.number()?)),
        None => (None, None),
    };
    (*clock_ms, *moves_to_go, *state, *legal) = (None, None, None, None);
    (line.0 == b"}\n").then_some(())
}

/// The id and the move of a reply, without its newline.
pub(crate) fn read_move(line: &[u8]) -> Option<(u64, &str)> {
    let mut line = Reader(line);
    let id = line.skip(r#"{"type":"move","id":"#)?.number()?;
    let text = line.skip(r#","move":"#)?.string()?;
    (line.0 == b"}").then_some((id, text))
}

/// Whether JSON writes `byte` as itself inside a string.
fn is_plain(byte: u8) -> bool {
    byte >= b' ' && byte != b'"' && byte != b'\\'
}

struct Writer<'a>(&'a mut Vec<u8>);

impl Writer<'_> {
    #[inline]
    fn raw(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    fn number(&mut self, number: u64) {
        self.any(&number);
    }

    fn string(&mut self, text: &str) {
        if text.bytes().all(is_plain) {
            self.raw("\"").raw(text).raw("\"");
        } else {
            self.any(&text);
        }
    }

    fn strings(&mut self, texts: &[String]) {
        self.raw("[");
        for (index, text) in texts.iter().enumerate() {
            if index > 0 {
                self.raw(",");
            }
            self.string(text);
        }
        self.raw("]");
    }

    fn any(&mut self, value: &impl Serialize) {
        serde_json::to_writer(&mut *self.0, value).expect("a message is plain data");
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    fn skip(&mut self, text: &str) -> Option<&mut Self> {
        self.0 = self.0.strip_prefix(text.as_bytes())?;
        Some(self)
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.iter().take_while(|&&byte| wanted(byte)).count());
        taken
    }

    fn number(&mut self) -> Option<u64> {
        match self.take_while(|byte| byte.is_ascii_digit()) {
            [] | [b'0', _, ..] => None,
            digits => digits.iter().try_fold(0_u64, |number, digit| {
                number.checked_mul(10)?.checked_add((digit - b'0').into())
            }),
        }
    }

    fn string(&mut self) -> Option<&'a str> {
        let text = self.skip("\"")?.take_while(is_plain);
        self.skip("\"")?;
        str::from_utf8(text).ok()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::framing::write_line;
    use crate::{Reply, Request};

    const TEXTS: [&str; 6] = ["", "e2e4", "é\u{7f}", "a\"b", "a\\", "\n\u{1}"];
    const NUMBERS: [u64; 4] = [0, 9, 1000, u64::MAX];

    fn by_serde(message: &impl Serialize) -> Vec<u8> {
        let mut line = Vec::new();
        write_line(&mut line, message);
        line
    }

    fn bare_turn(number: u64, moves: usize) -> Turn {
        let played = TEXTS[..moves].iter().map(|&text| text.into()).collect();
        let limit_ms = (number > 0).then_some(number);
        Turn { id: number, ply: 7, played, limit_ms, budget_ms: limit_ms, ..Turn::default() }
    }

    /// `line` with each byte in turn left out, doubled or replaced.
    fn misspellings(line: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        (0..line.len()).flat_map(move |at| {
            [&b""[..], &[line[at]; 2], b"0", b",", b"\"", b"\\", b"\t", b"\xff"]
                .map(|instead| [&line[..at], instead, &line[at + 1..]].concat())
        })
    }

    #[test]
    fn the_bytes_written_are_serdes() {
        for (number, moves) in NUMBERS.into_iter().flat_map(|n| (0..6).map(move |m| (n, m))) {
            let bare = bare_turn(number, moves + 1);
            let full = Turn {
                clock_ms: Some([("x".into(), number)].into()),
                state: Some(json!({"board": TEXTS})),
                legal: Some(bare.played[..moves].to_vec()),
                ..bare.clone()
            };
            for turn in [bare, full] {
                let mut line = Vec::new();
                turn.write_line(&mut line);
                assert_eq!(line, by_serde(&Request::Turn(turn)));
            }
            let mut line = Vec::new();
            write_move(&mut line, number, TEXTS[moves]);
            assert_eq!(line, by_serde(&Reply::Move { id: number, text: TEXTS[moves].into() }));
        }
    }

    #[test]
    fn a_turn_is_read_as_serde_reads_it_or_not_at_all() {
        let mut read = Turn { legal: Some(Vec::new()), ..bare_turn(5, 6) };
        for (number, moves) in NUMBERS.into_iter().zip([3, 0, 2, 1]) {
            let line = by_serde(&Request::Turn(bare_turn(number, moves)));
            assert_eq!(read_turn(&line, &mut read), Some(()));
            assert_eq!(read, bare_turn(number, moves));
            for line in misspellings(&line) {
                if read_turn(&line, &mut read).is_some() {
                    assert_eq!(read, serde_json::from_slice(&line).unwrap());
                }
            }
        }
    }

    #[test]
    fn a_move_is_read_as_serde_reads_it_or_not_at_all() {
        for id in NUMBERS {
            let line = by_serde(&Reply::Move { id, text: "é2".into() });
            assert_eq!(read_move(line.trim_ascii()), Some((id, "é2")));
            for line in misspellings(line.trim_ascii()) {
                if let Some((id, text)) = read_move(&line) {
                    let reply = Reply::Move { id, text: text.into() };
                    assert_eq!(reply, serde_json::from_slice(&line).unwrap());
                }
            }
        }
    }
}
