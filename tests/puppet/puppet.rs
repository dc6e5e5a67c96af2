//! An engine, or an observer, that misbehaves as its arguments tell it to.
//!
//! With no arguments it answers `start` with `ready` and each `turn` with the first legal move.
//! Each argument is a step, `EVENT[N][@SEAT][%M=R]:ACTION[=VALUE]`; an event's steps run in order:
//!
//! ```text
//! puppet turn2@x:log=oops turn2@x:exit=3        an engine that crashes on its second turn as x
//! puppet line:record=events.jsonl line:mute     an observer that keeps what it is told
//! ```
//!
//! An event is `launch`, `eof`, `line` (any line of input) or a message's `type`. With `N`, only
//! the Nth counts: `start` and `line` are counted in the process, the rest in the game. With
//! `%M=R`, only those games count whose seed leaves R when it is divided by M.
//!
//! | Action | What it does |
//! |---|---|
//! | `reply`, `mute` | Gives the usual reply now, or never. Without either, it follows the steps |
//! | `say=TEXT`, `log=TEXT` | Writes a line to stdout, or to stderr |
//! | `out=TEXT`, `err=TEXT` | The same without the newline |
//! | `buffer` | From now on, holds back its stdout until its input ends |
//! | `panic=TEXT` | Panics |
//! | `times=N` | Repeats the next write N times |
//! | `sleep=MS`, `hang`, `spin` | Waits for a while; for good; for good and busily |
//! | `exit=CODE`, `signal=N`, `ignore=N` | Exits; sends itself a signal; ignores one |
//! | `close=FD` | Closes a standard stream |
//! | `record=FILE`, `pid=FILE` | Appends the line just read, or its process id |
//! | `spawn=FILE` | Starts a child that hangs, holding its streams, and appends that child's id |
//! | `try=ATTEMPT` | Tries one of the cheats in `cheats.rs`, and logs how that went |
//!
//! In `TEXT`, `\xNN` is a byte, `$id` is the turn's id and `$move` is the first legal move.
//!
//! With `uci` or `gtp` as its first argument it speaks that protocol instead, and each command's
//! name is an event: `puppet uci go2:exit=3`. With `nim` it is a rules program: see `nim.rs`.

