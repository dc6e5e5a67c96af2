//! What a test of an engine shows, in words: its lead, its sequential test, and its tuned values.

use bot_arbiter_core::internal::TunedParameter;
use bot_arbiter_core::{EloModel, Inert, Lead, SequentialTest, Settings, Standings};

use super::table::table;
use super::words::adjudication;

/// A match without a sequential test shows its lead in figures from this many pairs on.
const PAIRS_FOR_FIGURES: u64 = 25;

/// What a sequential test decides between and how games are adjudicated, to be said beforehand.
pub(super) fn terms(settings: &Settings) -> impl Iterator<Item = String> {
    let model = settings.sprt_model;
    let other = match model {
        EloModel::Logistic => {
            " For the bounds of fastchess and fishtest, use --sprt-model normalized."
        }
        _ => "",
    };
    let test = settings.sprt.map(|[elo0, elo1]| {
        format!("The test is between {elo0} and {elo1} in {} Elo.{other}", model.name())
    });
    test.into_iter().chain(adjudication(settings).map(|(what, when)| format!("{what}: {when}.")))
}

/// The lead in both kinds of Elo, the sequential test and the pairs, where they are worth showing.
pub(super) fn figures(standings: &Standings, first: &str) -> Option<String> {
    let (test, lead) = (standings.sprt.as_ref(), standings.lead);
    let is_long = |pairs: &[u64; 5]| pairs.iter().sum::<u64>() >= PAIRS_FOR_FIGURES;
    let counts = test.map(|test| test.pairs).or(lead.map(|lead| lead.pairs).filter(is_long))?;
    let lead = lead.map(|lead| {
        let Lead { elo, elo_low, elo_high, normalized_elo: normalized, .. } = lead;
        let (low, high) = (lead.normalized_elo_low, lead.normalized_elo_high);
        format!(
            "{}'s lead: {elo:+.1} Elo ({elo_low:+.1} to {elo_high:+.1}), {normalized:+.1} \
             normalized Elo ({low:+.1} to {high:+.1})",
            Inert(first)
        )
    });
    let pairs = format!("Pairs that scored 0, ½, 1, 1½ and 2: {}", pairs(counts));
    Some(Vec::from_iter(lead.into_iter().chain(test.map(sequential)).chain([pairs])).join("\n"))
}

fn sequential(test: &SequentialTest) -> String {
    let SequentialTest { elo0, elo1, model, llr, bound, lower_bound, .. } = test;
    let bounds = match test.alpha == test.beta {
        true => format!("±{bound:.2}"),
        false => format!("{lower_bound:.2} and {bound:.2}"),
    };
    format!("SPRT of {elo0} against {elo1}, in {model} Elo: LLR {llr:.2}, bounds {bounds}")
}

pub(super) fn pairs(counts: [u64; 5]) -> String {
    counts.map(|count| count.to_string()).join(", ")
}

/// A lead, short enough for a line of progress.
pub(super) fn brief(lead: Lead) -> String {
    let margins =
        [lead.elo_high - lead.elo_low, lead.normalized_elo_high - lead.normalized_elo_low];
    let [logistic, normalized] = margins.map(|width| width / 2.0);
    format!(
        "Elo {:+.1} ±{logistic:.1}, nElo {:+.1} ±{normalized:.1}",
        lead.elo, lead.normalized_elo
    )
}

/// Each parameter's value, beside the one that it began with.
pub(super) fn values(parameters: &[TunedParameter]) -> String {
    let row = |it: &TunedParameter| {
        let is_at_end = it.value.as_f64().is_some_and(|value| value <= it.min || value >= it.max);
        let range =
            format!("{} to {}{}", it.min, it.max, if is_at_end { " (reached)" } else { "" });
        vec![Inert(&it.name).to_string(), it.value.to_string(), it.start.to_string(), range]
    };
    let header = ["Parameter", "Value", "Start", "Range"].map(Into::into).into();
    table(header, parameters.iter().map(row), 1)
}
