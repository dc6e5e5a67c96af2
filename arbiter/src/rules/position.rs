//! A position in a rules program's game: the program's last answer. Each move is a new request.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bot_arbiter_games::{IllegalMove, Options, Picture, Position, RulesError, Status};
use serde_json::Value;

use super::RulesProgram;
use super::wire::{Answer, MAX_MOVE_BYTES, Reply, Request};
use crate::process::Work;

#[derive(Clone)]
pub(super) struct ProgramPosition {
    rules: Arc<RulesProgram>,
    options: Arc<Options>,
    answer: Arc<Answer>,
    status: Status,
}

impl ProgramPosition {
    /// The position that `request` starts, or why the program refuses it.
    pub(super) fn begin(
        rules: &Arc<RulesProgram>,
        options: &Options,
        request: &Request<'_>,
    ) -> Result<Result<Box<dyn Position>, String>, RulesError> {
        let of = |reply| Self::of(reply, rules, Arc::new(options.clone()));
        Ok(rules.client.ask(request, of)?.map(|position| Box::new(position) as _))
    }

    /// The outer error is a reply that makes no sense, and the inner a refusal.
    fn of(
        reply: Reply,
        rules: &Arc<RulesProgram>,
        options: Arc<Options>,
    ) -> Result<Result<Self, String>, String> {
        let mut answer = match reply {
            Reply::Position(answer) => answer,
            Reply::Refused(why) => return Ok(Err(why)),
            Reply::Game(_) => return Err("it must answer with the type position or refused".into()),
        };
        let status = answer.status(&rules.game.seats)?;
        // Every game's state says who moves.
        if answer.state.get("to_move").map(Value::as_str) != Some(answer.to_move.as_deref()) {
            answer.state["to_move"] = answer.to_move.clone().into();
        }
        Ok(Ok(Self { rules: Arc::clone(rules), options, answer: answer.into(), status }))
    }

    /// The canonical spelling of the move `text`, and the position after it.
    fn after(
        &self,
        text: &str,
        picture: Option<bool>,
        deadline: Option<Instant>,
    ) -> Result<(String, Self), RulesError> {
        let (legal, text) = (&self.answer.legal, text.trim());
        let listed = self.listed(text);
        if legal.is_empty() {
            return Err(refusal("the game is over"));
        } else if text.len() > MAX_MOVE_BYTES {
            return Err(refusal("no move is that long"));
        }
        let text = listed.map_or(text, String::as_str);
        let request =
            Request::Apply { options: &self.options, state: &self.answer.state, text, picture };
        let answered = self.rules.client.ask_by(deadline, &request, |reply| {
            match Self::of(reply, &self.rules, Arc::clone(&self.options))? {
                Err(why) if listed.is_some() => {
                    Err(format!("it lists {text} as legal, yet refuses it: {why}"))
                }
                Err(why) => Ok(Err(why)),
                Ok(next) => match next.answer.played.as_deref().unwrap_or(text) {
                    spelt if legal.iter().any(|m| m == spelt) => Ok(Ok((spelt.to_owned(), next))),
                    spelt => Err(format!("it plays {spelt:?}, which it does not list as legal")),
                },
            }
        });
        answered?.map_err(|why| refusal(&why))
    }

    /// Blames the program's failure on the move `text`, if that is unlisted. Or else an engine
    /// could void a game by sending what the program chokes on.
    fn blame(&self, text: &str, error: RulesError) -> RulesError {
        match error {
            RulesError::Failed(_) if self.listed(text.trim()).is_none() => {
                refusal("it is not one of the legal moves")
            }
            other => other,
        }
    }

    /// The legal move that matches `text`: exactly, or else ignoring case.
    fn listed(&self, text: &str) -> Option<&String> {
        let mut legal = self.answer.legal.iter();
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
        (spelt, *self) = self.after(text, None, None)?;
        Ok(spelt)
    }

    fn explore(
        &self,
        text: &str,
        deadline: Option<Instant>,
    ) -> Result<Box<dyn Position>, RulesError> {
        let (_, next) = self.after(text, Some(false), deadline).map_err(|e| self.blame(text, e))?;
        Ok(Box::new(next))
    }

    fn work_elsewhere(&self) -> [Duration; 2] {
        let Work { ran, waited } = self.rules.client.work();
        [ran, waited]
    }

    fn legal(&self) -> Vec<String> {
        self.answer.legal.clone()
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
        let cells = self.answer.picture.iter().flat_map(|picture| &picture.cells);
        let of_its_name =
            || cells.filter(|cell| cell.name == text).map(|cell| cell.name.clone()).collect();
        self.answer.touches.get(text).cloned().unwrap_or_else(of_its_name)
    }

    fn fork(&self) -> Box<dyn Position> {
        Box::new(self.clone())
    }
}
