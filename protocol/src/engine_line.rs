//! Classifies a line of an engine's stdout, whatever its bytes.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use crate::{Ask, MAX_ASKED_MOVES, Options, Ready, Reply, fast_path};

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The kind of one line from an engine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EngineLine {
    /// A well-formed `ready`, `move`, `resign` or `error`.
    Reply(Reply),
    /// A `ready`, `move`, `resign` or `error` with a field that is missing or of the wrong kind.
    Malformed(FieldError),
    /// A JSON object of any other `type`, such as `info`. It is not a reply.
    OtherMessage,
    /// A line that is not a protocol message, such as a debug print.
    NotAMessage,
}

/// What is wrong with a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FieldError {
    /// The field at fault.
    pub field: &'static str,
    /// What the field must hold, in words.
    pub expected: &'static str,
    /// Whether the field is absent or null, as opposed to being of the wrong kind.
    pub missing: bool,
}

/// The fields of all replies, left as text. Unlike a tree of values, that takes no memory and no
/// stack however large or deep the line is.
#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    r#type: std::borrow::Cow<'a, str>,
    id: Option<&'a RawValue>,
    r#move: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    omit: Option<&'a RawValue>,
    text: Option<&'a RawValue>,
    moves: Option<&'a RawValue>,
    children: Option<&'a RawValue>,
    seed: Option<&'a RawValue>,
    state: Option<&'a RawValue>,
}

impl EngineLine {
    /// Classifies `line`. A byte order mark and surrounding white space are ignored.
    pub fn from_line(line: &[u8]) -> Self {
        match fast_path::read_move(line) {
            Some((id, text)) => Self::Reply(Reply::Move { id, text: text.into() }),
            None => Self::from_any_line(line),
        }
    }

    fn from_any_line(line: &[u8]) -> Self {
        let Some(fields) = Fields::of(line) else { return Self::NotAMessage };
        match Fields::reply(&fields) {
            Ok(Some(reply)) => Self::Reply(reply),
            Ok(None) => Self::OtherMessage,
            Err(flaw) => Self::Malformed(flaw),
        }
    }
}

