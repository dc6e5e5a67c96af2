//! The legal moves as a page offers them to a person.

use std::collections::HashMap;

use bot_arbiter_core::internal::View;
use bot_arbiter_games::Piece;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct LegalMove {
    pub(super) r#move: String,
    touches: Vec<String>,
    /// The piece that the move leaves on its last cell, if another move touches the same cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    becomes: Option<Piece>,
}

/// The viewer's legal moves. This may wait on a rules program, so no lock must be held.
pub(super) fn legal_moves(view: View<'_>) -> Vec<LegalMove> {
    // With no picture of its own, a seat would be told the names of cells in the true one.
    let has_picture = view.picture().is_some();
    let describe = |text: String| {
        let touches = if has_picture { view.touches(&text) } else { Vec::new() };
        LegalMove { touches, r#move: text, becomes: None }
    };
    let mut moves: Vec<_> = view.legal().into_iter().map(describe).collect();
    let mut alike = HashMap::<Vec<String>, usize>::new();
    for legal in &moves {
        *alike.entry(legal.touches.clone()).or_default() += 1;
    }
    for legal in moves.iter_mut().filter(|legal| alike[&legal.touches] > 1) {
        legal.becomes = piece_left_by(view, legal);
    }
    moves
}

fn piece_left_by(view: View<'_>, legal: &LegalMove) -> Option<Piece> {
    let cell = legal.touches.last()?;
    view.picture_after(&legal.r#move)?.cells.into_iter().find(|tile| tile.name == *cell)?.piece
}
