//! Answering an engine's questions about what would follow some moves. None changes the game.

use std::time::Instant;

use bot_arbiter_games::{IllegalMove, Outcome, Position, RulesError, Seat, Status, Trait};
use bot_arbiter_protocol::internal::{FieldError, read_ask, write_line};
use bot_arbiter_protocol::{Answer, Ask, Ending, Node, Part, Request};

use crate::error::Error;
use crate::game::{Table, View, Viewer, move_seed, name_move, reason};
use crate::process::{Answerer, Work};

const MAX_ANSWER_MB: usize = 16;
/// How many positions along the last question's moves are kept, beside the last of them.
const KEPT_POSITIONS: usize = 64;

/// What an engine may ask about during one request.
#[derive(Clone, Copy)]
pub(super) enum AskScope<'a> {
    Turn(AskersTurn<'a>),
    /// Nothing, for this reason.
    Closed(&'static str),
}

/// The turn in which an engine asks.
#[derive(Clone, Copy)]
pub(super) struct AskersTurn<'a> {
    pub(super) table: &'a Table,
    pub(super) seat: Seat,
    pub(super) id: u64,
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
pub(super) struct QuestionHandler<'a> {
    scope: AskScope<'a>,
    pub(super) asked: Asked,
    ask: Ask,
    /// In a game with secrets, the position that the engine has guessed, once it has been loaded.
    guess: Option<Box<dyn Position>>,
    /// The moves that have been played. A search shares most of them with its last question.
    moves: Vec<String>,
    /// The position after each of the first of those, and after the last.
    positions: Vec<Box<dyn Position>>,
    /// The moves whose children are still to be written, once the position itself has been.
    children: Option<std::vec::IntoIter<String>>,
    line: Vec<u8>,
}

