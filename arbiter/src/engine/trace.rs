//! Reading the report that a language's runtime leaves on stderr as a program dies.
//!
//! Each runtime is known by the shape of its report, so an engine behind a wrapper is understood
//! too. A report counts only if it ends the stream: an earlier one was caught and logged.

use crate::entrant::{Language, language};
use crate::game::{Fault, FaultKind};
use crate::text::excerpt;

/// How many lines are shown from the top of a long report, and how many from its bottom.
const TOP_LINES: usize = 12;
const BOTTOM_LINES: usize = 7;
const LINE_BYTES: usize = 300;
/// How many lines an exception's own message may run on for.
const MESSAGE_LINES: usize = 3;

/// The kind of error that a runtime reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Exception,
    Panic,
    /// A module, package or class was not found.
    Missing,
    Syntax,
    EndOfInput,
    Recursion,
}

/// The report at the end of an engine's stderr.
#[derive(Debug)]
pub(super) struct Trace<'a> {
    pub(super) language: &'static Language,
    pub(super) kind: Kind,
    /// The line that says what went wrong.
    pub(super) summary: &'a str,
    /// The report, from its first line that is worth showing.
    lines: Vec<&'a str>,
}

/// Whether `fault` is a crash for want of a module or a class, or of something in one.
pub(crate) fn lacks_package(fault: &Fault) -> bool {
    let is_missing = |trace: Trace<'_>| {
        matches!(trace.kind, Kind::Missing) || trace.summary.starts_with("ImportError")
    };
    fault.reason == FaultKind::Crash && Trace::find(&fault.stderr).is_some_and(is_missing)
}

impl<'a> Trace<'a> {
    pub(super) fn find(stderr: &'a str) -> Option<Self> {
        let lines: Vec<&str> = stderr.trim_end().lines().collect();
        [python, java, dotnet, node, go, rust, racket, cpp]
            .into_iter()
            .find_map(|read| read(&lines))
    }

    fn new(language: &'static Language, kind: Kind, summary: &'a str, lines: &[&'a str]) -> Self {
        Self { language, kind, summary: summary.trim(), lines: lines.to_vec() }
    }

    /// The report without its middle, if the `tail` of stderr has lost its beginning.
    pub(super) fn abridged(&self, tail: &str) -> Option<String> {
        if tail.lines().count() >= self.lines.len() {
            return None;
        }
        let mut shown: Vec<_> = self.lines.iter().map(|line| excerpt(line, LINE_BYTES)).collect();
        if shown.len() > TOP_LINES + BOTTOM_LINES + 1 {
            let middle = TOP_LINES..shown.len() - BOTTOM_LINES;
            let note = format!("[{} lines left out]", middle.len());
            shown.splice(middle, [note]);
        }
        Some(shown.join("\n"))
    }
}

/// Whether a line begins in the first column, as a message does and a stack frame does not.
fn is_outdented(line: &str) -> bool {
    line.starts_with(|c: char| !c.is_whitespace())
}

fn last_starting(lines: &[&str], prefixes: &[&str]) -> Option<usize> {
    lines.iter().rposition(|line| prefixes.iter().any(|prefix| line.starts_with(prefix)))
}

/// The first kind in `signs` whose words are in `text`.
fn classify(text: &str, signs: &[(&str, Kind)]) -> Option<Kind> {
    signs.iter().find(|(words, _)| text.contains(words)).map(|&(_, kind)| kind)
}

/// Python prints the last frame, the exception below it, and nothing but its message after that.
fn python<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let found = |kind, at: usize| Trace::new(&language::PYTHON, kind, lines[at], &lines[at..]);
    let last = lines.last()?;
    if last.contains("python") && last.contains(": No module named ") {
        return Some(found(Kind::Missing, lines.len() - 1));
    }
    let frame = last_starting(lines, &["  File \""])?;
    let at = frame + lines[frame..].iter().position(|line| is_outdented(line))?;
    let kind = match lines[at].split(':').next()? {
        "ModuleNotFoundError" => Kind::Missing,
        "SyntaxError" | "IndentationError" | "TabError" => Kind::Syntax,
        "RecursionError" => Kind::Recursion,
        "EOFError" if lines[at].ends_with("reading a line") => Kind::EndOfInput,
        _ => Kind::Exception,
    };
    (lines.len() - at <= MESSAGE_LINES).then(|| found(kind, at))
}

