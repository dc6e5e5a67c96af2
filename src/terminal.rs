//! Results to stdout; progress, warnings and errors to stderr. Colour only on a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use anstyle::{AnsiColor, Style};
use bot_arbiter_core::internal::excerpt;
use bot_arbiter_core::{Error, Host, Inert, Monitor, Program, Stream};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{os, signals};

pub(crate) const BOLD: Style = Style::new().bold();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const RED: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GREEN: Style = AnsiColor::Green.on_default();
pub(crate) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// How much is shown of one line to or from an engine.
const LINE_BYTES: usize = 16 << 10;

const STDOUT_CLOSED: &str = "cannot write to stdout: it has been closed";

/// The progress bar, hidden until a long run shows it. Everything is printed around it.
static BAR: LazyLock<ProgressBar> = LazyLock::new(ProgressBar::hidden);

/// Prints a result and a newline.
pub(crate) fn print(text: impl Display) -> Result<(), Error> {
    let text = format!("{text}\n");
    BAR.suspend(|| anstream::stdout().write_all(text.as_bytes())).map_err(stdout_error)
}

/// Fails if whoever was reading stdout has gone, so that a long run need not end to find out.
pub(crate) fn check_stdout() -> Result<(), Error> {
    match os::is_stdout_abandoned() {
        true => Err(stdout_error(io::ErrorKind::BrokenPipe.into())),
        false => Ok(()),
    }
}

/// Whether `error` says that whoever was reading stdout has gone.
pub(crate) fn is_closed_stdout(error: &Error) -> bool {
    matches!(error, Error::Host(text) if text == STDOUT_CLOSED)
}

pub(crate) fn stdout_error(cause: io::Error) -> Error {
    Error::Host(match cause.kind() {
        io::ErrorKind::BrokenPipe => STDOUT_CLOSED.into(),
        _ => format!("cannot write to stdout: {cause}"),
    })
}

/// Prints a remark and a newline to stderr. If that fails there is nobody left to tell.
pub(crate) fn note(text: impl Display) {
    let text = format!("{text}\n");
    let _ = BAR.suspend(|| anstream::stderr().write_all(text.as_bytes()));
}

/// Asks for a line, on stderr.
pub(crate) fn prompt(text: impl Display) {
    let _ = anstream::stderr().write_all(text.to_string().as_bytes());
}

/// Prints an error, which may quote anything.
pub(crate) fn error(text: &str) {
    note(format_args!("{RED}error:{RED:#} {}", indented(text)));
}

/// Prints a warning. The caller has made `text` safe to show.
pub(crate) fn warn(text: &str) {
    note(format_args!("{YELLOW}warning:{YELLOW:#} {text}"));
}

/// Any text, made safe to show, with all lines but its first indented.
pub(crate) fn indented(text: &str) -> String {
    text.lines().map(|line| Inert(line).to_string()).collect::<Vec<_>>().join("\n  ")
}

/// A progress bar on stderr, if that is a terminal, until this is dropped.
pub(crate) struct Bar(());

impl Bar {
    pub(crate) fn show(done: u64, total: Option<u64>) -> Self {
        let template = match total {
            Some(_) => "{bar:24} {human_pos}/{human_len}  {eta} left  {wide_msg}",
            None => "{spinner} {human_pos} games in {elapsed}  {wide_msg}",
        };
        BAR.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        BAR.set_length(total.unwrap_or(u64::MAX));
        BAR.set_position(done);
        BAR.reset_eta();
        BAR.set_draw_target(ProgressDrawTarget::stderr());
        Self(())
    }

    pub(crate) fn advance(&self, score: impl FnOnce() -> String) {
        if !BAR.is_hidden() {
            BAR.set_message(score());
            BAR.inc(1);
        }
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        BAR.finish_and_clear();
        BAR.set_draw_target(ProgressDrawTarget::hidden());
    }
}

/// The terminal as a [`Monitor`]. The variants differ in where lines to and from engines are shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Console {
    Plain,
    /// Shows the lines on stderr, beside the results.
    Verbose,
    /// Shows the lines on stdout, since they are the result.
    Transcript,
}

impl Console {
    pub(crate) fn verbose_if(verbose: bool) -> Self {
        if verbose { Self::Verbose } else { Self::Plain }
    }
}

impl Monitor for Console {
    fn progress(&self, text: &str) {
        note(format_args!("{DIM}{text}{DIM:#}"));
    }

    fn warning(&self, text: &str) {
        warn(text);
    }

    fn wants_lines(&self) -> bool {
        *self != Self::Plain
    }

    fn line(&self, name: &str, stream: Stream, bytes: &[u8]) {
        let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
        let line = format!("{}{}", stream.mark(), Inert(&excerpt(bytes, LINE_BYTES)));
        match self {
            // The verdict that follows will report a stdout that has gone.
            Self::Transcript => drop(print(line)),
            _ => note(format_args!("{DIM}{}{DIM:#} {line}", Inert(name))),
        }
    }
}

/// The host for a command that starts engines: it speaks to this terminal and stops on a signal.
pub(crate) fn host(console: Console) -> anyhow::Result<Host> {
    let keeper = Program::new(os::this_executable(), ["keep"]);
    Ok(Host::new(Arc::new(console), signals::interrupt()?).with_keeper(keeper))
}
