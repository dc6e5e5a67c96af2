//! The legal moves as a page offers them to a person.

use std::collections::HashMap;

use bot_arbiter_core::internal::View;
use bot_arbiter_games::{Label, Picture, Piece, Side};
use serde::Serialize;

#[derive(Clone, Serialize)]
pub(super) struct LegalMove {
    pub(super) r#move: String,
    pub(super) touches: Vec<String>,
    /// Other cells that stand for its only one: the rest of the column or row that it is named after.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) lane: Vec<String>,
    /// The piece that the move leaves on its last cell, if another move touches the same cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    becomes: Option<Piece>,
}

/// The viewer's legal moves. This may wait on a rules program, so no lock must be held.
pub(super) fn legal_moves(view: View<'_>) -> Vec<LegalMove> {
    // With no picture of its own, a seat would be told the names of cells in the true one.
    let picture = view.picture();
    let describe = |text: String| {
        let touches = if picture.is_some() { view.touches(&text) } else { Vec::new() };
        let mut lane = picture.as_ref().map(|picture| lane(picture, &text)).unwrap_or_default();
        if !matches!(&touches[..], [cell] if lane.contains(cell)) {
            lane.clear();
        }
        LegalMove { touches, lane, r#move: text, becomes: None }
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

/// The cells of the column or row that is labelled `text`, if just one is.
pub(super) fn lane(picture: &Picture, text: &str) -> Vec<String> {
    let place = |label: &Label| (matches!(label.side, Side::Top | Side::Bottom), label.at);
    let mut places = picture.labels.iter().filter(|label| label.text == text).map(place);
    let Some((is_column, at)) = places.next().filter(|&first| places.all(|other| other == first))
    else {
        return Vec::new();
    };
    let cells = picture.cells.iter().filter(|it| at == if is_column { it.column } else { it.row });
    cells.map(|cell| cell.name.clone()).collect()
}

fn piece_left_by(view: View<'_>, legal: &LegalMove) -> Option<Piece> {
    let cell = legal.touches.last()?;
    view.picture_after(&legal.r#move)?.cells.into_iter().find(|tile| tile.name == *cell)?.piece
}
