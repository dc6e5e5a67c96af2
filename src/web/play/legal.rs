//! The legal moves as a page offers them to a person.

use std::collections::HashMap;

use bot_arbiter_games::{Piece, Position};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct LegalMove {
    r#move: String,
    touches: Vec<String>,
    /// What it leaves on its last cell, if another move touches the same cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    becomes: Option<Piece>,
}

/// This may wait on a rules program, so no lock must be held.
pub(super) fn legal_moves(position: &dyn Position) -> Vec<LegalMove> {
    let describe =
        |text: String| LegalMove { touches: position.touches(&text), r#move: text, becomes: None };
    let mut moves: Vec<_> = position.legal().into_iter().map(describe).collect();
    let mut alike = HashMap::<Vec<String>, usize>::new();
    for legal in &moves {
        *alike.entry(legal.touches.clone()).or_default() += 1;
    }
    for legal in moves.iter_mut().filter(|legal| alike[&legal.touches] > 1) {
        legal.becomes = piece_left_by(position, legal);
    }
    moves
}

fn piece_left_by(position: &dyn Position, legal: &LegalMove) -> Option<Piece> {
    let cell = legal.touches.last()?;
    let mut after = position.fork();
    after.play(&legal.r#move).ok()?;
    after.picture()?.cells.into_iter().find(|tile| tile.name == *cell)?.piece
}
