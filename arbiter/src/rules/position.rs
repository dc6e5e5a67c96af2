//! A position in a rules program's game: the program's last answer. Each move is a new request,
//! except that two moves which are made at once are one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bot_arbiter_games::{IllegalMove, Options, Picture, Position, RulesError, Seat, Status, Trait};
use serde_json::Value;

use super::RulesProgram;
use super::answer::Answer;
use super::client::PROGRAM_FAILED;
use super::wire::{Reply, Request};
use crate::process::Work;

const NOT_LISTED: &str = "it is not one of the legal moves";

#[derive(Clone)]
pub(super) struct ProgramPosition {
    rules: Arc<RulesProgram>,
    options: Arc<Options>,
    answer: Arc<Answer>,
    status: Status,
    /// The move of the seat that has chosen, while the other has yet to choose at once with it.
    chosen: Option<String>,
    /// The seed for the next move.
    seed: Option<u64>,
}

/// How a request differs from that for a move of the game.
#[derive(Clone, Copy, Default)]
pub(super) struct Manner {
    pub(super) picture: Option<bool>,
    pub(super) deadline: Option<Instant>,
}

impl Manner {
    /// For a position that is only being thought about.
    pub(super) fn exploring(deadline: Option<Instant>) -> Self {
        Self { picture: Some(false), deadline }
    }
}

impl ProgramPosition {
    /// The position that `request` starts, or why the program refuses it.
    pub(super) fn begin(
        rules: &Arc<RulesProgram>,
        options: &Options,
        request: &Request<'_>,
        deadline: Option<Instant>,
    ) -> Result<Result<Box<dyn Position>, String>, RulesError> {
        let of = |reply| Self::of(reply, rules, Arc::new(options.clone()));
        Ok(rules.client.ask_by(deadline, request, of)?.map(|position| Box::new(position) as _))
    }

    /// The outer error is a reply that makes no sense, and the inner a refusal.
    fn of(
        reply: Reply,
        rules: &Arc<RulesProgram>,
        options: Arc<Options>,
    ) -> Result<Result<Self, String>, String> {
        let answer = match reply {
            Reply::Position(told) => Arc::new(told.check(&rules.game)?),
            Reply::Refused(why) => return Ok(Err(why)),
            Reply::Game(_) => return Err("it must answer with the type position or refused".into()),
        };
        let (rules, status) = (Arc::clone(rules), answer.status.clone());
        Ok(Ok(Self { rules, options, answer, status, chosen: None, seed: None }))
    }

    /// The canonical spelling of the move `text`, and the position after it.
    fn after(&self, text: &str, manner: Manner) -> Result<(String, Self), RulesError> {
        let (game, text) = (&self.rules.game, text.trim());
        let Status::ToMove(seat) = self.status else { return Err(refusal("the game is over")) };
        let listed = self.listed(text);
        if text.len() > game.max_move_bytes() {
            return Err(refusal("no move is that long"));
        }
        let text = listed.map_or(text, String::as_str);
        if !self.answer.is_simultaneous {
            return self.apply(text, None, manner);
        } else if listed.is_none() && !game.has(Trait::Unlisted) {
            return Err(refusal(NOT_LISTED));
        } else if listed.is_none() {
            // It is first tried beside a move that is sure to be legal, so that a refusal has one owner
            // and tells nothing of the other's choice.
            let other = &self.answer.legal[seat.other()][0];
            self.apply(text, Some((seat, other)), Manner::exploring(manner.deadline))?;
        }
        if let Some(chosen) = &self.chosen {
            return self.apply(text, Some((seat, chosen)), manner).map_err(|error| match error {
                RulesError::Illegal(_) => refusal(NOT_LISTED),
                other => other,
            });
        }
        let (status, chosen) = (Status::ToMove(seat.other()), Some(text.into()));
        Ok((text.into(), Self { status, chosen, seed: None, ..self.clone() }))
    }

    /// Has the program play `text`. If that is a seat's move `beside` another's, it plays both.
    fn apply<'a>(
        &self,
        text: &'a str,
        beside: Option<(Seat, &'a str)>,
        manner: Manner,
    ) -> Result<(String, Self), RulesError> {
        let game = &self.rules.game;
        let both = |(own, other): (Seat, &'a str)| {
            let of =
                |seat: Seat| (game.seats[seat].clone(), if seat == own { text } else { other });
            Seat::BOTH.map(of).into()
        };
        let request = Request::Apply {
            options: &self.options,
            state: &self.answer.state,
            text: beside.is_none().then_some(text),
            moves: beside.map(both),
            seed: self.seed,
            picture: manner.picture,
        };
        let answered = self.rules.client.ask_by(manner.deadline, &request, |reply| {
            let next = match Self::of(reply, &self.rules, Arc::clone(&self.options))? {
                Err(why) if self.listed(text).is_some() => {
                    return Err(format!("it lists {text} as legal, yet refuses it: {why}"));
                }
                Err(why) => return Ok(Err(why)),
                Ok(next) => next,
            };
            let spelt = next
                .answer
                .played
                .as_deref()
                .filter(|_| beside.is_none())
                .unwrap_or(text)
                .to_owned();
            if game.has(Trait::Unlisted) {
                game.check_move(&spelt)?;
            } else if !self.listed_moves().contains(&spelt) {
                return Err(format!("it plays {spelt:?}, which it does not list as legal"));
            }
            Ok(Ok((spelt, next)))
        });
        answered?.map_err(|why| refusal(&why))
    }

