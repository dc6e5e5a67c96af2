//! The time and memory that an engine used in one game.

use serde::{Deserialize, Serialize};

/// What was seen of one engine in one game. What could not be measured is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Usage {
    /// The name that the engine gave itself. Show it through [`Inert`](crate::Inert).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called: Option<String>,
    /// The time until it was ready.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub startup_us: Option<u64>,
    /// The time from request to reply, over all the turns that it answered.
    pub wall_us: u64,
    /// How much of that time the engine was waiting for a core, which is not charged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waited_us: Option<u64>,
    /// The processor time of its processes, start-up included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_us: Option<u64>,
    /// The part of `cpu_us` that it certainly used while not on move. A frozen engine uses none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out_of_turn_cpu_us: Option<u64>,
    /// How many questions it asked the rules, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<u64>,
    /// The most memory that its processes have held, in units of 1,024 bytes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peak_memory_kb: Option<u64>,
}