/// The question on `line`, or what is wrong with it, unless the line is no question.
pub fn read_ask(line: &[u8]) -> Option<Result<Ask, FieldError>> {
    Fields::of(line).filter(|fields| fields.r#type == "ask").map(|fields| fields.ask())
}

impl<'a> Fields<'a> {
    fn of(line: &'a [u8]) -> Option<Self> {
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii();
        serde_json::from_str(str::from_utf8(line).ok().filter(|text| text.starts_with('{'))?).ok()
    }

    fn ask(&self) -> Result<Ask, FieldError> {
        const MOVES: &str = "an array of up to 10,000 strings";
        if self.r#move.is_some() {
            let expected = "left out: a question has \"moves\", an array";
            return Err(FieldError { field: "move", expected, missing: false });
        }
        // They are counted first, which takes no memory.
        if optional::<Vec<IgnoredAny>>(self.moves, "moves", MOVES)?.len() > MAX_ASKED_MOVES {
            return Err(FieldError { field: "moves", expected: MOVES, missing: false });
        }
        Ok(Ask {
            id: self.id()?,
            moves: optional(self.moves, "moves", MOVES)?,
            children: optional(self.children, "children", "true or false")?,
            omit: optional(self.omit, "omit", "an array of strings")?,
            seed: optional(self.seed, "seed", "a whole number from 0 to 2^64 - 1")?,
            state: optional::<Option<Options>>(self.state, "state", "an object")?.map(Into::into),
        })
    }

    fn reply(&self) -> Result<Option<Reply>, FieldError> {
        Ok(Some(match &*self.r#type {
            "move" => {
                Reply::Move { id: self.id()?, text: required(self.r#move, "move", "a string")? }
            }
            "resign" => Reply::Resign { id: self.id()? },
            "error" => Reply::Error { text: required(self.text, "text", "a string")? },
            "ready" => Reply::Ready(Ready {
                // A name decides nothing, so one of the wrong kind is only dropped.
                name: required(self.name, "name", "a string").ok(),
                omit: optional(self.omit, "omit", "an array of strings")?,
            }),
            _ => return Ok(None),
        }))
    }

    /// The reply's id. `1.0` is read as 1, for languages with only one kind of number.
    fn id(&self) -> Result<u64, FieldError> {
        let whole = |raw: &RawValue| {
            let text = raw.get();
            text.strip_suffix(".0").unwrap_or(text).parse().ok()
        };
        self.id.and_then(whole).map_or_else(|| required(self.id, "id", "a whole number"), Ok)
    }
}

fn required<'a, T: Deserialize<'a>>(
    raw: Option<&'a RawValue>,
    field: &'static str,
    expected: &'static str,
) -> Result<T, FieldError> {
    let flaw = FieldError { field, expected, missing: raw.is_none() };
    serde_json::from_str(raw.ok_or(flaw)?.get()).map_err(|_| flaw)
}

fn optional<'a, T: Deserialize<'a> + Default>(
    raw: Option<&'a RawValue>,
    field: &'static str,
    expected: &'static str,
) -> Result<T, FieldError> {
    raw.map_or_else(|| Ok(T::default()), |raw| required(Some(raw), field, expected))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Part;

    fn parse(line: &str) -> EngineLine {
        EngineLine::from_line(line.as_bytes())
    }

    #[test]
    fn a_move_is_heard_however_it_is_dressed() {
        let deep = format!("{}{}", "[".repeat(400_000), "]".repeat(400_000));
        for line in [
            r#"{"type":"move","id":1,"move":"a1"}"#,
            "\u{feff}{\"type\":\"move\",\"id\":1,\"move\":\"a1\"}\r",
            r#"  { "move": "\u00611", "id": 1.0, "type": "m\u006fve", "name": 3 }"#,
            &format!(r#"{{"type":"move","id":1,"move":"a1","extra":{deep}}}"#),
        ] {
            assert_eq!(parse(line), EngineLine::Reply(Reply::Move { id: 1, text: "a1".into() }));
        }
    }

    #[test]
    fn a_flawed_reply_names_its_field() {
        for (line, field, missing) in [
            (r#"{"type":"move","move":"a1"}"#, "id", true),
            (r#"{"type":"move","id":"1","move":"a1"}"#, "id", false),
            (r#"{"type":"move","id":1.5,"move":"a1"}"#, "id", false),
            (r#"{"type":"move","id":1,"move":null}"#, "move", true),
            (r#"{"type":"move","id":1,"move":[0,0]}"#, "move", false),
            (r#"{"type":"resign"}"#, "id", true),
            (r#"{"type":"error"}"#, "text", true),
            (r#"{"type":"ready","omit":"state"}"#, "omit", false),
        ] {
            let EngineLine::Malformed(flaw) = parse(line) else { panic!("{line} is flawed") };
            assert_eq!((flaw.field, flaw.missing), (field, missing), "{line}");
        }
    }

    #[test]
    fn what_is_not_a_reply_decides_nothing() {
        assert_eq!(parse(r#"{"type":"info","depth":"deep"}"#), EngineLine::OtherMessage);
        assert_eq!(parse(r#"{"type":"gossip"}"#), EngineLine::OtherMessage);
        let deep = "[".repeat(1_000_000);
        for line in ["", "a1", r#"["move",1,"a1"]"#, "{'type': 'ready'}", r#"{"id":1}"#, &deep] {
            assert_eq!(parse(line), EngineLine::NotAMessage);
        }
        assert_eq!(
            EngineLine::from_line(b"{\"type\":\"ready\",\"name\":\"\xff\"}"),
            EngineLine::NotAMessage
        );
    }

    #[test]
    fn an_unknown_part_may_be_omitted() {
        let ready = Ready { name: None, omit: vec![Part::Legal, Part::Unknown] };
        let line = r#"{"type":"ready","omit":["legal","weather"]}"#;
        assert_eq!(parse(line), EngineLine::Reply(Reply::Ready(ready)));
    }
}
