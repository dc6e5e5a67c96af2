//! Recognising a line that was meant as a reply but is not one.

use bot_arbiter_protocol::internal::{EngineLine, read_ask};
use memchr::memmem;

/// A longer line is not looked into: no reply is anywhere near this long.
const LONGEST_ATTEMPT: usize = 4096;

/// Why an attempt at a reply did not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mistake {
    /// `{'type': 'ready'}`
    PythonDict,
    /// `{type: ready}`, or anything else that opens a brace and does not parse.
    BrokenJson,
    /// `map[type:ready]`, `#hasheq((type . ready))`, `[object Object]`
    Native,
    /// `{"Type":"ready"}`
    CapitalKey,
    /// `{` on a line of its own.
    SeveralLines,
    /// `"{\"type\":\"ready\"}"`, `b'{"type":"ready"}'`
    Quoted,
    /// `thinking...{"type":"ready"}`
    AfterOtherText,
    Utf16,
    NotUtf8,
    /// `{"move":"a1"}`
    NoType,
    /// `{"type":"MOVE","move":"a1"}`
    WrongType,
    /// `a1`
    BareMove,
    /// `ready`
    BareReady,
    NoNewline,
}

impl Mistake {
    /// Whether a debug print could look the same, so that better evidence outranks it.
    pub(super) fn is_ambiguous(self) -> bool {
        matches!(
            self,
            Self::SeveralLines | Self::NoType | Self::BareMove | Self::BareReady | Self::Native
        )
    }

    /// The mistake in a whole line that was `parsed` as no reply.
    pub(super) fn in_line(
        line: &[u8],
        parsed: &EngineLine,
        is_legal: &dyn Fn(&str) -> bool,
    ) -> Option<Self> {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
        let has = |needle: &str| memmem::find(line, needle.as_bytes()).is_some();
        if line.len() > LONGEST_ATTEMPT {
            return None;
        } else if *parsed == EngineLine::OtherMessage {
            return (!has("\"info\"") && !has("\"ask\"") && has_wrong_type(line))
                .then_some(Self::WrongType);
        } else if line.contains(&0) {
            return has("t\0y\0p\0e").then_some(Self::Utf16);
        }
        let names_reply = || has("move") || has("ready") || has("resign");
        match line {
            b"{" => Some(Self::SeveralLines),
            b"[object Object]" => Some(Self::Native),
            // An engine that prints the requests it gets is only debugging.
            _ if has("turn") && has("played") || has("start") && has("protocol") => None,
            [b'{', ..] if !names_reply() && !has("type") => None,
            [b'{', ..] if str::from_utf8(line).is_err() => Some(Self::NotUtf8),
            [b'{', b'\'', ..] => Some(Self::PythonDict),
            [b'{', b'"', .., b','] => Some(Self::SeveralLines),
            [b'{', ..] if has("\"Type\"") && !has("\"type\"") => Some(Self::CapitalKey),
            [b'{', ..] if serde_json::from_slice::<serde::de::IgnoredAny>(line).is_ok() => {
                Some(Self::NoType)
            }
            [b'{', ..] => Some(Self::BrokenJson),
            [b'"' | b'\'', b'{', ..] | [b'b', b'\'', b'{', ..] if names_reply() => {
                Some(Self::Quoted)
            }
            _ if is_native(line) && has("type") && names_reply() => Some(Self::Native),
            _ if line.ends_with(b"}") && has("{\"") && has("\"type\"") && names_reply() => {
                Some(Self::AfterOtherText)
            }
            _ if line.len() > 32 => None,
            _ => {
                let word =
                    str::from_utf8(line).ok()?.trim_matches(['"', '\'']).to_ascii_lowercase();
                match word.strip_prefix("bestmove ").or(word.strip_prefix("move ")) {
                    _ if word == "ready" => Some(Self::BareReady),
                    after_verb => is_legal(after_verb.unwrap_or(&word)).then_some(Self::BareMove),
                }
            }
        }
    }

