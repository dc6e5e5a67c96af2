//! Answering an engine's questions about what would follow some moves. None changes the game.

use std::time::Instant;

use bot_arbiter_games::{Outcome, Position, RulesError, Status};
use bot_arbiter_protocol::internal::{FieldError, read_ask, write_line};
use bot_arbiter_protocol::{Answer, Ask, Ending, Node, Part, Request};

use crate::error::Error;
use crate::game::{Table, name_move, reason};
use crate::process::{Answerer, Work};

const MAX_ANSWER_MB: usize = 16;
/// How many positions along the last question's moves are kept, beside the last of them.
const KEPT_POSITIONS: usize = 64;

/// What an engine may ask about during one request.
#[derive(Clone, Copy)]
pub(super) enum Topic<'a> {
    /// The game on this table, in the turn with this id.
    Turn(&'a Table, u64),
    /// Nothing, for this reason.
    Closed(&'static str),
}

/// What came of the questions during one request.
#[derive(Default)]
pub(super) struct Asked {
    pub(super) count: u64,
    /// Whether the last was still being worked on.
    pub(super) is_open: bool,
    /// Why the latest refusal was given, and whether that was to the last question.
    pub(super) refusal: Option<(String, bool)>,
    /// How the rules failed, if they did. It is for the organiser, and may name their files.
    pub(super) failure: Option<String>,
}

/// The questions during one request.
pub(super) struct Inquiry<'a> {
    topic: Topic<'a>,
    pub(super) asked: Asked,
    ask: Ask,
    /// The moves that have been played. A search shares most of them with its last question.
    moves: Vec<String>,
    /// The position after each of the first of those, and after the last.
    positions: Vec<Box<dyn Position>>,
    /// The moves whose children are still to be written, once the position itself has been.
    children: Option<std::vec::IntoIter<String>>,
    line: Vec<u8>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(topic: Topic<'a>) -> Self {
        Self {
            topic,
            asked: Asked::default(),
            ask: Ask::default(),
            moves: Vec::new(),
            positions: Vec::new(),
            children: None,
            line: Vec::new(),
        }
    }

    fn refuse(&mut self, why: String) {
        let mut answer = Answer::default();
        (answer.id, answer.refused) = (self.ask.id, Some(why.clone()));
        self.line.clear();
        write_line(&mut self.line, &Request::Answer(answer));
        (self.asked.is_open, self.asked.refusal) = (false, Some((why, true)));
    }

    /// Goes back to where the new question's moves part from the last one's.
    fn rewind(&mut self) {
        let shared = self.moves.iter().zip(&self.ask.moves).take_while(|(a, b)| a == b).count();
        if shared < self.moves.len() {
            self.moves.truncate(shared.min(KEPT_POSITIONS));
            self.positions.truncate(self.moves.len());
        }
    }

    /// Plays one move, or writes one position. The error is the move that failed, and how.
    fn advance(
        &mut self,
        table: &Table,
        deadline: Option<Instant>,
    ) -> Result<(), (String, RulesError)> {
        let position = self.positions.last().map_or(table.position(), AsRef::as_ref);
        let depth = self.moves.len();
        let play = |text: &str| {
            let played = match status(table, position, depth) {
                Status::ToMove(_) => position.explore(text, deadline),
                Status::Over(Outcome { reason, .. }) => Err(RulesError::Illegal(
                    bot_arbiter_games::IllegalMove(format!("the game is over ({reason})")),
                )),
            };
            played.map_err(|error| (name_move(depth, text), error))
        };
        if let Some(text) = self.ask.moves.get(depth) {
            let next = play(text)?;
            self.positions.truncate(KEPT_POSITIONS);
            self.positions.push(next);
            self.moves.push(text.clone());
        } else if let Some(children) = &mut self.children {
            if let Some(text) = children.next() {
                let mut child = node(table, &*play(&text)?, depth + 1, &self.ask.omit);
                child.played = Some(text);
                write_line(&mut self.line, &child);
                self.line.pop();
            }
            self.asked.is_open = children.len() > 0;
            self.line.extend(if self.asked.is_open { &b","[..] } else { b"]}\n" });
        } else {
            let (mut answer, found) =
                (Answer::default(), node(table, position, depth, &self.ask.omit));
            let goes_on = found.to_move.is_some();
            (answer.id, answer.position) = (self.ask.id, Some(found));
            write_line(&mut self.line, &Request::Answer(answer));
            self.asked.is_open = self.ask.children;
            if self.ask.children {
                self.line.truncate(self.line.len() - "}\n".len());
                self.line.extend(br#","children":["#);
                self.children =
                    Some(if goes_on { position.legal() } else { Vec::new() }.into_iter());
            }
        }
        Ok(())
    }
}

impl Answerer for Inquiry<'_> {
    fn take_up(&mut self, line: &[u8]) -> bool {
        let Some(read) = read_ask(line) else { return false };
        self.line.clear();
        (self.children, self.asked.is_open) = (None, true);
        self.asked.count += 1;
        self.asked.refusal.iter_mut().for_each(|(_, is_last)| *is_last = false);
        let turn = if let Topic::Turn(_, id) = self.topic { id } else { 0 };
        let flaw = read.as_ref().err().copied();
        self.ask = read.unwrap_or_else(|_| Ask::after(turn, [""; 0]));
        match (self.topic, flaw) {
            (Topic::Closed(why), _) => self.refuse(why.into()),
            (_, Some(FieldError { field, expected, .. })) => {
                self.refuse(format!("\"{field}\" must be {expected}"));
            }
            _ if self.ask.id != turn => self.refuse(format!(
                "the id is {}, but the turn's is {turn}. Ask only during your turn",
                self.ask.id
            )),
            _ => self.rewind(),
        }
        true
    }

    fn step(&mut self, deadline: Option<Instant>) -> Result<bool, Error> {
        let (Topic::Turn(table, _), true) = (self.topic, self.asked.is_open) else {
            return Ok(false);
        };
        match self.advance(table, deadline) {
            Ok(()) if self.line.len() > MAX_ANSWER_MB << 20 => self.refuse(format!(
                "the answer would be over {MAX_ANSWER_MB} MiB. Omit a part, or ask for one child at a time"
            )),
            Ok(()) => {}
            Err((_, RulesError::Interrupted)) => return Err(Error::Interrupted),
            Err((which, RulesError::Illegal(why))) => self.refuse(format!("{which} is illegal: {why}")),
            Err((which, _)) if deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                self.refuse(format!("the rules had not played {which} when your time ran out"));
            }
            Err((which, failure)) => {
                self.asked.failure = Some(failure.to_string());
                self.refuse(format!("the rules program failed on {which}"));
            }
        }
        Ok(true)
    }

    fn answer(&self) -> &[u8] {
        &self.line
    }

    fn work_elsewhere(&self) -> Work {
        let Topic::Turn(table, _) = self.topic else { return Work::default() };
        let [ran, waited] = table.position().work_elsewhere();
        Work { ran, waited }
    }
}

/// The status of a `position` that is `depth` moves beyond the table's, under its move limit.
fn status(table: &Table, position: &dyn Position, depth: usize) -> Status {
    match position.status() {
        Status::ToMove(_) if table.moves().len() + depth >= table.move_limit() as usize => {
            Status::Over(Outcome::draw(reason::MOVE_LIMIT))
        }
        status => status,
    }
}

fn node(table: &Table, position: &dyn Position, depth: usize, omit: &[Part]) -> Node {
    let (mut node, name) = (Node::default(), |seat| table.seat_name(seat).to_owned());
    match status(table, position, depth) {
        Status::ToMove(seat) => node.to_move = Some(name(seat)),
        Status::Over(outcome) => {
            let ending: &mut Ending = node.ending.insert(Ending::default());
            (ending.winner, ending.reason) =
                (outcome.winner.map(name), outcome.reason.into_owned());
        }
    }
    let legal = || if node.to_move.is_some() { position.legal() } else { Vec::new() };
    node.legal = (!omit.contains(&Part::Legal)).then(legal);
    node.state = (!omit.contains(&Part::State)).then(|| position.state());
    node
}
