//! Grouping an engine's output in one game by the move that it was thinking about.

use std::collections::BTreeMap;

use bot_arbiter_core::internal::{excerpt, plain_text};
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

/// Groups the `transcript` of `seat`, which was asked for a move after each of `turns` others.
pub(super) fn by_phase(
    transcript: &str,
    seat: Seat,
    turns: &[usize],
) -> BTreeMap<Phase, EngineOutput> {
    let mut grouping =
        Grouping { seat, turns, phases: BTreeMap::new(), now: Phase::StartUp, unplaced: None };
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
                let ply = message["ply"].as_u64();
                ply.into_iter().for_each(|ply| grouping.enter(Phase::Turn(ply as usize)));
                continue;
            }
            ("> ", Some("end")) => {
                grouping.enter(Phase::Afterwards);
                continue;
            }
            ("< ", Some("ready" | "move" | "resign")) => continue,
            ("< ", Some("info")) => (Kind::Info, in_words(&message)),
            ("< ", _) => (Kind::Stdout, text.into()),
            ("! ", _) => (Kind::Stderr, text.into()),
            _ if line.starts_with('[') && line.ends_with("left out]") => (Kind::Gap, line.into()),
            _ => continue,
        };
        grouping.add(kind, &text, &message);
    }
    grouping.enter(Phase::Afterwards);
    grouping.phases
}

struct Grouping<'a> {
    seat: Seat,
    turns: &'a [usize],
    phases: BTreeMap<Phase, EngineOutput>,
    now: Phase,
    /// What has followed the gap in a long transcript. Only the next request tells its phase.
    unplaced: Option<EngineOutput>,
}

impl Grouping<'_> {
    fn line(&self, kind: Kind, text: &str) -> TranscriptLine {
        TranscriptLine { seat: self.seat as u8, kind, text: shown(&excerpt(text, LINE_BYTES)) }
    }

    fn add(&mut self, kind: Kind, text: &str, message: &Value) {
        let line = self.line(kind, text);
        let output = self.unplaced.as_mut().unwrap_or(self.phases.entry(self.now).or_default());
        output.lines.push(line);
        if kind == Kind::Info {
            output.score = message["score"].as_f64().or(output.score);
            output.depth = message["depth"].as_u64().or(output.depth);
        } else if kind == Kind::Gap {
            self.unplaced.get_or_insert_default();
        }
    }

    /// Begins the phase `next`. Each turn whose request fell in a gap is told so.
    fn enter(&mut self, next: Phase) {
        let mut last = std::mem::replace(&mut self.now, next);
        let Some(rest) = self.unplaced.take() else { return };
        let (after, turns) = (last, self.turns.iter().map(|&ply| Phase::Turn(ply)));
        for phase in turns.filter(|&phase| after < phase && phase < next) {
            let notice =
                self.line(Kind::Gap, "The log is too long to keep whole, and was cut here.");
            self.phases.entry(phase).or_default().lines.push(notice);
            last = phase;
        }
        let output = self.phases.entry(last).or_default();
        output.lines.extend(rest.lines);
        (output.score, output.depth) = (rest.score.or(output.score), rest.depth.or(output.depth));
    }
}

/// An `info` message's fields, known or not, as `depth 4  score -31  pv a1 c2`.
fn in_words(info: &Value) -> String {
    let fields = info.as_object().into_iter().flatten().filter(|(key, _)| *key != "type");
    let field = |(key, value): (&String, &Value)| match value {
        Value::Array(items) => {
            format!("{key} {}", items.iter().map(plain_text).collect::<Vec<_>>().join(" "))
        }
        _ if key == "text" => plain_text(value),
        _ => format!("{key} {}", plain_text(value)),
    };
    fields.map(field).collect::<Vec<_>>().join("  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(phases: &BTreeMap<Phase, EngineOutput>, ply: usize) -> Vec<&str> {
        phases[&Phase::Turn(ply)].lines.iter().map(|line| line.text.as_str()).collect()
    }

    #[test]
    fn each_turn_in_a_gap_says_so_and_what_follows_goes_to_the_last_of_them() {
        let transcript = "> {\"type\":\"turn\",\"ply\":2}\n! early\n[9 bytes left out]\n! rest\n\
            < {\"type\":\"info\",\"score\":5}\n> {\"type\":\"turn\",\"ply\":8}\n! late\n";
        let phases = by_phase(transcript, Seat::First, &[2, 4, 6, 8]);
        assert_eq!(texts(&phases, 2), ["early", "[9 bytes left out]"]);
        assert!(matches!(texts(&phases, 4)[..], [notice] if notice.contains("was cut")));
        assert_eq!(texts(&phases, 6)[1..], ["rest", "score 5"]);
        assert_eq!([2, 6].map(|ply| phases[&Phase::Turn(ply)].score), [None, Some(5.0)]);
        assert_eq!(texts(&phases, 8), ["late"]);
    }

    #[test]
    fn a_traceback_after_a_flood_stays_with_the_last_turn() {
        let transcript = "> {\"type\":\"turn\",\"ply\":0}\n[9 bytes left out]\n! Traceback\n";
        let phases = by_phase(transcript, Seat::First, &[0]);
        assert_eq!(texts(&phases, 0), ["[9 bytes left out]", "Traceback"]);
    }
}
