//! What the `parameters` of a `start` can set: the search's resources, and a game's weights.

use std::ops::RangeInclusive;

use bot_arbiter_games::Game;
use bot_arbiter_games::antichess::Antichess;
use bot_arbiter_protocol::{Options, Start};
use serde_json::Value;

use crate::evaluation::{Evaluate, MAX_WEIGHT, Pruning};

/// How one game is searched and evaluated.
pub(super) struct Parameters {
    pub(super) pruning: Pruning,
    pub(super) weights: Vec<i32>,
}

/// The arguments that parameters replace.
#[derive(Debug, Default)]
pub(super) struct Resources {
    pub(super) threads: Option<u16>,
    pub(super) hash: Option<u16>,
}

impl Parameters {
    #[cfg(test)]
    pub(super) fn usual<G: Evaluate>() -> Self {
        Self::given::<G>(&Options::new())
    }

    /// The game's own, but for those that are `given`, which have passed [`check`].
    pub(super) fn given<G: Evaluate>(given: &Options) -> Self {
        let weight = |&(name, usual): &(&str, i32)| {
            given.get(name).and_then(Value::as_i64).map_or(usual, |value| value as i32)
        };
        Self { pruning: G::PRUNING, weights: G::WEIGHTS.iter().map(weight).collect() }
    }
}

/// Checks every parameter of `start`, since a mistyped one would silently change a test.
pub(super) fn check(start: &Start) -> Result<Resources, String> {
    let weights = if start.game == Antichess::ABOUT.name { Antichess::WEIGHTS } else { &[] };
    let mut resources = Resources::default();
    for (name, value) in &start.parameters {
        let within = |range: RangeInclusive<i64>| {
            value.as_i64().filter(|value| range.contains(value)).ok_or_else(|| {
                let (least, most) = (range.start(), range.end());
                format!(
                    "the option {name} takes a whole number from {least} to {most}, not {value}"
                )
            })
        };
        // UCI programs have these two with capitals, and one flag may be meant for both engines.
        match name.as_str() {
            "threads" | "Threads" => resources.threads = Some(within(1..=256)? as u16),
            "hash" | "Hash" => resources.hash = Some(within(1..=4096)? as u16),
            _ if weights.iter().any(|(known, _)| known == name) => {
                within(-MAX_WEIGHT..=MAX_WEIGHT)?;
            }
            _ => {
                let names: String = weights.iter().flat_map(|(name, _)| [", ", name]).collect();
                return Err(format!("it has no option {name}. Its options: threads, hash{names}"));
            }
        }
    }
    Ok(resources)
}
