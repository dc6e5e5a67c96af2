//! `uci:COMMAND`: chess and Antichess over the Universal Chess Interface.

mod info;
mod options;
mod position;

use std::time::Duration;

use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn};

use self::options::Options;
use self::position::Position;
use super::Bridge;
use super::move_time::{MoveTime, less_reserve};
use super::program::Program;

/// The words that begin a program's messages. Whatever stands before one is to be skipped.
const MESSAGES: [&str; 8] =
    ["id", "uciok", "readyok", "bestmove", "copyprotection", "registration", "info", "option"];

pub(crate) struct Uci<'a> {
    bridge: &'a Bridge,
    program: Option<Program>,
    /// What the program calls itself, once it has been set up.
    name: Option<String>,
    game: Option<(Start, Position)>,
}

impl<'a> Uci<'a> {
    pub(crate) fn new(bridge: &'a Bridge) -> Self {
        Self { bridge, program: None, name: None, game: None }
    }
}

impl Engine for Uci<'_> {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        self.game = Some((start.clone(), Position::at(start)?));
        let program = match &mut self.program {
            Some(program) => program,
            none => none.insert(Program::start(&self.bridge.command)?),
        };
        let name = match &self.name {
            Some(name) => name,
            None => self.name.insert(set_up(program, self.bridge)?),
        };
        program.tell("ucinewgame");
        prepare(program, "isready", "readyok", |_| {})?;
        Ok(Ready::named(name).following_played())
    }

    fn turn(&mut self, turn: &Turn, reporter: &mut Reporter<'_>) -> Result<Choice, String> {
        let move_time = MoveTime::of(turn);
        let (Some(program), Some((start, position))) = (&mut self.program, &mut self.game) else {
            return Err("a turn came before any start".into());
        };
        turn.played.iter().try_for_each(|text| position.play(text))?;
        program.tell(position.command());
        program.ask(&go(start, turn, move_time));
        loop {
            match message(&program.line(move_time.overdue, Some("stop"))?)[..] {
                ["bestmove", ref rest @ ..] => {
                    program.answered();
                    // Whether it is legal is for the referee to say.
                    return Ok(Choice::Move(rest.first().copied().unwrap_or_default().into()));
                }
                ["info", ref rest @ ..] => {
                    info::read(rest).into_iter().for_each(|info| reporter.report(info));
                }
                _ => {}
            }
        }
    }
}

/// Greets a new program and sets its options. Gives its name.
fn set_up(program: &mut Program, bridge: &Bridge) -> Result<String, String> {
    let (mut name, mut options) = (String::from("uci"), Options::default());
    prepare(program, "uci", "uciok", |words| match words {
        ["id", "name", rest @ ..] => name = rest.join(" "),
        ["option", "name", rest @ ..] => options.declare(rest),
        _ => {}
    })?;
    for setting in &bridge.settings {
        program.tell(&options.command(setting)?);
    }
    prepare(program, "isready", "readyok", |_| {})?;
    Ok(name)
}

/// Sends `question` before a game, and passes each message before `answer` to `on_message`.
fn prepare(
    program: &mut Program,
    question: &str,
    answer: &str,
    mut on_message: impl FnMut(&[&str]),
) -> Result<(), String> {
    let overdue = Program::slow_start();
    program.ask(question);
    loop {
        let line = program.line(overdue, None).map_err(|why| program.with_log(why))?;
        match message(&line)[..] {
            [word, ..] if word == answer => break,
            ["registration", "error"] => program.tell("register later"),
            ["copyprotection", "error"] => return Err(program.failure("failed its copy check")),
            ref words => on_message(words),
        }
    }
    program.answered();
    Ok(())
}

fn message(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| !MESSAGES.contains(word)).collect()
}

/// The command that starts a search under the turn's clocks.
fn go(start: &Start, turn: &Turn, move_time: MoveTime) -> String {
    let clock = |seat: &str| turn.clock_ms.as_ref()?.get(seat).copied();
    let mut go = String::from("go");
    if let Some(own) = clock(&start.you) {
        let own = less_reserve(Duration::from_millis(own)).as_millis();
        // An opponent with no clock is given ours, since programs expect both.
        let [white, black] = ["white", "black"]
            .map(|seat| clock(seat).filter(|_| seat != start.you).map_or(own, u128::from).max(1));
        go += &format!(" wtime {white} btime {black}");
        if let Some(increment @ 1..) = start.limits.increment_ms {
            go += &format!(" winc {increment} binc {increment}");
        }
    }
    if start.limits.move_ms.is_some() || clock(&start.you).is_none() {
        go += &format!(" movetime {}", move_time.share.as_millis());
    }
    go
}