    /// The mistake in output that no newline has ended. An engine that `has_asked` in this turn ends
    /// its questions, and the deadline has only cut one short.
    pub(super) fn in_unfinished(bytes: &[u8], has_asked: bool) -> Option<Self> {
        match EngineLine::from_line(bytes) {
            EngineLine::Reply(_) | EngineLine::Malformed(_) => Some(Self::NoNewline),
            _ if has_asked => None,
            _ if read_ask(bytes).is_some() => Some(Self::NoNewline),
            // A reply that was cut short is no sign of broken JSON, or of more lines.
            parsed => Self::in_line(bytes, &parsed, &|_| false)
                .filter(|mistake| !matches!(mistake, Self::BrokenJson | Self::SeveralLines)),
        }
    }
}

/// Whether a line opens as Go, Racket or Rust's serde_json print a map of their own.
fn is_native(line: &[u8]) -> bool {
    ["map[", "#hash", "'#hash", "Object {"].iter().any(|open| line.starts_with(open.as_bytes()))
}

/// Whether a message of an unknown type would be a reply if its type were right.
fn has_wrong_type(line: &[u8]) -> bool {
    let Ok(message) = serde_json::from_slice::<serde_json::Value>(line) else { return false };
    let kind = message["type"].as_str().unwrap_or_default().to_ascii_lowercase();
    ["ready", "move", "resign"].contains(&kind.trim())
        || message["move"].is_string() && message["id"].is_number()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mistake(line: &[u8]) -> Option<Mistake> {
        Mistake::in_line(line, &EngineLine::from_line(line), &|text| text == "a1")
    }

    #[test]
    fn each_kind_of_attempt_is_told_apart() {
        let utf16: Vec<u8> =
            r#"{"type":"ready"}"#.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (line, expected) in [
            (&b"{'type': 'ready'}"[..], Mistake::PythonDict),
            (b"{ type: 'ready' }", Mistake::BrokenJson),
            (br#"{"type":"move","id":1,"move":a1}"#, Mistake::BrokenJson),
            (b"{\r", Mistake::SeveralLines),
            (br#""{\"type\":\"ready\"}""#, Mistake::Quoted),
            (br#"thinking...{"type":"ready"}"#, Mistake::AfterOtherText),
            (&utf16, Mistake::Utf16),
            (b"{\"type\":\"ready\",\"name\":\"Ren\xe9\"}", Mistake::NotUtf8),
            (br#"{"id":1,"move":"a1"}"#, Mistake::NoType),
            (br#"{"type":"READY"}"#, Mistake::WrongType),
            (br#"{"type":"turn","id":1,"move":"a1"}"#, Mistake::WrongType),
            (br#"{"type": "move","#, Mistake::SeveralLines),
            (br#"{"Type":"ready"}"#, Mistake::CapitalKey),
            (b"map[type:ready]", Mistake::Native),
            (br#"'#hasheq((type . "ready"))"#, Mistake::Native),
            (br#"Object {"type": String("ready")}"#, Mistake::Native),
            (b"A1", Mistake::BareMove),
            (b"\"a1\"", Mistake::BareMove),
            (b"ready", Mistake::BareReady),
        ] {
            assert_eq!(mistake(line), Some(expected), "{}", line.escape_ascii());
        }
    }

    #[test]
    fn a_debug_print_is_no_attempt() {
        for line in [
            &b"thinking about a1"[..],
            b"{'a1': 3, 'b2': 5}",
            b"{'type': 'turn', 'id': 1, 'played': [], 'state': {'to_move': 'x'}}",
            br#"{"type":"info","text":"best move so far"}"#,
            b"\xff\xfe\x00",
            b"42",
        ] {
            assert_eq!(mistake(line), None, "{}", line.escape_ascii());
        }
    }

    #[test]
    fn a_question_that_is_cut_short_anywhere_is_no_mistake() {
        let question = br#"{"type":"ask","id":1,"moves":["a1"]}"#;
        for length in 0..=question.len() {
            assert_eq!(Mistake::in_unfinished(&question[..length], true), None, "{length}");
        }
    }
}
