//! `human` as an engine: a person who sees the board and types moves in the terminal.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bot_arbiter_core::internal::{View, Viewer};
use bot_arbiter_core::{Action, Answer, Error, Failure, Inert, Interrupt, Player, Table};
use bot_arbiter_games::internal::parse_coordinates;
use bot_arbiter_games::{Cell, IllegalMove, Seat};
use bot_arbiter_protocol::internal::{LineBuffer, LineTooLong};

use crate::terminal::{self, BOLD, RED, note};

/// The word that names a person in place of an engine.
pub(crate) const HUMAN: &str = "human";

/// How often a wait for a typed line checks for an interrupt.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

type TypedLine = Result<String, LineTooLong>;

/// The lines of stdin, for whichever person is asked next. A thread reads them, since a read cannot
/// be interrupted.
static TYPED: LazyLock<Mutex<Receiver<TypedLine>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::sync_channel(0);
    // Without its thread, the input seems to have ended.
    let _ = thread::Builder::new().name("stdin".into()).spawn(move || pass_on_lines(&sender));
    Mutex::new(receiver)
});

/// A person at the terminal. The board and the prompt go to stderr, leaving stdout to the results.
pub(crate) struct Human {
    interrupt: Interrupt,
    /// How many moves had been played when the board was last shown.
    shown: Option<usize>,
    /// Whether the person's last move was one of two that were made at once.
    chose_at_once: bool,
}

impl Human {
    pub(crate) fn new(interrupt: Interrupt) -> Self {
        Self { interrupt, shown: None, chose_at_once: false }
    }

    fn show(&mut self, view: View<'_>, seats: [&str; 2], were_at_once: bool) {
        let moves = view.moves();
        let shown = self.shown.replace(moves.len());
        if shown == Some(moves.len()) {
            return;
        }
        match view.picture() {
            Some(picture) => note(format_args!("\n{picture}\n")),
            None => note(format_args!("\n{}\n", Inert(&view.state().to_string()))),
        }
        if let Some([first, second]) = view.scores() {
            note(format_args!("The score is {first} to {second}."));
        }
        let since = moves.get(shown.unwrap_or(0)..).unwrap_or_default();
        if were_at_once && let [first, second, ..] = since {
            let ([a, b], [first, second]) =
                (seats.map(Inert), [first, second].map(|text| Inert(text)));
            note(format_args!("At once, {a} played {first} and {b} played {second}."));
        }
        if let Some(last) = moves.last().filter(|_| !were_at_once || since.len() > 2) {
            note(format_args!("The last move was {}.", Inert(last)));
        }
    }

    fn read_line(&self) -> Result<String, Error> {
        let typed = TYPED.lock().unwrap_or_else(PoisonError::into_inner);
        while !self.interrupt.is_raised() {
            match typed.recv_timeout(POLL_INTERVAL) {
                Ok(line) => return line.map_err(|error| Error::User(error.to_string())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::User(
                        "the input ended before the game did. To give up, type: resign".into(),
                    ));
                }
            }
        }
        Err(Error::Interrupted)
    }
}

/// Hands over each line of stdin, the last even without its newline.
fn pass_on_lines(to: &SyncSender<TypedLine>) {
    let (mut input, mut lines) = (io::stdin().chain(&b"\n"[..]), LineBuffer::default());
    while lines.fill(&mut input).is_ok_and(|count| count > 0) {
        while let Some(line) = lines.next_line().transpose() {
            let line = line.map(|line| String::from_utf8_lossy(line).trim().to_owned());
            if to.send(line).is_err() {
                return;
            }
        }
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
        let view = table.view(Viewer::Seat(seat));
        let is_at_once = view.state()["to_move"].is_array();
        let were_at_once = std::mem::replace(&mut self.chose_at_once, is_at_once);
        self.show(view, table.rules().seats(), were_at_once);
        let (began, legal) = (Instant::now(), view.legal());
        loop {
            terminal::prompt(format_args!(
                "{BOLD}{} to move>{BOLD:#} ",
                Inert(table.seat_name(seat))
            ));
            let typed = self.read_line()?;
            let action = match typed.to_lowercase().as_str() {
                // A rules program may spell a move like a command or a cell.
                _ if legal.contains(&typed) => Action::Move(typed),
                "" => continue,
                "moves" | "help" | "?" => {
                    note(format_args!("The legal moves: {}", Inert(&legal.join(" "))));
                    continue;
                }
                "resign" => Action::Resign,
                _ => Action::Move(cell_at(&typed).unwrap_or(typed)),
            };
            return Ok(Answer::new(action, began.elapsed()));
        }
    }

    fn try_again(&mut self, why: &IllegalMove) -> bool {
        note(format_args!("{RED}That is illegal:{RED:#} {}. Try again.", Inert(&why.0)));
        true
    }
}

/// The name of the cell that `(2 5)` stands for, if it has one.
fn cell_at(text: &str) -> Option<String> {
    parse_coordinates(text).map(|cell| cell.to_string()).filter(|name| name.parse::<Cell>().is_ok())
}
