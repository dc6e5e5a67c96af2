//! A position as a rules program tells it, and the checks that it is consistent.

use std::collections::HashMap;

use bot_arbiter_games::{Outcome, Picture, Seat, Status, Trait};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use super::wire::{Description, is_word, not_a_word};
use crate::game::reason;
use crate::text::excerpt;

/// A `position` reply, unchecked. A field is left as text if its shape depends on the game's traits.
#[derive(Deserialize)]
pub(super) struct Told {
    pub(super) r#type: String,
    #[serde(rename = "move")]
    played: Option<String>,
    state: Value,
    #[serde(default)]
    to_move: Value,
    legal: Option<Box<RawValue>>,
    winner: Option<String>,
    reason: Option<String>,
    picture: Option<Picture>,
    #[serde(default)]
    touches: HashMap<String, Vec<String>>,
    scores: Option<Box<RawValue>>,
    views: Option<Box<RawValue>>,
    seen: Option<Box<RawValue>>,
    pictures: Option<Box<RawValue>>,
}

/// A position that does not contradict itself.
pub(super) struct Answer {
    /// The canonical spelling of the move that led to it.
    pub(super) played: Option<String>,
    pub(super) state: Value,
    /// If both seats are to move, this names the first.
    pub(super) status: Status,
    pub(super) is_simultaneous: bool,
    /// Each seat's moves. One that is not to move has none.
    pub(super) legal: [Vec<String>; 2],
    pub(super) picture: Option<Picture>,
    /// The cells that each legal move touches, where that is not just the cell of its name.
    pub(super) touches: HashMap<String, Vec<String>>,
    pub(super) scores: Option<[f64; 2]>,
    pub(super) views: [Option<Value>; 2],
    pub(super) seen: [Option<String>; 2],
    pub(super) pictures: [Option<Picture>; 2],
}

impl Told {
    pub(super) fn check(mut self, game: &Description) -> Result<Answer, String> {
        check_object("a state", &mut self.state, &self.to_move)?;
        let movers = self.movers(game)?;
        let mut legal: [Vec<String>; 2] = Default::default();
        if let [_, _] = movers[..] {
            let both = by_seat(self.legal.as_deref(), "legal", "a list of moves", game)?;
            legal = both.map(Option::unwrap_or_default);
        } else if let Some(raw) = &self.legal {
            legal[movers.first().copied().unwrap_or(Seat::First)] = serde_json::from_str(raw.get())
                .map_err(|error| {
                    format!("its reply is malformed: legal must be a list of moves: {error}")
                })?;
        }
        legal.iter().flatten().try_for_each(|text| game.check_move(text))?;
        let scores = by_seat::<f64>(self.scores.as_deref(), "scores", "a number", game).and_then(
            |[a, b]| {
                let both = a.zip(b).map(<[f64; 2]>::from);
                if both.is_none() && a.or(b).is_some() {
                    Err("scores needs a number for each seat".into())
                } else {
                    Ok(both)
                }
            },
        );
        let mut answer = Answer {
            status: self.status(&movers, &legal, game)?,
            is_simultaneous: movers.len() == 2,
            legal,
            // A program from before there were scores may mean something else by the word.
            scores: if game.traits.is_empty() { scores.ok().flatten() } else { scores? },
            played: self.played,
            state: self.state,
            picture: self.picture,
            touches: self.touches,
            views: [None, None],
            seen: [None, None],
            pictures: [None, None],
        };
        if game.has(Trait::Hidden) {
            answer.views = by_seat(self.views.as_deref(), "views", "an object", game)?;
            for (view, seat) in answer.views.iter_mut().zip(&game.seats) {
                let missing = || format!("the game is hidden, yet views has nothing for {seat}");
                check_object("a view", view.as_mut().ok_or_else(missing)?, &self.to_move)?;
            }
            answer.seen = by_seat(self.seen.as_deref(), "seen", "a string", game)?;
            answer.pictures = by_seat(self.pictures.as_deref(), "pictures", "a picture", game)?;
        } else if !game.traits.is_empty() && self.views.is_some() {
            return Err(
                "it gives views, but engines would get the state. Add the trait \"hidden\"".into(),
            );
        }
        Ok(answer)
    }

