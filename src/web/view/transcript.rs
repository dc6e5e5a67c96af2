//! Grouping an engine's output in one game by the move that it was thinking about.

use std::collections::BTreeMap;

use bot_arbiter_core::internal::excerpt;
use bot_arbiter_games::Seat;
use serde::Serialize;
use serde_json::Value;

use super::words::shown;

const LINE_BYTES: usize = 2000;

/// The part of a game in which an engine wrote a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    StartUp,
    /// From the request for the move after this many others, until the next request.
    Turn(usize),
    Afterwards,
}

/// An engine's output during one [`Phase`].
#[derive(Debug, Default)]
pub(super) struct EngineOutput {
    pub(super) lines: Vec<TranscriptLine>,
    /// The last score and depth that the engine reported.
    pub(super) score: Option<f64>,
    pub(super) depth: Option<u64>,
}

#[derive(Debug, Serialize)]
pub(super) struct TranscriptLine {
    seat: u8,
    kind: Kind,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Info,
    Stdout,
    Stderr,
    Gap,
}

pub(super) fn by_phase(transcript: &str, seat: Seat) -> BTreeMap<Phase, EngineOutput> {
    let mut phases: BTreeMap<Phase, EngineOutput> = BTreeMap::new();
    // After the gap in a long transcript, nothing can be placed until the next request.
    let mut now = Some(Phase::StartUp);
    for line in transcript.lines() {
        let (mark, text) = line.split_at_checked(2).unwrap_or(("", line));
        let message: Value = match mark {
            "> " | "< " => {
                serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
            }
            _ => Value::Null,
        };
        let (kind, text) = match (mark, message["type"].as_str()) {
            ("> ", Some("turn")) => {
                now = message["ply"].as_u64().map(|ply| Phase::Turn(ply as usize));
                continue;
            }
            ("> ", Some("end")) => {
                now = Some(Phase::Afterwards);
                continue;
            }
            ("< ", Some("ready" | "move" | "resign")) => continue,
            ("< ", Some("info")) => (Kind::Info, in_words(&message)),
            ("< ", _) => (Kind::Stdout, text.into()),
            ("! ", _) => (Kind::Stderr, text.into()),
            _ if line.starts_with('[') && line.ends_with("left out]") => (Kind::Gap, line.into()),
            _ => continue,
        };
        let Some(phase) = now else { continue };
        let output = phases.entry(phase).or_default();
        let text = shown(&excerpt(text, LINE_BYTES));
        output.lines.push(TranscriptLine { seat: seat as u8, kind, text });
        if kind == Kind::Info {
            output.score = message["score"].as_f64().or(output.score);
            output.depth = message["depth"].as_u64().or(output.depth);
        } else if kind == Kind::Gap {
            now = None;
        }
    }
    phases
}

/// An `info` message's fields, known or not, as `depth 4  score -31  pv a1 c2`.
fn in_words(info: &Value) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let fields = info.as_object().into_iter().flatten().filter(|(key, _)| *key != "type");
    let field = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => {
            format!("{key} {}", items.iter().map(plain).collect::<Vec<_>>().join(" "))
        }
        _ if key == "text" => plain(value),
        _ => format!("{key} {}", plain(value)),
    };
    fields.map(field).collect::<Vec<_>>().join("  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_follows_a_gap_is_not_put_beside_the_move_before_it() {
        let transcript = "> {\"type\":\"turn\",\"ply\":2}\n! early\n[9 bytes left out]\n! unplaced\n\
            < {\"type\":\"info\",\"score\":5}\n> {\"type\":\"turn\",\"ply\":8}\n! late\n";
        let phases = by_phase(transcript, Seat::First);
        let texts = |ply| phases[&Phase::Turn(ply)].lines.iter().map(|line| line.text.as_str());
        assert!(texts(2).eq(["early", "[9 bytes left out]"]));
        assert_eq!(phases[&Phase::Turn(2)].score, None);
        assert!(texts(8).eq(["late"]));
    }
}
