//! Saying why the cells that a person has picked begin no legal move.

use bot_arbiter_games::{Picture, Position, RulesError, Seat};

use super::legal::{LegalMove, lane};

/// What a person who is to move was offered.
pub(super) struct Choices {
    pub(super) seat: Seat,
    pub(super) legal: Vec<LegalMove>,
    /// There is none in a game with secrets, where trying a move could give one away.
    pub(super) position: Option<Box<dyn Position>>,
}

impl Choices {
    /// A sentence or two on `cells`, of which all but the last begin a legal move. This may wait on
    /// a rules program.
    pub(super) fn explain(&self, cells: &[String]) -> String {
        if self.legal.iter().all(|legal| legal.touches.is_empty()) {
            return "Choose a move with the buttons under the board.".into();
        }
        let position = self.position.as_deref();
        let reason =
            position.and_then(|position| self.reason(position, &position.picture()?, cells));
        reason.unwrap_or_else(|| "No legal move goes there.".into())
    }

    fn reason(
        &self,
        position: &dyn Position,
        picture: &Picture,
        cells: &[String],
    ) -> Option<String> {
        let last = picture.cells.iter().find(|cell| Some(&cell.name) == cells.last())?;
        let is_own = last.piece.as_ref().is_some_and(|piece| piece.seat == Some(self.seat as u8));
        // A second piece is more likely a new choice than somewhere for the first to go.
        let cells = if is_own && cells.len() == 2 { &cells[1..] } else { cells };
        if let Some(text) = self.spell(picture, cells) {
            return match position.explore(&text, None, None) {
                Err(RulesError::Illegal(why)) => Some(format!("That move is not legal: {why}.")),
                _ => None,
            };
        }
        let fact = match &last.piece {
            Some(piece) if is_own => format!("The {} on {} cannot move.", piece.kind, last.name),
            Some(piece) => format!("The {} on {} is not yours.", piece.kind, last.name),
            None => format!("No move begins at {}.", last.name),
        };
        let prompt = picture.prompts.first().map(|prompt| format!(" {prompt}."));
        (cells.len() == 1).then(|| fact + &prompt.unwrap_or_default())
    }

    /// The move through `cells`, spelt as the legal ones are, unless those all go on for longer.
    fn spell(&self, picture: &Picture, cells: &[String]) -> Option<String> {
        if self.legal.iter().any(|legal| !legal.lane.is_empty()) {
            let is_along = |text: &&String| {
                let lane = lane(picture, text);
                let crosses = |legal: &LegalMove| {
                    lane != legal.lane && legal.lane.iter().any(|cell| lane.contains(cell))
                };
                lane.contains(&cells[0]) && !self.legal.iter().any(crosses)
            };
            return picture.labels.iter().map(|label| &label.text).find(is_along).cloned();
        }
        // One cell is a move only where moves are that short. More are at least the start of one.
        let is_alike = |legal: &&LegalMove| (legal.touches.len() == 1) == (cells.len() == 1);
        let is_used = |joint: &&str| {
            self.legal
                .iter()
                .filter(is_alike)
                .any(|it| it.r#move.starts_with(&it.touches.join(joint)))
        };
        ["", "-"].into_iter().find(is_used).map(|joint| cells.join(joint))
    }
}
