//! A knockout's bracket, round by round.

use bot_arbiter_core::internal::{BracketSeries, BracketSide};

use super::words::{games, list};

pub(super) fn describe(rounds: &[Vec<BracketSeries>]) -> String {
    let round = |(ties, number): (&Vec<BracketSeries>, usize)| {
        let name = match rounds.len() - number {
            0 => "Final".into(),
            1 => "Semi-finals".into(),
            2 => "Quarter-finals".into(),
            _ => format!("Round {number}"),
        };
        list(&name, ties.iter().filter_map(describe_series))
    };
    rounds.iter().zip(1..).filter_map(round).collect::<Vec<_>>().join("\n")
}

fn describe_series(series: &BracketSeries) -> Option<String> {
    let who = |side: &BracketSide| format!("{} (seed {})", side.name, side.seed);
    let [a, b] = match &series.sides[..] {
        [a, b] if series.winner.as_ref() == Some(&b.name) => [b, a],
        [a, b] => [a, b],
        sides => return sides.first().map(|alone| format!("{} has a bye", who(alone))),
    };
    let verb = if series.winner.is_some() { "beats" } else { "is playing" };
    let how = match series.tie_break_games {
        _ if series.by_seed => ", as the better seed".into(),
        0 => String::new(),
        more => format!(", after {} to break a tie", games(more)),
    };
    Some(format!("{} {verb} {}, {} to {}{how}", who(a), who(b), a.points, b.points))
}