fn java<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let is_kotlin = lines.iter().any(|line| line.starts_with("\tat ") && line.contains(".kt:"));
    let language = if is_kotlin { &language::KOTLIN } else { &language::JAVA };
    let found = |kind, summary, at: usize| Trace::new(language, kind, summary, &lines[at..]);
    if *lines.last()? == "error: compilation failed" {
        let at = lines.iter().position(|line| line.contains(": error: "))?;
        let missing = lines[at].contains("error: package ");
        return Some(found(if missing { Kind::Missing } else { Kind::Syntax }, lines[at], at));
    }
    let openings = ["Exception in thread \"", "Error: Could not find or load main class"];
    let at = last_starting(lines, &openings)?;
    let is_cause = |line: &&&str| line.starts_with("Caused by: ");
    let others = lines[at..].iter().filter(|line| is_outdented(line) && !is_cause(line));
    if others.count() > MESSAGE_LINES {
        return None;
    }
    let Some((_, thrown)) = lines[at].split_once("\" ") else {
        return Some(found(Kind::Missing, lines[at].trim_start_matches("Error: "), at));
    };
    let cause = lines[at..].iter().rfind(is_cause);
    let root = cause.map_or(thrown, |line| line.trim_start_matches("Caused by: "));
    let signs = [
        ("java.lang.ClassNotFoundException", Kind::Missing),
        ("java.lang.StackOverflowError", Kind::Recursion),
        ("NoSuchElementException: No line found", Kind::EndOfInput),
        ("kotlin.io.ReadAfterEOFException", Kind::EndOfInput),
    ];
    Some(found(classify(root, &signs).unwrap_or(Kind::Exception), root, at))
}

/// .NET prints the exception, any inner one after an arrow, and the frames.
fn dotnet<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let at = last_starting(lines, &["Unhandled exception. ", "Stack overflow."])?;
    let message = lines[at..].iter().filter(|line| is_outdented(line) && !line.starts_with("---"));
    let signs = [("Stack overflow.", Kind::Recursion), ("load file or assembly", Kind::Missing)];
    let kind = classify(lines[at], &signs).unwrap_or(Kind::Exception);
    let summary = lines[at].trim_start_matches("Unhandled exception. ");
    (message.count() <= MESSAGE_LINES)
        .then(|| Trace::new(&language::CSHARP, kind, summary, &lines[at..]))
}

/// Node prints the place and its source line, a caret, the error, its frames, and its version.
fn node<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    lines.last()?.strip_prefix("Node.js v")?;
    let names_error =
        |line: &&str| line.split([':', ' ']).next().is_some_and(|w| w.ends_with("Error"));
    let caret = lines.iter().rposition(|line| line.trim_start().starts_with('^'));
    let at = match caret {
        Some(caret) => caret + 1 + lines[caret + 1..].iter().position(|line| !line.is_empty())?,
        None => lines.iter().rposition(names_error)?,
    };
    let error = lines[at];
    let kind = if error.contains("Cannot find module") || error.contains("Cannot find package") {
        Kind::Missing
    } else if error.contains("Maximum call stack size") {
        Kind::Recursion
    } else if error.starts_with("SyntaxError") && !lines[at..].iter().any(|l| l.contains("JSON")) {
        Kind::Syntax
    } else {
        Kind::Exception
    };
    Some(Trace::new(&language::JAVASCRIPT, kind, error, &lines[at.saturating_sub(4)..]))
}

fn go<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let at = last_starting(lines, &["panic: ", "fatal error: "])?;
    last_starting(&lines[at..], &["goroutine "])?;
    let kind = match lines[at] {
        "fatal error: stack overflow" => Kind::Recursion,
        _ => Kind::Panic,
    };
    Some(Trace::new(&language::GO, kind, lines[at], &lines[at..]))
}