    fn movers(&self, game: &Description) -> Result<Vec<Seat>, String> {
        match &self.to_move {
            Value::Null => Ok(Vec::new()),
            Value::String(name) => Ok(vec![game.seat(name)?]),
            Value::Array(_) if !game.has(Trait::Simultaneous) => {
                Err("to_move is a list, which takes the trait \"simultaneous\"".into())
            }
            Value::Array(names)
                if names.len() == 2
                    && game.seats.iter().all(|seat| names.iter().any(|name| name == seat)) =>
            {
                Ok(Seat::BOTH.into())
            }
            _ => Err("its reply is malformed: to_move must be a seat, or a list of both".into()),
        }
    }

    /// Who moves first or how the game has ended.
    fn status(
        &self,
        movers: &[Seat],
        legal: &[Vec<String>; 2],
        game: &Description,
    ) -> Result<Status, String> {
        match (movers.first(), &self.reason) {
            (Some(_), None) if self.winner.is_some() => {
                Err("the game has a winner, yet somebody is to move".into())
            }
            (Some(_), None) if movers.iter().any(|&seat| legal[seat].is_empty()) => {
                Err("the game goes on, yet it lists no move".into())
            }
            (Some(&mover), None) => Ok(Status::ToMove(mover)),
            (_, Some(_)) if legal.iter().any(|moves| !moves.is_empty()) => {
                Err("the game is over, yet it lists moves".into())
            }
            (Some(_), Some(_)) => Err("the game is over, yet somebody is to move".into()),
            (None, None) => {
                Err("it gives neither to_move nor the reason that the game is over".into())
            }
            (None, Some(word)) if !is_word(word) => Err(not_a_word("a reason", word)),
            (None, Some(word)) if reason::is_reserved(word) => {
                Err(format!("{word} is one of the arbiter's own reasons. Choose another."))
            }
            (None, Some(word)) => {
                let winner = self.winner.as_ref().map(|name| game.seat(name)).transpose()?;
                Ok(Status::Over(Outcome::new(winner, word.clone())))
            }
        }
    }
}

/// Reads a `field` that has `what` for each seat, under the seat's name.
fn by_seat<T: DeserializeOwned>(
    raw: Option<&RawValue>,
    field: &str,
    what: &str,
    game: &Description,
) -> Result<[Option<T>; 2], String> {
    let mut found = [None, None];
    let Some(raw) = raw else { return Ok(found) };
    let named: HashMap<String, Option<T>> = serde_json::from_str(raw.get()).map_err(|error| {
        // Its place would be that within the field.
        let error = error.to_string();
        let error = excerpt(error.rsplit_once(" at line ").map_or(&*error, |(what, _)| what), 200);
        format!("{field} must be an object with {what} under each seat's name: {error}")
    })?;
    for (name, value) in named {
        found[game.seat(&name).map_err(|why| format!("in {field}, {why}"))?] = value;
    }
    Ok(found)
}

/// Checks a state or a view, and has it say who is `to_move`, as every game's does.
fn check_object(what: &str, object: &mut Value, to_move: &Value) -> Result<(), String> {
    if !object.is_object() {
        return Err(format!("{what} must be a JSON object"));
    } else if has_huge_number(object) {
        return Err(
            "its state has a number beyond 64 bits, which would lose digits. Write it as a string"
                .into(),
        );
    } else if object.get("to_move") != Some(to_move) {
        object["to_move"] = to_move.clone();
    }
    Ok(())
}

/// A whole number beyond 64 bits has been rounded by the time that it is a `Value`.
fn has_huge_number(value: &Value) -> bool {
    match value {
        Value::Number(number) => {
            number.is_f64() && number.as_f64().is_some_and(|n| n.abs() >= 2_f64.powi(63))
        }
        Value::Array(values) => values.iter().any(has_huge_number),
        Value::Object(fields) => fields.values().any(has_huge_number),
        _ => false,
    }
}
