//! The words for each mistake: what it means, then what to do, in the engine's own language.

use bot_arbiter_protocol::internal::FieldError;

use super::mistake::Mistake;
use super::timeout::Cause;
use super::trace::{Kind, Trace};
use crate::entrant::{Fixes, IdleCause, Language, language};
use crate::process::{CrashKind, Exit};

const READY: &str = r#"{"type":"ready"}"#;
const MOVE: &str = r#"{"type":"move","id":ID,"move":"MOVE"}"#;
const LEGAL_MOVES_SHOWN: usize = 12;

/// Writes advice, as a few short lines, for an engine in this language, if that is known.
pub(super) struct Adviser(pub(super) Option<&'static Language>);

impl Adviser {
    fn fixes(&self) -> Option<&'static Fixes> {
        self.0?.fixes.as_ref()
    }

    /// The fix in the engine's language, or else in `general` terms.
    fn fix(&self, pick: fn(&Fixes) -> &'static str, general: &str) -> String {
        match self.0.zip(self.fixes()) {
            Some((language, fixes)) => format!("In {}, {}.", language.name, pick(fixes)),
            None => general.into(),
        }
    }

    fn flush(&self) -> String {
        self.fix(
            |f| f.flush,
            "After each line, flush stdout, as fflush(stdout) does in C and $| = 1 in Perl.",
        )
    }

    pub(super) fn debug_print(&self) -> Vec<String> {
        let fix = self.fix(|f| f.stderr, "");
        let advice =
            format!("Only replies belong on stdout; print everything else to stderr. {fix}");
        vec![advice.trim().into()]
    }

    pub(super) fn mistake(&self, mistake: Mistake) -> Vec<String> {
        let json =
            || self.fix(|f| f.json, "Use a JSON library, and have it write one compact line.");
        let utf8 = || self.fix(|f| f.utf8, "Set the encoding of stdout to UTF-8.");
        let forms = || format!("Answer start with {READY} and each turn with {MOVE}.");
        let (meaning, fix) = match mistake {
            Mistake::PythonDict if self.fixes().is_some() && self.0 != Some(&language::PYTHON) => {
                ("That has single quotes, but JSON has double quotes.", json())
            }
            Mistake::Native => {
                ("That is how the language prints a value, which is not JSON.", json())
            }
            Mistake::CapitalKey => {
                ("That object has \"Type\", but every key is lower case.", json())
            }
            Mistake::PythonDict => (
                "That is a Python dict, not JSON, which has double quotes.",
                "Print json.dumps(reply) instead.".into(),
            ),
            Mistake::BrokenJson => ("That is not one valid JSON object.", json()),
            Mistake::SeveralLines => {
                ("Its JSON is spread over several lines, but a reply is one line.", json())
            }
            Mistake::Quoted => ("That is a string with JSON inside it, not a JSON object.", json()),
            Mistake::AfterOtherText => (
                "Something else was printed on the same line as the reply.",
                self.debug_print().concat(),
            ),
            Mistake::Utf16 => ("Its output is UTF-16, but the protocol is UTF-8.", utf8()),
            Mistake::NotUtf8 => ("That line is not valid UTF-8.", utf8()),
            Mistake::NoType => (
                "That object has no \"type\". If it is only for debugging, print it to stderr.",
                forms(),
            ),
            Mistake::WrongType => {
                ("That \"type\" is not one of a reply's, which are lower case.", forms())
            }
            Mistake::BareMove => (
                "That is a bare move, but a reply is a JSON object.",
                format!("Write {MOVE}, with the turn's id."),
            ),
            Mistake::BareReady => ("That is a bare word, but a reply is a JSON object.", forms()),
            Mistake::NoNewline => (
                "Its reply has no newline after it, so the line never ended.",
                self.fix(|f| f.newline, "End each reply with a newline, then flush."),
            ),
        };
        vec![meaning.into(), fix]
    }

    pub(super) fn timeout(&self, cause: Cause, starting: bool) -> Vec<String> {
        let expected = if starting { READY } else { MOVE };
        let hurry = match starting {
            true => "Do less before answering start, or allow more with --startup.",
            false => "Stop thinking after the turn's budget_ms, or allow more with --move-time.",
        };
        let lines = |lines: &[&str]| lines.iter().map(|&line| line.to_owned()).collect();
        match cause {
            Cause::ClosedInput => lines(&["It closed its stdin, so it never got the request."]),
            Cause::NotReading => lines(&[
                "It had not read the request: it is not reading stdin, or was still busy with something else.",
                "Read one line, answer it, and read the next.",
            ]),
            Cause::Computing => lines(&["It was still computing, or is stuck in a loop.", hurry]),
            Cause::Printing => lines(&[
                "It was still computing. No line that it printed was a reply, and printing earns no time.",
                hurry,
            ]),
            Cause::Asking(count) => lines(&[
                &format!(
                    "It was still searching, at question {count} of this turn. Answering is on its clock."
                ),
                hurry,
            ]),
            Cause::IgnoringAnswers => lines(&[
                "It went on asking without reading the answers, until the arbiter could write no more.",
                "Read each answer before asking much further.",
            ]),
            Cause::Idle(IdleCause::Late) => lines(&["Its reply came, but too late.", hurry]),
            Cause::Idle(IdleCause::UntilEndOfInput) if starting => self.delayed_ready(),
            Cause::Idle(IdleCause::UntilEndOfInput) => lines(&[
                "Its reply arrived only once its input was closed, so stdout is not being flushed.",
                &self.flush(),
            ]),
            Cause::Idle(IdleCause::NoNewline) => {
                let mut advice = self.mistake(Mistake::NoNewline);
                if self.fixes().is_some_and(|fixes| fixes.buffers) {
                    advice.push(format!("It must also flush stdout. {}", self.flush()));
                }
                advice
            }
            Cause::Idle(IdleCause::NoReply) => lines(&[
                "It read the request and went back to waiting for input, so it wrote no reply or did not flush it.",
                &format!("Write {expected} to stdout. {}", self.flush()),
            ]),
            Cause::Idle(IdleCause::Unknown) => lines(&[
                "It was not computing: it was asleep, or waiting for something.",
                &format!("It must write {expected} to stdout within the limit."),
            ]),
        }
    }

    /// Before the first reply, two mistakes look the same. The language's likelier one goes first.
    fn delayed_ready(&self) -> Vec<String> {
        let read =
            self.fix(|f| f.read_line, "Read one line at a time, and answer before reading on.");
        let unflushed = ("stdout is not being flushed", self.flush());
        let greedy = ("it reads all of stdin before answering", read);
        let buffers = self.fixes().is_none_or(|fixes| fixes.buffers);
        let [(likely, fix), (other, other_fix)] =
            if buffers { [unflushed, greedy] } else { [greedy, unflushed] };
        vec![
            format!(
                "Its reply arrived only once its input was closed, most likely because {likely}."
            ),
            fix,
            format!("Otherwise {other}. {other_fix}"),
        ]
    }

    /// Advice for an engine that died with this report, in the language that wrote it.
    pub(super) fn trace(trace: &Trace) -> Vec<String> {
        let fix = |pick| Self(Some(trace.language)).fix(pick, "");
        let look = || "The trace above gives the file and the line.".to_owned();
        let (meaning, fix) = match trace.kind {
            Kind::Exception => ("It died of an uncaught exception.", look()),
            Kind::Panic => ("It died of a panic.", look()),
            Kind::Missing => ("A module or class that it needs is missing.", fix(|f| f.missing)),
            Kind::Syntax => {
                ("Its source has a syntax error, or does not compile.", fix(|f| f.syntax))
            }
            Kind::EndOfInput => ("It read past the end of its input.", fix(|f| f.end_of_input)),
            Kind::Recursion => (
                "It ran out of stack.",
                "Look for recursion that never ends, such as a search with no limit of depth."
                    .into(),
            ),
        };
        vec![meaning.into(), fix]
    }

    /// Advice for an engine that died with no report.
    pub(super) fn crash(exit: Option<Exit>) -> Option<String> {
        let advice = match exit {
            None => "Keep stdout open until the input ends.",
            Some(Exit::Code(0)) => {
                "It exited before the game was over. Keep reading requests until the input ends."
            }
            Some(Exit::Code(127)) => {
                "That code usually means that a command or a shared library was not found."
            }
            Some(Exit::Code(code @ (134 | 136 | 139))) => {
                let signal = Exit::Signal(code - 128);
                let meaning = Self::crash(Some(signal))?;
                return Some(format!(
                    "A shell gives that code when its program is {signal}. {meaning}"
                ));
            }
            Some(other) => match other.crash_kind()? {
                CrashKind::IllegalInstruction => {
                    "That is an illegal instruction: look for a function that returns no value, or a build for another processor."
                }
                CrashKind::BadAccess => {
                    "That is a bad memory access: look for an index out of range, a null pointer or endless recursion."
                }
                CrashKind::Aborted => {
                    "It aborted, as on a failed assertion or an uncaught exception."
                }
                CrashKind::Arithmetic => "That is an arithmetic error, such as dividing by zero.",
                CrashKind::MissingLibrary => {
                    "A DLL that it needs was not found. Put it beside the program, or link with -static."
                }
                CrashKind::Killed => {
                    "The arbiter did not send that signal. The system does when memory runs out."
                }
                CrashKind::Stopped => return None,
            },
        };
        Some(advice.into())
    }

    pub(super) fn reused(games: u64) -> String {
        format!(
            "This was game {games} of one process. If a replay, which starts afresh, shows no \
             fault, look for state left over from an earlier game."
        )
    }

    pub(super) fn answer_start() -> Vec<String> {
        vec![format!("Answer start with {READY}, and move only when a turn arrives.")]
    }

    pub(super) fn answer_turn() -> Vec<String> {
        vec![format!("Send ready once, for start, and answer each turn with {MOVE}.")]
    }

    pub(super) fn wrong_id(sent: u64, asked: u64) -> Vec<String> {
        let stale =
            "That id is stale: it answers an earlier turn. Reply exactly once to each turn.";
        let copy = "Copy the id from the turn that is being answered.";
        if (1..asked).contains(&sent) { vec![stale.into(), copy.into()] } else { vec![copy.into()] }
    }

    /// A fault's detail and advice for a `line` that is a reply with a flaw.
    pub(super) fn field_error(field_error: FieldError, line: &[u8]) -> (String, Vec<String>) {
        let FieldError { field, expected, missing, .. } = field_error;
        let detail = match missing {
            true => format!("it has no \"{field}\""),
            false => format!("\"{field}\" must be {expected}"),
        };
        let reply: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        let advice = match field {
            "id" => format!("Copy the turn's id into the reply, as a number: {MOVE}."),
            "move" => coordinates(&reply.get("move").unwrap_or(&reply).to_string(), missing)
                .unwrap_or_else(|| format!("Write {MOVE}, with one of the turn's legal moves.")),
            "omit" => r#"Write "omit":["state","legal"], or either of the two."#.into(),
            _ => format!("Give \"{field}\" as {expected}."),
        };
        (detail, vec![advice])
    }

    pub(super) fn illegal_move(text: &str, refusal: &str, legal: &[String]) -> Vec<String> {
        let text = text.trim().to_ascii_lowercase();
        let swapped = swap_axes(&text).filter(|other| *other != text && legal.contains(other));
        let swapped = swapped.map(|other| {
            format!(
                "Are x and y swapped? Then it meant {other}, which is legal. The letter is x, the \
                 number is y + 1, and a state's rows are indexed [y][x]."
            )
        });
        let mut shown = legal[..legal.len().min(LEGAL_MOVES_SHOWN)].join(" ");
        if legal.len() > LEGAL_MOVES_SHOWN {
            shown += &format!(" and {} more", legal.len() - LEGAL_MOVES_SHOWN);
        }
        // A game that says the cell is taken has understood the numbers.
        let misread = !text.contains(char::is_alphabetic) && !refusal.ends_with("is taken");
        let hint = coordinates(&text, false).filter(|_| misread);
        hint.or(swapped).into_iter().chain([format!("The legal moves were: {shown}")]).collect()
    }
}

