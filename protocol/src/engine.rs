//! The engine's side of the conversation: read a request, think, write a reply.

use std::io::{self, BufRead, Write};

use crate::framing::write_line;
use crate::{Answer, Ask, End, Info, Node, Ready, Reply, Request, Start, Turn, fast_path};

/// A player that [`serve`] can put on a pair of streams.
///
/// An `Err` is sent to the arbiter as an `error` message, for a person to read.
pub trait Engine {
    /// Prepares for a game, off the clock, or declines it. One process may play many games.
    fn start(&mut self, start: &Start) -> Result<Ready, String>;

    /// Chooses a move.
    fn turn(&mut self, turn: &Turn, reporter: &mut Reporter<'_>) -> Result<Choice, String>;

    /// Receives the game's result.
    fn end(&mut self, _end: &End) {}
}

/// An engine's answer to a turn.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// A move, in the game's notation.
    Move(String),
    /// A resignation.
    Resign,
}

/// Where an engine reports on its search, and asks the rules, while it thinks.
pub struct Reporter<'a> {
    input: &'a mut dyn BufRead,
    output: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Reporter<'_> {
    /// Sends `info` at once.
    pub fn report(&mut self, info: Info) {
        // If the arbiter has gone, the reply that follows will say so.
        let _ = self.send(&Reply::Info(info));
    }

    /// Asks what would follow some moves, and waits for the answer, on the engine's own clock. The
    /// error is why the question was refused, or could not be put.
    pub fn ask(&mut self, question: Ask) -> Result<Node, String> {
        let failed = |error: io::Error| format!("cannot ask: {error}");
        self.send(&Reply::Ask(question)).map_err(failed)?;
        loop {
            self.line.clear();
            if self.input.read_until(b'\n', &mut self.line).map_err(failed)? == 0 {
                return Err("the input ended before a question was answered".into());
            }
            match Request::parse(&String::from_utf8_lossy(&self.line)) {
                Ok(Request::Answer(Answer { position: Some(node), .. })) => return Ok(node),
                Ok(Request::Answer(Answer { refused, .. })) => {
                    return Err(refused.unwrap_or_else(|| "cannot read an answer".into()));
                }
                Ok(Request::Unknown) => {}
                _ => return Err("something else came in place of an answer".into()),
            }
        }
    }

    fn send(&mut self, reply: &Reply) -> io::Result<()> {
        self.line.clear();
        match reply {
            Reply::Move { id, text } => fast_path::write_move(&mut self.line, *id, text),
            _ => write_line(&mut self.line, reply),
        }
        self.output.write_all(&self.line)?;
        self.output.flush()
    }
}

/// Answers the requests on `input` until it ends. Each reply is one write.
pub fn serve(
    engine: &mut (impl Engine + ?Sized),
    mut input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut reporter = Reporter { input: &mut input, output: &mut output, line: Vec::new() };
    let (mut line, mut turn) = (Vec::new(), Turn::default());
    loop {
        line.clear();
        if reporter.input.read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let reply = if fast_path::read_turn(&line, &mut turn).is_some() {
            answer(engine, &turn, &mut reporter)
        } else {
            match Request::parse(&String::from_utf8_lossy(&line)) {
                Ok(Request::Start(start)) => engine.start(&start).map(Reply::Ready),
                Ok(Request::Turn(turn)) => answer(engine, &turn, &mut reporter),
                Ok(Request::End(end)) => {
                    engine.end(&end);
                    continue;
                }
                Ok(Request::Answer(_) | Request::Unknown) => continue,
                Err(_) if line.trim_ascii().is_empty() => continue,
                Err(error) => Err(format!("cannot read the request: {error}")),
            }
        };
        reporter.send(&reply.unwrap_or_else(|text| Reply::Error { text }))?;
    }
}

fn answer(
    engine: &mut (impl Engine + ?Sized),
    turn: &Turn,
    reporter: &mut Reporter<'_>,
) -> Result<Reply, String> {
    Ok(match engine.turn(turn, reporter)? {
        Choice::Move(text) => Reply::Move { id: turn.id, text },
        Choice::Resign => Reply::Resign { id: turn.id },
    })
}
