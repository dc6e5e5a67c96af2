//! What an engine reports of its search.

use serde::{Deserialize, Serialize};
use serde_json::Number;
use serde_json::value::RawValue;

/// The last of each thing that an engine reported while it chose one move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct SearchInfo {
    /// How good the position is for the engine, in its own units.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Number>,
    /// The depth searched, in plies.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The positions searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

/// The fields of an `info`, left as text, so that one of the wrong kind spoils no other.
#[derive(Deserialize)]
struct InfoFields<'a> {
    r#type: &'a str,
    #[serde(borrow)]
    score: Option<&'a RawValue>,
    depth: Option<&'a RawValue>,
    nodes: Option<&'a RawValue>,
}

impl SearchInfo {
    /// Whether the engine reported nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Takes in a `line` from the engine, if it is an `info`.
    pub(crate) fn update(&mut self, line: &[u8]) {
        fn keep<T: std::str::FromStr>(last: &mut Option<T>, raw: Option<&RawValue>) {
            *last = raw.and_then(|raw| raw.get().parse().ok()).or(last.take());
        }
        let fields = serde_json::from_slice::<InfoFields<'_>>(line);
        let Some(fields) = fields.ok().filter(|fields| fields.r#type == "info") else { return };
        keep(&mut self.score, fields.score);
        keep(&mut self.depth, fields.depth);
        keep(&mut self.nodes, fields.nodes);
    }
}