fn rust<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let at = last_starting(lines, &["thread '"])?;
    let found = |kind, summary| Trace::new(&language::RUST, kind, summary, &lines[at..]);
    if lines[at].ends_with("has overflowed its stack") {
        return Some(found(Kind::Recursion, lines[at]));
    }
    let is_backtrace = |line: &str| line.starts_with("note: ") || line == "stack backtrace:";
    let message = lines[at + 1..].iter().filter(|line| is_outdented(line) && !is_backtrace(line));
    let ends_stream = message.count() <= MESSAGE_LINES;
    let summary = lines.get(at + 1).copied().unwrap_or(lines[at]);
    (lines[at].contains(" panicked at ") && ends_stream).then(|| found(Kind::Panic, summary))
}

/// Racket prints one message, with its details and its context indented below it.
fn racket<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let at = lines.iter().rposition(|line| is_outdented(line))?;
    last_starting(&lines[at..], &["  context...:", "  location...:"])?;
    let signs = [
        ("collection not found", Kind::Missing),
        ("cannot open module file", Kind::Missing),
        ("read-syntax:", Kind::Syntax),
        (": bad syntax", Kind::Syntax),
        (": unbound identifier", Kind::Syntax),
    ];
    let eof = lines[at..].contains(&"  given: #<eof>").then_some(Kind::EndOfInput);
    let kind = classify(lines[at], &signs).or(eof).unwrap_or(Kind::Exception);
    Some(Trace::new(&language::RACKET, kind, lines[at], &lines[at..]))
}

fn cpp<'a>(lines: &[&'a str]) -> Option<Trace<'a>> {
    let opening = "terminate called after throwing an instance of ";
    let at = last_starting(lines, &[opening]).filter(|at| lines.len() - at <= MESSAGE_LINES)?;
    let thrown = lines[at][opening.len()..].trim_matches('\'');
    Some(Trace::new(&language::CPP, Kind::Exception, thrown, &lines[at..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_runtime_is_known_by_its_report() {
        for (stderr, language, kind, summary) in [
            (
                "  File \"b.py\", line 1\n    f()\nKeyError: 'x'\n",
                "Python",
                Kind::Exception,
                "KeyError: 'x'",
            ),
            (
                "  File \"b.py\", line 1\nEOFError: Ran out of input",
                "Python",
                Kind::Exception,
                "EOFError: Ran out of input",
            ),
            (
                "Exception in thread \"main\" A\n\tat B.f\nCaused by: C: why\n\t... 1 more",
                "Java",
                Kind::Exception,
                "C: why",
            ),
            (
                "x\n^\n\nSyntaxError: Bad\n    at JSON.parse\n\nNode.js v20",
                "JavaScript",
                Kind::Exception,
                "SyntaxError: Bad",
            ),
            ("Unhandled exception. E: no\n ---> F\n   at P.Main()", "C#", Kind::Exception, "E: no"),
            (
                "Exception in thread \"main\" kotlin.io.ReadAfterEOFException\n\tat BKt.main(B.kt:1)",
                "Kotlin",
                Kind::EndOfInput,
                "kotlin.io.ReadAfterEOFException",
            ),
            ("panic: no\n\ngoroutine 1 [running]:\nmain.main()", "Go", Kind::Panic, "panic: no"),
            ("thread 'main' panicked at b.rs:1:2:\nno\nnote: run with", "Rust", Kind::Panic, "no"),
            (
                "f: contract violation\n  given: #<eof>\n  context...:\n   b",
                "Racket",
                Kind::EndOfInput,
                "f: contract violation",
            ),
            ("terminate called after throwing an instance of 'int'", "C++", Kind::Exception, "int"),
        ] {
            let trace = Trace::find(stderr).expect(stderr);
            assert_eq!((trace.language.name, trace.kind, trace.summary), (language, kind, summary));
        }
    }

    #[test]
    fn a_log_is_no_report() {
        for stderr in [
            "",
            "panic: low on time",
            "thread 'search' started",
            "Error: no good move",
            "Node.js v20",
            "  File \"b.py\", line 1\nKeyError: 'x'\ndepth 1\ndepth 2\ndepth 3",
        ] {
            assert!(Trace::find(stderr).is_none(), "{stderr}");
        }
    }
}
