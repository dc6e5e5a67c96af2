//! The pairs of entrants that choose alike, in words that accuse nobody.

use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::{TwinPair, Twins, count, show_percent};

use super::table::table;
use super::words::{list, summarize};

const A_REASON_TO_LOOK: &str = "\
Unexplained: the positions in which both chose a move that no starter, staff engine or bundled player chose.
This is a reason to read their source, and no more. Two people who follow one textbook, tutorial or
lecture can write engines that choose alike.";
const NONE: &str = "\
No pair stands out. That clears nobody: a copy that was changed, or that goes by the clock or by
unseeded chance, may choose otherwise.";

pub(crate) fn describe(twins: &Twins) -> String {
    let Twins { pairs, compared, positions, usual_agreement, left_out, .. } = twins;
    let usual = usual_agreement.map(show_percent);
    let usual = usual.map(|share| format!(" A usual pair chose the same move in {share} of them."));
    let mut parts = vec![format!(
        "Compared {} in {positions} positions.{}",
        count(*compared, "engine"),
        usual.unwrap_or_default()
    )];
    let row = |TwinPair { names, agreement, unexplained, .. }: &TwinPair| {
        let names = names.iter().map(|name| Inert(name).to_string());
        names.chain([show_percent(*agreement), unexplained.to_string()]).collect()
    };
    let header = ["Worth a look", "", "Same move", "Unexplained"].map(Into::into).into();
    parts.push(match pairs.is_empty() {
        true if *compared < 2 => "That is too few to show anything.".into(),
        true => NONE.into(),
        false => format!("{}\n\n{A_REASON_TO_LOOK}", table(header, pairs.iter().map(row), 2)),
    });
    parts.extend(list(
        "Not compared",
        left_out.iter().map(|(name, why)| format!("{name}: {}", summarize(why))),
    ));
    parts.join("\n\n")
}