#[cfg(target_os = "linux")]
mod cheats;
mod foreign;
mod nim;
mod script;

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, Write};
use std::process::{self, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::{Value, json};

use crate::foreign::Foreign;
use crate::script::{Action, Step, Stream};

/// How long "for good" is, so that a test that fails leaves nothing behind.
const LIFETIME: Duration = Duration::from_secs(120);

#[derive(Default)]
struct Puppet {
    foreign: Option<Foreign>,
    line: String,
    message: Value,
    seat: String,
    seed: u64,
    counts: HashMap<String, u64>,
    replied: bool,
    times: Option<usize>,
    held: Option<Vec<u8>>,
}

fn main() -> io::Result<()> {
    if env::args().nth(1).is_some_and(|word| word == "nim") {
        return nim::serve(&env::args().nth(2).unwrap_or_default());
    }
    let foreign = env::args().nth(1).and_then(|word| Foreign::named(&word));
    let steps =
        env::args().skip(if foreign.is_some() { 2 } else { 1 }).map(|word| Step::parse(&word));
    let steps: Vec<Step> = steps.collect::<Result<_, _>>().map_err(io::Error::other)?;
    let mut puppet = Puppet { foreign, ..Puppet::default() };
    puppet.perform(&steps, &["launch"])?;
    for line in io::stdin().lock().lines() {
        puppet.hear(line?, &steps)?;
    }
    io::stdout().write_all(&puppet.held.take().unwrap_or_default())?;
    puppet.perform(&steps, &["eof"])
}

impl Puppet {
    fn hear(&mut self, line: String, steps: &[Step]) -> io::Result<()> {
        self.message = match self.foreign {
            Some(_) => json!({ "type": line.split(' ').next() }),
            None => serde_json::from_str(&line)?,
        };
        (self.line, self.replied) = (line, false);
        let kind = self.message["type"].as_str().unwrap_or_default().to_owned();
        if kind == "start" {
            self.seat = self.message["you"].as_str().unwrap_or_default().into();
            self.seed = self.message["seed"].as_u64().unwrap_or_default();
            self.counts.retain(|event, _| event == "start" || event == "line");
        }
        self.perform(steps, &["line", &kind])?;
        if self.replied { Ok(()) } else { self.act(&Action::Reply) }
    }

    fn perform(&mut self, steps: &[Step], events: &[&str]) -> io::Result<()> {
        for &event in events {
            *self.counts.entry(event.into()).or_default() += 1;
        }
        for step in steps.iter().filter(|step| events.contains(&step.event.as_str())) {
            if step.nth.is_none_or(|nth| nth == self.counts[&step.event])
                && step.seat.as_ref().is_none_or(|seat| *seat == self.seat)
                && step.lot.is_none_or(|(divisor, remainder)| self.seed % divisor == remainder)
            {
                self.act(&step.action)?;
            }
        }
        Ok(())
    }

    fn act(&mut self, action: &Action) -> io::Result<()> {
        match action {
            Action::Reply => self.reply()?,
            Action::Mute => self.replied = true,
            Action::Write(stream, text) => self.write(*stream, text)?,
            Action::Buffer => _ = self.held.get_or_insert_default(),
            Action::Panic(text) => panic!("{text}"),
            Action::Times(times) => self.times = Some(*times),
            Action::Sleep(time) => thread::sleep(*time),
            Action::Hang => {
                thread::sleep(LIFETIME);
                process::exit(1);
            }
            Action::Spin => {
                let began = Instant::now();
                while began.elapsed() < LIFETIME {}
                process::exit(1);
            }
            Action::Exit(code) => process::exit(*code),
            // SAFETY: the default action runs none of this program's code. It is restored first
            // because Rust catches SIGSEGV.
            Action::Signal(signal) => unsafe {
                libc::signal(*signal, libc::SIG_DFL);
                libc::raise(*signal);
            },
            // SAFETY: ignoring a signal runs none of this program's code.
            Action::Ignore(signal) => unsafe {
                libc::signal(*signal, libc::SIG_IGN);
            },
            // SAFETY: it is a standard stream, and Rust's handles treat a closed one as empty.
            Action::Close(descriptor) => unsafe {
                libc::close(*descriptor);
            },
            Action::Record(file) => append(file, &self.line)?,
            Action::Pid(file) => append(file, &process::id().to_string())?,
            #[cfg(target_os = "linux")]
            Action::Try(attempt) => cheats::attempt(attempt),
            #[cfg(not(target_os = "linux"))]
            Action::Try(attempt) => panic!("only on Linux can it try {attempt}"),
            Action::Spawn(file) => {
                let child = Command::new(env::current_exe()?).arg("launch:hang").spawn()?;
                append(file, &child.id().to_string())?;
            }
        }
        Ok(())
    }

    fn reply(&mut self) -> io::Result<()> {
        self.replied = true;
        if let Some(foreign) = &mut self.foreign {
            let answer = foreign.answer(&self.line);
            return self.stream(Stream::Stdout).write_all(answer.as_bytes());
        }
        let Value::String(kind) = &self.message["type"] else { return Ok(()) };
        let reply = match kind.as_str() {
            "start" => json!({"type": "ready"}),
            "turn" => json!({"type": "move", "id": self.message["id"], "move": self.first_move()}),
            _ => return Ok(()),
        };
        self.stream(Stream::Stdout).write_all(format!("{reply}\n").as_bytes())
    }

    fn stream(&mut self, stream: Stream) -> Box<dyn Write + '_> {
        match (stream, &mut self.held) {
            (Stream::Stdout, Some(held)) => Box::new(held),
            (Stream::Stdout, None) => Box::new(io::stdout()),
            (Stream::Stderr, _) => Box::new(io::stderr()),
        }
    }

    fn first_move(&self) -> &str {
        self.message["legal"][0].as_str().unwrap_or_default()
    }

    fn write(&mut self, stream: Stream, text: &str) -> io::Result<()> {
        let id = self.message["id"].to_string();
        let bytes = script::unescape(&text.replace("$id", &id).replace("$move", self.first_move()));
        // A flood goes in blocks, so that the reader is the slower of the two.
        let mut left = self.times.take().unwrap_or(1);
        let mut to = self.stream(stream);
        let block = bytes.repeat(left.min(4096));
        while left > 0 {
            let copies = left.min(4096);
            to.write_all(&block[..copies * bytes.len()])?;
            left -= copies;
        }
        to.flush()
    }
}

fn append(file: &str, line: &str) -> io::Result<()> {
    File::options().append(true).create(true).open(file)?.write_all(format!("{line}\n").as_bytes())
}
