//! Showing the limits that differ between a run's engines.

use bot_arbiter_core::internal::{DifferingLimit, LimitValue};
use bot_arbiter_core::{Error, Inert};

use super::reporter::Reporter;

/// How many of the engines that share a value are named.
const ENGINES_NAMED: usize = 4;

impl Reporter {
    pub(crate) fn differing_limits(&self) -> Result<(), Error> {
        let limits = DifferingLimit::between(&self.manifest.entrants);
        describe_limits(&limits).map_or(Ok(()), |text| self.say(text))
    }
}

/// A heading and a line for each of `limits`, unless there are none.
pub(crate) fn describe_limits(limits: &[DifferingLimit]) -> Option<String> {
    let line = |limit: &DifferingLimit| {
        let values: Vec<_> = limit.values.iter().map(holders).collect();
        format!("\n  {}: {}", limit.key, Inert(&values.join("; ")))
    };
    let lines: String = limits.iter().map(line).collect();
    (!limits.is_empty()).then(|| format!("Limits that differ between engines:{lines}"))
}

fn holders(LimitValue { value, engines, submissions, .. }: &LimitValue) -> String {
    let mut names: Vec<_> = engines.iter().take(ENGINES_NAMED).cloned().collect();
    let more = engines.len() - names.len();
    names.extend((more > 0).then(|| format!("{more} more")));
    names.extend(submissions.then(|| "the submissions".into()));
    format!("{value} for {}", names.join(", "))
}
