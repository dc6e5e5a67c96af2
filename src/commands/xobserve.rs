//! `arbiter xobserve`: one Santorini game in the observer format of Northeastern's CS 4500.

use std::sync::mpsc;

use anyhow::Result;
use bot_arbiter_core::internal::{SeatedPlayer, random_seed};
use bot_arbiter_core::{Event, Limits, Observers, Table, referee};
use bot_arbiter_games::santorini::course;
use bot_arbiter_games::{Options, Seat};
use clap::Args;
use serde_json::Value;

use crate::bundled;
use crate::terminal::{self, Console};

/// Play one game of Santorini, in the observer format of Northeastern's CS 4500
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter xobserve ./mybot.py builtin:random")]
pub(crate) struct Xobserve {
    /// The engine that places first
    #[arg(default_value = "builtin:random", requires = "b")]
    a: String,

    /// Its opponent
    #[arg(default_value = "builtin:random")]
    b: String,

    /// The seed for the engines [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,
}

impl Xobserve {
    pub(super) fn run(self) -> Result<()> {
        let host = terminal::host(Console::Plain)?;
        let limits = Limits::default();
        let entrants = [
            bundled::entrant(&self.a, limits.clone(), &host)?,
            bundled::entrant(&self.b, limits.clone(), &host)?,
        ];
        let names = course_names(entrants.each_ref().map(|entrant| entrant.entry().name.as_str()));
        let rules = bot_arbiter_games::find("santorini")?;
        let mut table =
            Table::new(rules.clone(), rules.start(&Options::new(), 0)?, [limits.time; 2]);
        let mut players = Seat::BOTH.map(|seat| {
            let seed = self.seed.map_or_else(random_seed, |seed| u64::from(seed) * 2 + seat as u64);
            SeatedPlayer::new(&entrants[seat], &host, seed, &[])
        });

        // Lines are printed from another thread, so that a slow reader is no stalled observer.
        let (sender, lines) = mpsc::channel();
        let printer = std::thread::Builder::new()
            .spawn(|| lines.into_iter().try_for_each(terminal::print))?;
        let mut formatter =
            CourseFormatter { first_seat: rules.seats()[0].into(), names, state: Value::Null };
        let mut observers = Observers::new(&host);
        observers.add("xobserve", move |_, event: &Event| {
            formatter.lines(event).into_iter().for_each(|line: Value| drop(sender.send(line)));
        })?;
        let played =
            referee(&mut table, players.each_mut().map(SeatedPlayer::player), observers.of_game(1));
        SeatedPlayer::dismiss(&mut players);
        drop(observers);
        printer.join().expect("printing does not panic")?;
        Ok(played.map(drop)?)
    }
}

/// The players' names as the course requires them: distinct, and all lower-case letters.
fn course_names(names: [&str; 2]) -> [String; 2] {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_ascii_lowercase(), "");
    match names.map(letters) {
        [a, b] if a == b || a.is_empty() || b.is_empty() => [a + "one", b + "two"],
        distinct => distinct,
    }
}

/// Turns the referee's events into the JSON values that the course's observer prints.
struct CourseFormatter {
    first_seat: String,
    names: [String; 2],
    state: Value,
}

impl CourseFormatter {
    fn lines(&mut self, event: &Event) -> Vec<Value> {
        let names = self.names.each_ref().map(String::as_str);
        let name = |seat: &str| names[usize::from(seat != self.first_seat)];
        match event {
            Event::Board { text, state, .. } => {
                let before = std::mem::replace(&mut self.state, state.clone());
                course::action(&before, text, names)
                    .into_iter()
                    .chain(course::board(state, names))
                    .collect()
            }
            Event::Action { seat, text: None, .. } => vec![name(seat).into()],
            Event::Fault(fault) => vec![fault.headline(name(&fault.seat)).into()],
            Event::Result { winner: Some(seat), .. } => vec![format!("{} wins", name(seat)).into()],
            Event::Result { .. } => vec!["nobody wins".into()],
            _ => Vec::new(),
        }
    }
}
