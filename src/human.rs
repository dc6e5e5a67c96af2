//! `human` as an engine: a person who sees the board and types moves in the terminal.

use std::io;
use std::time::{Duration, Instant};

use bot_arbiter_core::{Action, Answer, Error, Failure, Inert, Interrupt, Player, Table};
use bot_arbiter_games::{Cell, IllegalMove, Seat};
use bot_arbiter_protocol::internal::LineBuffer;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::terminal::{self, BOLD, RED, note};

/// What a person is called where an engine is named.
pub(crate) const HUMAN: &str = "human";

/// The longest that a wait for a line goes without looking for an interrupt.
const TICK: Duration = Duration::from_millis(50);

/// The board and the prompt go to stderr, which leaves stdout to the results.
pub(crate) struct Human {
    interrupt: Interrupt,
    /// How many moves had been played when the board was last shown.
    shown: Option<usize>,
}

impl Human {
    pub(crate) fn new(interrupt: Interrupt) -> Self {
        Self { interrupt, shown: None }
    }

    fn show(&mut self, table: &Table) {
        let moves = table.moves();
        if self.shown.replace(moves.len()) == Some(moves.len()) {
            return;
        }
        let position = table.position();
        match position.picture() {
            Some(picture) => note(format_args!("\n{picture}\n")),
            None => note(format_args!("\n{}\n", Inert(&position.state().to_string()))),
        }
        if let Some(last) = moves.last() {
            note(format_args!("The last move was {}.", Inert(last)));
        }
    }

    /// The next line of stdin. It is read a byte at a time, so that two people, or two games, each
    /// get their own lines of a piped input.
    fn read_line(&self) -> Result<String, Error> {
        let (stdin, mut lines) = (io::stdin(), LineBuffer::default());
        let tick = Timespec::try_from(TICK).unwrap_or_default();
        while !self.interrupt.is_raised() {
            if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&tick)) != Ok(1) {
                continue;
            }
            let mut byte = [0];
            if rustix::io::read(&stdin, &mut byte) != Ok(1) {
                if lines.pending().is_empty() {
                    return Err(Error::User(
                        "the input ended before the game did. To give up, type: resign".into(),
                    ));
                }
                byte = *b"\n";
            }
            let _ = lines.fill(&mut &byte[..]);
            if let Some(line) = lines.next_line().map_err(|error| Error::User(error.to_string()))? {
                return Ok(String::from_utf8_lossy(line).trim().to_lowercase());
            }
        }
        Err(Error::Interrupted)
    }
}

impl Player for Human {
    fn name(&self) -> &str {
        HUMAN
    }

    fn start(&mut self, table: &Table, seat: Seat) -> Result<(), Failure> {
        let seat = Inert(table.seat_name(seat));
        note(format_args!(
            "\nYou are {BOLD}{seat}{BOLD:#}. Type a move, or moves to list them, or resign."
        ));
        Ok(())
    }

    fn turn(&mut self, table: &Table, seat: Seat) -> Result<Answer, Failure> {
        self.show(table);
        let began = Instant::now();
        loop {
            terminal::prompt(format_args!(
                "{BOLD}{} to move>{BOLD:#} ",
                Inert(table.seat_name(seat))
            ));
            let action = match self.read_line()?.as_str() {
                "" => continue,
                "moves" | "help" | "?" => {
                    note(format_args!(
                        "The legal moves: {}",
                        Inert(&table.position().legal().join(" "))
                    ));
                    continue;
                }
                "resign" => Action::Resign,
                text => Action::Move(cell_at(text).unwrap_or_else(|| text.into())),
            };
            return Ok(Answer::new(action, began.elapsed()));
        }
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        note(format_args!("{RED}That is illegal:{RED:#} {}. Try again.", Inert(&why.0)));
        true
    }
}

/// The name of the cell that `(2 5)` or `(2, 5)` stands for.
fn cell_at(text: &str) -> Option<String> {
    let inside = text.strip_prefix('(')?.strip_suffix(')')?;
    let (x, y) = inside.trim().split_once([' ', ','])?;
    let index =
        |number: &str| number.trim_matches([' ', ',']).parse().ok().filter(|index| *index < 26);
    Some(Cell::new(index(x)?, index(y)?).to_string())
}
