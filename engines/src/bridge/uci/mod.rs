//! `uci:COMMAND`: chess and Antichess over the Universal Chess Interface.

mod info;
mod options;
mod position;

use std::time::Duration;

use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn};

use self::options::Options;
use self::position::Position;
use super::move_time::{MoveTime, less_reserve};
use super::program::Program;
use super::{Bridge, Setting};

/// The words that begin a program's messages. Whatever stands before one is to be skipped.
const MESSAGES: [&str; 8] =
    ["id", "uciok", "readyok", "bestmove", "copyprotection", "registration", "info", "option"];

pub(crate) struct Uci<'a> {
    bridge: &'a Bridge,
    program: Option<Program>,
    /// What the program has said of itself, once it has been greeted.
    about: Option<About>,
    /// The options that the program was last given.
    applied: Option<Vec<Setting>>,
    game: Option<(Start, Position)>,
}

struct About {
    name: String,
    options: Options,
}

impl<'a> Uci<'a> {
    pub(crate) fn new(bridge: &'a Bridge) -> Self {
        Self { bridge, program: None, about: None, applied: None, game: None }
    }
}

impl Engine for Uci<'_> {
    fn start(&mut self, start: &Start) -> Result<Ready, String> {
        self.game = Some((start.clone(), Position::at(start)?));
        let program = match &mut self.program {
            Some(program) => program,
            none => none.insert(Program::start(&self.bridge.command)?),
        };
        let about = match &mut self.about {
            Some(about) => about,
            none => none.insert(greet(program)?),
        };
        let (settings, applied) = (self.bridge.settings_for(start)?, self.applied.take());
        if applied.as_ref() != Some(&settings) {
            apply(program, about, &settings, &applied.unwrap_or_default())?;
        }
        self.applied = Some(settings);
        program.tell("ucinewgame");
        prepare(program, "isready", "readyok", |_| {})?;
        Ok(Ready::named(&about.name).following_played())
    }

    fn turn(&mut self, turn: &Turn, reporter: &mut Reporter<'_>) -> Result<Choice, String> {
        let mut move_time = MoveTime::of(turn);
        let (Some(program), Some((start, position))) = (&mut self.program, &mut self.game) else {
            return Err("a turn came before any start".into());
        };
        if start.limits.true_clock {
            move_time = move_time.without_reserve(turn);
        }
        turn.played.iter().try_for_each(|text| position.play(text))?;
        program.tell(position.command());
        program.ask(&go(start, turn, move_time), move_time.overdue);
        let stop = Some("stop").filter(|_| !start.limits.true_clock);
        loop {
            match message(&program.line(stop)?)[..] {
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

/// Asks the program for its name and its options.
fn greet(program: &mut Program) -> Result<About, String> {
    let (mut name, mut options) = (String::from("uci"), Options::default());
    prepare(program, "uci", "uciok", |words| match words {
        ["id", "name", rest @ ..] => name = rest.join(" "),
        ["option", "name", rest @ ..] => options.declare(rest),
        _ => {}
    })?;
    Ok(About { name, options })
}

/// Gives the program those of the `settings` that are not as they were `before`.
///
/// One option can change what another takes, as a file of variants does. So a setting that seems
/// wrong waits until the others are in force, and the program has declared its options again.
fn apply(
    program: &mut Program,
    about: &mut About,
    settings: &[Setting],
    before: &[Setting],
) -> Result<(), String> {
    let changed = settings.iter().enumerate().filter(|&(at, it)| before.get(at) != Some(it));
    let mut waiting: Vec<&Setting> = changed.map(|(_, setting)| setting).collect();
    loop {
        let (mut commands, mut refusal) = (Vec::new(), None);
        waiting.retain(|setting| {
            let command = about.options.command(setting).map(|command| commands.push(command));
            command.map_err(|why| _ = refusal.get_or_insert(why)).is_err()
        });
        if let Some(why) = refusal.filter(|_| commands.is_empty()) {
            return Err(why);
        }
        program.tell_all(&commands);
        prepare(program, "isready", "readyok", |_| {})?;
        if waiting.is_empty() {
            return Ok(());
        }
        *about = greet(program)?;
    }
}

/// Sends `question` before a game, and passes each message before `answer` to `on_message`.
fn prepare(
    program: &mut Program,
    question: &str,
    answer: &str,
    mut on_message: impl FnMut(&[&str]),
) -> Result<(), String> {
    program.ask(question, Program::slow_start());
    loop {
        let line = program.line(None).map_err(|why| program.with_log(why))?;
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

/// The command that starts a search under the turn's limits.
fn go(start: &Start, turn: &Turn, move_time: MoveTime) -> String {
    let (limits, mut go) = (&start.limits, String::from("go"));
    let clock = |seat: &str| turn.clock_ms.as_ref()?.get(seat).copied();
    if let Some(own) = clock(&start.you) {
        let own = Duration::from_millis(own);
        let own = if limits.true_clock { own } else { less_reserve(own) }.as_millis();
        // An opponent with no clock is given ours, since programs expect both.
        let [white, black] = ["white", "black"]
            .map(|seat| clock(seat).filter(|_| seat != start.you).map_or(own, u128::from).max(1));
        go += &format!(" wtime {white} btime {black}");
        if let Some(increment @ 1..) = limits.increment_ms {
            go += &format!(" winc {increment} binc {increment}");
        }
        go.extend(turn.moves_to_go.map(|moves| format!(" movestogo {moves}")));
    }
    go.extend(limits.depth.map(|depth| format!(" depth {depth}")));
    go.extend(limits.nodes.map(|nodes| format!(" nodes {nodes}")));
    if limits.move_ms.is_some() || go == "go" {
        go += &format!(" movetime {}", move_time.share.as_millis());
    }
    go
}