impl<'a> QuestionHandler<'a> {
    pub(super) fn new(scope: AskScope<'a>) -> Self {
        Self {
            scope,
            asked: Asked::default(),
            ask: Ask::default(),
            guess: None,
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

    /// Goes back to where the new question parts from the `last`.
    fn rewind(&mut self, last: &Ask) {
        let mut shared = self.moves.iter().zip(&self.ask.moves).take_while(|(a, b)| a == b).count();
        if last.state != self.ask.state {
            self.guess = None;
        }
        if last.state != self.ask.state || last.seed != self.ask.seed {
            shared = 0;
        }
        if shared < self.moves.len() {
            self.moves.truncate(shared.min(KEPT_POSITIONS));
            self.positions.truncate(self.moves.len());
        }
    }

    /// Why the question cannot be put in this `turn`, if it cannot.
    fn why_refused(&self, turn: AskersTurn<'_>) -> Option<String> {
        let Ask { id, state, .. } = &self.ask;
        Some(match (turn.has(Trait::Hidden), state) {
            _ if *id != turn.id => {
                format!(
                    "the id is {id}, but the turn's is {}. Ask during your turn, and about no position of an earlier one",
                    turn.id
                )
            }
            (true, None) => {
                "this game has secrets, so give a whole \"state\" of your own guessing".into()
            }
            (false, Some(_)) => "only a game with secrets takes a \"state\"".into(),
            _ => return None,
        })
    }

    /// Loads the guess, plays one move, or writes one position. The error is what failed, and how.
    fn advance(
        &mut self,
        turn: AskersTurn<'_>,
        deadline: Option<Instant>,
    ) -> Result<(), (String, RulesError)> {
        if let Some(state) = self.ask.state.as_ref().filter(|_| self.guess.is_none()) {
            let loaded = turn.table.rules().load_guess(turn.table.options(), state, deadline);
            self.guess =
                Some(turn.asker_first(loaded.map_err(|error| ("your state".into(), error))?));
            return Ok(());
        }
        let position = self
            .positions
            .last()
            .or(self.guess.as_ref())
            .map_or(turn.view().position(), AsRef::as_ref);
        let depth = self.moves.len();
        let seed = turn.has(Trait::Chance).then(|| move_seed(self.ask.seed.unwrap_or(0), depth));
        let play = |text: &str| {
            let played = match turn.status(position, depth) {
                Status::ToMove(_) => position.explore(text, seed, deadline),
                Status::Over(Outcome { reason, .. }) => {
                    Err(IllegalMove(format!("the game is over ({reason})")).into())
                }
            };
            played
                .map(|next| turn.asker_first(next))
                .map_err(|error| (name_move(depth, text), error))
        };
        if let Some(text) = self.ask.moves.get(depth) {
            let next = play(text)?;
            self.positions.truncate(KEPT_POSITIONS);
            self.positions.push(next);
            self.moves.push(text.clone());
        } else if let Some(children) = &mut self.children {
            if let Some(text) = children.next() {
                let mut child = turn.node(&*play(&text)?, depth + 1, &self.ask.omit);
                child.played = Some(text);
                write_line(&mut self.line, &child);
                self.line.pop();
            }
            self.asked.is_open = children.len() > 0;
            self.line.extend(if self.asked.is_open { &b","[..] } else { b"]}\n" });
        } else {
            let (mut answer, found) =
                (Answer::default(), turn.node(position, depth, &self.ask.omit));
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

impl Answerer for QuestionHandler<'_> {
    fn accept_question(&mut self, line: &[u8]) -> bool {
        let Some(read) = read_ask(line) else { return false };
        self.line.clear();
        (self.children, self.asked.is_open) = (None, true);
        self.asked.count += 1;
        self.asked.refusal.iter_mut().for_each(|(_, is_last)| *is_last = false);
        let id = if let AskScope::Turn(turn) = self.scope { turn.id } else { 0 };
        let flaw = read.as_ref().err().copied();
        let last =
            std::mem::replace(&mut self.ask, read.unwrap_or_else(|_| Ask::after(id, [""; 0])));
        self.rewind(&last);
        let why_refused = match (self.scope, flaw) {
            (AskScope::Closed(why), _) => Some(why.into()),
            (_, Some(FieldError { field, expected, .. })) => {
                Some(format!("\"{field}\" must be {expected}"))
            }
            (AskScope::Turn(turn), None) => self.why_refused(turn),
        };
        why_refused.into_iter().for_each(|why| self.refuse(why));
        true
    }

    fn step(&mut self, deadline: Option<Instant>) -> Result<bool, Error> {
        let (AskScope::Turn(turn), true) = (self.scope, self.asked.is_open) else {
            return Ok(false);
        };
        match self.advance(turn, deadline) {
            Ok(()) if self.line.len() > MAX_ANSWER_MB << 20 => self.refuse(format!(
                "the answer would be over {MAX_ANSWER_MB} MiB. Omit a part, or ask for one child at a time"
            )),
            Ok(()) => {}
            Err((_, RulesError::Interrupted)) => return Err(Error::Interrupted),
            Err((which, RulesError::Illegal(why))) => self.refuse(format!("{which} is illegal: {why}")),
            Err((which, RulesError::State(why))) => self.refuse(format!("{which} is refused: {why}")),
            Err((which, _)) if deadline.is_some_and(|deadline| Instant::now() >= deadline) => {
                self.refuse(format!("the rules were still at {which} when your time ran out"));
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
        let AskScope::Turn(turn) = self.scope else { return Work::default() };
        let [ran, waited] = turn.table.position().work_elsewhere();
        Work { ran, waited }
    }
}

impl<'a> AskersTurn<'a> {
    fn has(self, wanted: Trait) -> bool {
        self.table.rules().traits().contains(&wanted)
    }

    fn view(self) -> View<'a> {
        self.table.view(Viewer::Seat(self.seat))
    }

    /// `position`, in which the asker gives its move first if both seats move at once.
    fn asker_first(self, position: Box<dyn Position>) -> Box<dyn Position> {
        position.simultaneous(self.seat).unwrap_or(position)
    }

    /// Whether the next move in `position` is one of two that are made at once.
    fn is_simultaneous(self, position: &dyn Position) -> bool {
        self.has(Trait::Simultaneous) && position.state()["to_move"].is_array()
    }

    /// The status of a `position` that is `depth` moves on, under the move limit.
    fn status(self, position: &dyn Position, depth: usize) -> Status {
        let is_half_played =
            || self.is_simultaneous(position) && position.simultaneous(self.seat).is_none();
        match position.status() {
            Status::ToMove(_)
                if self.view().moves().len() + depth >= self.table.move_limit() as usize
                    && !is_half_played() =>
            {
                Status::Over(Outcome::draw(reason::MOVE_LIMIT))
            }
            status => status,
        }
    }

    fn node(self, position: &dyn Position, depth: usize, omit: &[Part]) -> Node {
        let (mut node, name) = (Node::default(), |seat| self.table.seat_name(seat).to_owned());
        match self.status(position, depth) {
            Status::ToMove(seat) => {
                node.to_move = Some(name(seat));
                node.simultaneous = self.is_simultaneous(position);
            }
            Status::Over(outcome) => {
                let ending = node.ending.insert(Ending::default());
                (ending.winner, ending.reason) =
                    (outcome.winner.map(name), outcome.reason.into_owned());
            }
        }
        let legal = || if node.to_move.is_some() { position.legal() } else { Vec::new() };
        node.legal = (!omit.contains(&Part::Legal)).then(legal);
        node.state = (!omit.contains(&Part::State)).then(|| position.state());
        node.scores = self.table.scores_in(position);
        node
    }
}
