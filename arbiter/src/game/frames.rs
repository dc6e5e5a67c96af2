//! Each position of a game, kept in its record so that it can be viewed without its rules.

use bot_arbiter_games::{Picture, Position, Tile};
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
}

impl Frame {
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
    /// The size of the frames as JSON.
    bytes: usize,
}

impl FrameRecorder {
    /// Whether the frames have been dropped for their size.
    pub(crate) fn has_overflowed(&self) -> bool {
        self.bytes > MAX_BYTES
    }

    pub(crate) fn record(&mut self, position: &dyn Position, touched: Vec<String>) {
        if self.has_overflowed() {
            return;
        }
        let (mut before, now) = (self.last.take(), position.picture());
        let changed = before.as_mut().zip(now.as_ref()).and_then(|(before, now)| {
            let cells = before.cells.iter().zip(&now.cells).enumerate();
            let changed: Vec<_> = cells
                .filter(|(_, (old, new))| old != new)
                .map(|(at, (_, new))| (at, new.clone()))
                .collect();
            patch(before, &changed);
            (before == now).then_some(changed)
        });
        let picture = now.as_ref().filter(|_| changed.is_none()).cloned().map(Box::new);
        let frame = Frame { state: position.state(), touched, picture, changed };
        self.bytes += serde_json::to_vec(&frame).map_or(0, |json| json.len());
        self.frames.push(frame);
        if self.has_overflowed() {
            self.frames = Vec::new();
        }
        self.last = now;
    }
}

fn patch(picture: &mut Picture, changed: &[(usize, Tile)]) {
    for (at, tile) in changed {
        picture.cells.get_mut(*at).into_iter().for_each(|cell| cell.clone_from(tile));
    }
}