/// Advice for a `text` that gives a cell as two numbers. If it is a `whole_reply`, its `x` and
/// `y` or the like stand beside an id.
fn coordinates(text: &str, whole_reply: bool) -> Option<String> {
    let rule = "A cell is named by a letter for x and the number y + 1";
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<u8> = numbers.map(str::parse).collect::<Result<_, _>>().ok()?;
    match numbers[..] {
        [_, _, _, ..] if whole_reply => {}
        [x @ 0..26, y @ 0..26] if !whole_reply => {
            let name = cell_name(x, y);
            return Some(format!(
                "Those are coordinates, but a move is a string. {rule}: ({x}, {y}) is \"{name}\"."
            ));
        }
        _ => return None,
    }
    Some(format!("A move is one string, not coordinates. {rule}: (2, 5) is \"c6\"."))
}

fn cell_name(x: u8, y: u8) -> String {
    format!("{}{}", char::from(b'a' + x), y + 1)
}

/// `text` with the x and y of each cell name in it exchanged.
fn swap_axes(text: &str) -> Option<String> {
    let mut swapped = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        if first.is_ascii_lowercase() && !digits.is_empty() {
            let y = digits.parse::<u8>().ok()?.checked_sub(1).filter(|y| *y < 26)?;
            swapped += &cell_name(y, first as u8 - b'a');
            rest = after;
        } else {
            swapped.push(first);
        }
    }
    Some(swapped)
}
