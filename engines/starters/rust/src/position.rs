//! Positions to search, in any game: the arbiter works out each move. You need not change this.

use crate::json::{quote, Json};

/// The position of this turn, or one that could follow it. It is good for this turn only.
#[derive(Clone, Debug)]
pub struct Position {
    /// The fields that every question begins with, as JSON, or `None` if asking is withheld.
    question: Option<String>,
    /// The moves that lead here from the turn's position.
    pub moves: Vec<String>,
    /// A seat, or `None` if the game is over.
    pub to_move: Option<String>,
    pub legal: Vec<String>,
    pub state: Json,
    /// A seat. It is `None` in a draw, or until the end.
    pub winner: Option<String>,
}

impl Position {
    /// The position in which you are to move.
    pub fn of(start: &Json, turn: &Json) -> Self {
        let id = turn["id"].as_u64().filter(|_| start["ask"] == Json::Bool(true));
        let question = id.map(|id| format!(r#""type":"ask","id":{id}"#));
        Self { to_move: text(&start["you"]), ..Self::new(question, Vec::new(), turn) }
    }

    /// The last of the moves that lead here.
    pub fn last_move(&self) -> Option<&str> {
        self.moves.last().map(String::as_str)
    }

    pub fn is_over(&self) -> bool {
        self.to_move.is_none()
    }

    /// The position after one move. The error says why the arbiter gives no answer.
    pub fn after(&self, chosen: &str) -> Result<Self, String> {
        let moves = self.moves_with(chosen);
        let answer = self.ask(&moves, false)?;
        Ok(Self::new(self.question.clone(), moves, &answer))
    }

    /// The position after each legal move. It is one question, so far quicker than `after`.
    pub fn children(&self) -> Result<Vec<Self>, String> {
        let child = |fields: &Json| {
            let moves = self.moves_with(fields["move"].as_str().expect("a child has a move"));
            Self::new(self.question.clone(), moves, fields)
        };
        Ok(self.ask(&self.moves, true)?["children"].items().iter().map(child).collect())
    }

    fn new(question: Option<String>, moves: Vec<String>, fields: &Json) -> Self {
        Self {
            question,
            moves,
            to_move: text(&fields["to_move"]),
            legal: fields["legal"].items().iter().filter_map(text).collect(),
            state: fields["state"].clone(),
            winner: text(&fields["winner"]),
        }
    }

    fn moves_with(&self, chosen: &str) -> Vec<String> {
        [&self.moves[..], &[chosen.to_string()]].concat()
    }

    fn ask(&self, moves: &[String], children: bool) -> Result<Json, String> {
        let withheld = "asking is withheld in this game, so work out the moves yourself";
        let question = self.question.as_ref().ok_or(withheld)?;
        let moves = moves.iter().map(|it| quote(it)).collect::<Vec<_>>().join(",");
        println!(r#"{{{question},"moves":[{moves}],"children":{children}}}"#);
        while let Some(answer) = Json::read()? {
            if answer["type"].as_str() == Some("answer") {
                return match answer["refused"].as_str() {
                    Some(why) => Err(format!("the question was refused: {why}")),
                    None => Ok(answer),
                };
            }
        }
        Err("the input ended before the answer".into())
    }
}

fn text(json: &Json) -> Option<String> {
    json.as_str().map(String::from)
}
