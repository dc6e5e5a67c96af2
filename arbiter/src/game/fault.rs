//! What an engine did to forfeit a game, with the evidence.

use std::fmt::Write;
use std::time::Duration;

use bot_arbiter_games::IllegalMove;
use serde::{Deserialize, Serialize};

use crate::config::show_duration;
use crate::text::{Inert, excerpt};

/// A way to forfeit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// No reply in time.
    Timeout,
    /// A move that the rules refuse.
    IllegalMove,
    /// A reply that is out of place, lacks a field or has the wrong id.
    BadMessage,
    /// The engine exited, closed its output or reported an error.
    Crash,
    /// A line of stdout passed the limit.
    OutputLimit,
    /// The engine held more memory than allowed.
    MemoryLimit,
}

impl FaultKind {
    /// The word for this kind of fault in results and records.
    pub const fn reason(self) -> &'static str {
        match self {
            Self::Timeout => "timeout",
            Self::IllegalMove => "illegal_move",
            Self::BadMessage => "bad_message",
            Self::Crash => "crash",
            Self::OutputLimit => "output_limit",
            Self::MemoryLimit => "memory_limit",
        }
    }

    const fn verb_phrase(self) -> &'static str {
        match self {
            Self::Timeout => "lost on time",
            Self::IllegalMove => "played an illegal move",
            Self::BadMessage => "sent a bad message",
            Self::Crash => "crashed",
            Self::OutputLimit => "wrote too long a line",
            Self::MemoryLimit => "used too much memory",
        }
    }
}

/// One forfeit. Its text may hold anything that the engine said: show it through [`Inert`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fault {
    /// The seat that forfeits.
    pub seat: String,
    /// The kind of fault.
    pub reason: FaultKind,
    /// The number of moves that had been played, or none if the engine never got ready.
    #[serde(default)]
    pub ply: Option<u32>,
    /// The particulars, as a clause: "limit 1 s", "b2 is taken".
    #[serde(default)]
    pub detail: String,
    /// What probably caused the fault and what to do, a sentence or two each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub advice: Vec<String>,
    /// The start of the offending line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<String>,
    /// The engine's exit code, if it had exited.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// The name of the signal that ended the engine, unless the arbiter sent it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub signal: Option<String>,
    /// For a timeout, the wall time of the request, up to the reply or the verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wall_us: Option<u64>,
    /// The processor time that the engine used in that time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cpu_us: Option<u64>,
    /// How much of that time the engine was waiting for a core, which is not charged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waited_us: Option<u64>,
    /// The last lines of the engine's stderr.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    /// The file that holds the engine's exact input, from the run's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
}

impl Fault {
    /// A fault as a player reports it. The referee adds the seat and the ply.
    pub fn new(reason: FaultKind, detail: impl Into<String>) -> Self {
        Self {
            seat: String::new(),
            reason,
            ply: None,
            detail: detail.into(),
            advice: Vec::new(),
            line: None,
            exit_code: None,
            signal: None,
            wall_us: None,
            cpu_us: None,
            waited_us: None,
            stderr: String::new(),
            input: None,
        }
    }

    /// The fault of playing the illegal move `text`. The detail names the move once.
    pub(crate) fn illegal_move(text: &str, IllegalMove(why): IllegalMove) -> Self {
        let text = excerpt(text.trim(), 40);
        let named = !text.is_empty() && why.starts_with(&text);
        Self::new(FaultKind::IllegalMove, if named { why } else { format!("\"{text}\": {why}") })
    }

    /// What happened, in one line that is safe to show: `alice lost on time at move 1 (limit 1 s)`.
    pub fn headline(&self, name: &str) -> String {
        let when = match self.ply {
            Some(ply) => format!("at move {}", u64::from(ply) + 1),
            None => "at start-up".to_owned(),
        };
        let what = format!("{} {} {when}", Inert(name), self.reason.verb_phrase());
        if self.detail.is_empty() { what } else { format!("{what} ({})", Inert(&self.detail)) }
    }

    /// The evidence and the advice, as indented lines that are safe to show.
    pub fn explanation(&self) -> String {
        let mut text = String::new();
        if let (Some(wall), Some(cpu), Some(waited)) = (self.wall_us, self.cpu_us, self.waited_us) {
            let [wall, cpu, waited] =
                [wall, cpu, waited].map(|us| show_duration(Duration::from_micros(us)));
            let _ = writeln!(
                text,
                "  In {wall}, it computed for {cpu} and waited {waited} for a core."
            );
        }
        if let Some(line) = &self.line {
            let _ = writeln!(text, "  It wrote: {}", Inert(&excerpt(line, 200)));
        }
        if !self.stderr.trim().is_empty() {
            text.push_str("  The end of its stderr:\n");
            for line in self.stderr.lines() {
                let _ = writeln!(text, "    | {}", Inert(&excerpt(line, 300)));
            }
        }
        for sentence in &self.advice {
            let _ = writeln!(text, "  {}", Inert(sentence));
        }
        text
    }
}