    /// Blames the program's failure on the move `text`, if that is unlisted. Or else an engine
    /// could void a game by sending what the program chokes on. In a game with secrets, a refusal
    /// does not say why, since the reason may be one.
    fn blame(&self, text: &str, error: RulesError) -> RulesError {
        match error {
            RulesError::Failed(how)
                if how.starts_with(PROGRAM_FAILED) && self.listed(text.trim()).is_none() =>
            {
                // Here such a move may well be honest.
                if self.rules.game.has(Trait::Unlisted) {
                    self.rules.client.warn_of(&how);
                }
                refusal(NOT_LISTED)
            }
            RulesError::Illegal(_) if self.rules.game.has(Trait::Hidden) => refusal(NOT_LISTED),
            other => other,
        }
    }

    fn listed_moves(&self) -> &[String] {
        if let Status::ToMove(seat) = self.status { &self.answer.legal[seat] } else { &[] }
    }

    /// The legal move that matches `text`: exactly, or else ignoring case.
    fn listed(&self, text: &str) -> Option<&String> {
        let mut legal = self.listed_moves().iter();
        legal.clone().find(|m| *m == text).or_else(|| legal.find(|m| m.eq_ignore_ascii_case(text)))
    }
}

fn refusal(why: &str) -> RulesError {
    RulesError::Illegal(IllegalMove(why.into()))
}

impl Position for ProgramPosition {
    fn status(&self) -> Status {
        self.status.clone()
    }

    fn play(&mut self, text: &str) -> Result<String, RulesError> {
        self.play_strict(text).map_err(|error| self.blame(text, error))
    }

    fn play_strict(&mut self, text: &str) -> Result<String, RulesError> {
        let spelt;
        (spelt, *self) = self.after(text, Manner::default())?;
        Ok(spelt)
    }

    fn explore(
        &self,
        text: &str,
        seed: Option<u64>,
        deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        // A game of chance needs some seed, and must never get the one that the game will use.
        let seed = seed.or(self.rules.game.has(Trait::Chance).then_some(0));
        let after = Self { seed, ..self.clone() }.after(text, Manner::exploring(deadline));
        Ok(Box::new(after.map_err(|error| self.blame(text, error))?.1))
    }

    fn work_elsewhere(&self) -> [Duration; 2] {
        let Work { ran, waited } = self.rules.client.work();
        [ran, waited]
    }

    fn legal(&self) -> Vec<String> {
        self.listed_moves().to_vec()
    }

    fn state(&self) -> Value {
        self.answer.state.clone()
    }

    fn options(&self) -> Options {
        (*self.options).clone()
    }

    fn picture(&self) -> Option<Picture> {
        self.answer.picture.clone()
    }

    fn touches(&self, text: &str) -> Vec<String> {
        let own = if let Status::ToMove(seat) = self.status {
            self.answer.pictures[seat].as_ref()
        } else {
            None
        };
        let whole = self.answer.picture.as_ref().filter(|_| !self.rules.game.has(Trait::Hidden));
        let picture = own.or(whole).into_iter();
        let cells = picture.clone().flat_map(|picture| &picture.cells).map(|cell| &cell.name);
        let items = picture.flat_map(|picture| &picture.trays).flat_map(|tray| &tray.items);
        let names = cells.chain(items.filter_map(|item| item.name.as_ref()));
        let of_its_name = || names.filter(|name| *name == text).cloned().collect();
        self.answer.touches.get(text).cloned().unwrap_or_else(of_its_name)
    }

    fn seed_next_move(&mut self, seed: u64) {
        self.seed = Some(seed);
    }

    fn simultaneous(&self, first: Seat) -> Option<Box<dyn Position>> {
        let is_open = self.answer.is_simultaneous && self.chosen.is_none();
        is_open.then(|| Box::new(Self { status: Status::ToMove(first), ..self.clone() }) as _)
    }

    fn view(&self, seat: Seat) -> Option<Value> {
        self.answer.views[seat].clone()
    }

    fn seen(&self, seat: Seat) -> Option<String> {
        self.answer.seen[seat].clone().filter(|_| self.chosen.is_none())
    }

    fn picture_for(&self, seat: Seat) -> Option<Picture> {
        self.answer.pictures[seat].clone()
    }

    fn scores(&self) -> Option<[f64; 2]> {
        self.answer.scores
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}
