//! The checklist, and what a check found.

use serde::{Deserialize, Serialize};

use crate::game::Fault;

/// How an engine did on one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// The engine passed.
    Passed,
    /// The engine failed.
    Failed,
    /// An earlier failure left nothing to learn.
    Skipped,
}

/// One line of the checklist. Its detail may quote the engine: show it through
/// [`Inert`](crate::Inert).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckItem {
    /// The item's identifier, such as `handshakes`, which never changes.
    pub name: &'static str,
    /// What the item asks of the engine, for a person.
    pub title: String,
    /// How the engine did.
    pub status: Finding,
    /// What was seen, or what went wrong.
    pub detail: String,
    /// The forfeit that a match would have given it, with the evidence and the advice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Fault>,
}

impl CheckItem {
    /// Whether it is a failure after which there is nothing to play.
    pub(crate) fn prevents_play(&self) -> bool {
        self.status == Finding::Failed && ["builds", "starts"].contains(&self.name)
    }

    /// Whether it is a failure that would lose most games.
    pub(crate) fn loses_games(&self) -> bool {
        self.status == Finding::Failed
            && ["handshakes", "first_seat", "second_seat"].contains(&self.name)
    }
}

/// The whole checklist, and the most that the engine used. What was never measured is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether it passed every item.
    pub passed: bool,
    /// The items, in order.
    pub checks: Vec<CheckItem>,
    /// What is amiss without being a failure. They are safe to show.
    pub warnings: Vec<String>,
    /// Its longest time until it was ready.
    pub startup_us: Option<u64>,
    /// Its longest time over a move.
    pub slowest_move_us: Option<u64>,
    /// The most memory that it held, in units of 1,024 bytes.
    pub peak_memory_kb: Option<u64>,
}

impl CheckReport {
    /// A checklist with every item still skipped.
    pub(super) fn new(seats: [&str; 2]) -> Self {
        let [first, second] = seats.map(|seat| format!("moves legally as {seat}"));
        let item = |(name, title): (_, &str)| CheckItem {
            name,
            title: title.into(),
            status: Finding::Skipped,
            detail: String::new(),
            fault: None,
        };
        let checks = [
            ("builds", "builds"),
            ("starts", "starts"),
            ("handshakes", "handshakes"),
            ("first_seat", &first),
            ("second_seat", &second),
            ("odd_turns", "copes with odd turns"),
            ("unknown_input", "ignores unknown fields and messages"),
            ("short_limits", "keeps to short limits"),
            ("exits", "exits at end of input"),
        ];
        Self {
            passed: false,
            checks: checks.map(item).into(),
            warnings: Vec::new(),
            startup_us: None,
            slowest_move_us: None,
            peak_memory_kb: None,
        }
    }

    /// Ends the first item that is still open.
    pub(super) fn record(&mut self, status: Finding, detail: &str) -> &mut CheckItem {
        let open = self.checks.iter_mut().find(|item| item.status == Finding::Skipped);
        let item = open.expect("there is an item for each check");
        (item.status, item.detail) = (status, detail.into());
        item
    }
}
