//! Each position of a game, kept in its record so that it can be viewed without its rules.

use bot_arbiter_games::{Picture, Position, Seat, Tile};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A game whose frames come to more than this keeps none, so that its record fits in the journal.
const MAX_BYTES: usize = 60 << 20;

/// One position's state and picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Frame {
    pub(crate) state: Value,
    /// The cells that the move into this position touched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) touched: Vec<String>,
    /// The whole picture, unless it is the previous frame's with the cells in `changed`, by index.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    picture: Option<Box<Picture>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    changed: Option<Vec<(usize, Tile)>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) scores: Option<[f64; 2]>,
    /// In a game with secrets, the position as each seat saw it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) views: Vec<Frame>,
    /// In one of those, how the move into it appeared, if the rules said.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) seen: Option<String>,
}

impl Frame {
    /// A frame for `state`, whose picture is `now`. That takes the place of the `last`.
    fn new(state: Value, now: Option<Picture>, last: &mut Option<Picture>) -> Self {
        let changed = last.as_mut().zip(now.as_ref()).and_then(|(before, now)| {
            let cells = before.cells.iter().zip(&now.cells).enumerate();
            let changed: Vec<_> = cells
                .filter(|(_, (old, new))| old != new)
                .map(|(at, (_, new))| (at, new.clone()))
                .collect();
            patch(before, &changed);
            (before == now).then_some(changed)
        });
        let picture = now.as_ref().filter(|_| changed.is_none()).cloned().map(Box::new);
        *last = now;
        Self {
            state,
            touched: Vec::new(),
            picture,
            changed,
            scores: None,
            views: Vec::new(),
            seen: None,
        }
    }

    /// `frames` without what the first release did not keep, even if the rules gave it. Each has its
    /// whole picture, since what is dropped also decides whether a frame is stored as changes.
    pub(crate) fn as_first_released(frames: &[Self]) -> impl Iterator<Item = Self> {
        frames.iter().scan(None, |last: &mut Option<Picture>, frame| {
            *last = frame.picture(last.take());
            if let Some(picture) = last {
                (picture.trays, picture.note, picture.prompts) = Default::default();
                picture.cells.iter_mut().for_each(|cell| (cell.text, cell.mark) = (None, None));
            }
            let picture = last.clone().map(Box::new);
            Some(Self { picture, changed: None, scores: None, ..frame.clone() })
        })
    }

    /// The position as `seat` saw it, in a game with secrets. It may have `seen_the_move` into it.
    pub(crate) fn of_seat(self, seat: Seat, seen_the_move: bool) -> Option<Self> {
        let touched = if seen_the_move { self.touched } else { Vec::new() };
        Some(Self { touched, seen: None, ..self.views.into_iter().nth(seat as usize)? })
    }

    /// The position's picture, given that of the frame `before`.
    pub(crate) fn picture(&self, before: Option<Picture>) -> Option<Picture> {
        let Some((mut picture, changed)) = before.zip(self.changed.as_ref()) else {
            return self.picture.as_deref().cloned();
        };
        patch(&mut picture, changed);
        Some(picture)
    }
}

/// Records the frames of a game as it is played.
#[derive(Default)]
pub(crate) struct FrameRecorder {
    pub(crate) frames: Vec<Frame>,
    last: Option<Picture>,
    /// The last picture of each seat, in a game with secrets.
    last_views: Option<[Option<Picture>; 2]>,
    /// The size of the frames as JSON.
    bytes: usize,
}

impl FrameRecorder {
    pub(crate) fn new(has_secrets: bool) -> Self {
        Self { last_views: has_secrets.then(Default::default), ..Self::default() }
    }

    /// Whether the frames have been dropped for their size.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    pub(crate) fn record(&mut self, position: &dyn Position, touched: Vec<String>) {
        if self.has_overflowed() {
            return;
        }
        let whole = Frame::new(position.state(), position.picture(), &mut self.last);
        let view = |(seat, last)| {
            let state = position
                .view(seat)
                .unwrap_or_else(|| serde_json::json!({"to_move": whole.state["to_move"]}));
            Frame {
                seen: position.seen(seat),
                ..Frame::new(state, position.picture_for(seat), last)
            }
        };
        let views =
            Seat::BOTH.into_iter().zip(self.last_views.iter_mut().flatten()).map(view).collect();
        let frame = Frame { touched, scores: position.scores(), views, ..whole };
        self.bytes += serde_json::to_vec(&frame).map_or(0, |json| json.len());
        self.frames.push(frame);
        if self.has_overflowed() {
            self.frames = Vec::new();
        }
    }
}

fn patch(picture: &mut Picture, changed: &[(usize, Tile)]) {
    for (at, tile) in changed {
        picture.cells.get_mut(*at).into_iter().for_each(|cell| cell.clone_from(tile));
    }
}

#[cfg(test)]
mod tests {
    use bot_arbiter_games::Options;

    use super::*;

    #[test]
    fn a_note_that_the_first_release_dropped_makes_no_difference_but_a_piece_does() {
        let frames = |text: &str, note: Option<&str>| {
            let mut position =
                bot_arbiter_games::find("hex").unwrap().start(&Options::new(), 0).unwrap();
            let mut last = None;
            let start = Frame::new(Value::Null, position.picture(), &mut last);
            position.play(text).unwrap();
            let mut picture = position.picture().unwrap();
            picture.note = note.map(Into::into);
            let frames = [start, Frame::new(Value::Null, Some(picture), &mut last)];
            Frame::as_first_released(&frames).collect::<Vec<_>>()
        };
        assert_eq!(frames("a1", Some("x is ahead")), frames("a1", None));
        assert_ne!(frames("b1", None), frames("a1", None));
    }
}
