//! The GTP extensions of MoHex and Wolve, the Hex programs of the Benzene project.

use std::time::Duration;

use bot_arbiter_protocol::{Info, Limits, Turn};

use super::session::Session;
use crate::bridge::Setting;
use crate::bridge::move_time::MoveTime;

/// The commands that set a search's parameters.
const PARAMETERS: [&str; 2] = ["param_mohex", "param_wolve"];

/// The time for a search that only its nodes or its depth should end.
const NO_LIMIT: Duration = Duration::from_secs(1_000_000);

/// Passes on a limit on nodes or depth. GTP itself has neither.
pub(super) fn limit_search(session: &mut Session, limits: &Limits) -> Result<(), String> {
    let [mohex, wolve] = PARAMETERS;
    for (key, limit, command, name) in [
        ("nodes", limits.nodes, mohex, "max_games"),
        ("depth", limits.depth.map(u64::from), wolve, "max_depth"),
    ] {
        let Some(limit) = limit else { continue };
        if !session.knows(command) {
            return Err(format!(
                "GTP has no limit on {key}. Give this engine {key}=none, and its own command for \
                 that as an option"
            ));
        }
        session.require(&format!("{command} {name} {limit}"))?;
    }
    Ok(())
}

/// Says whether the swap is allowed, and sets the time for the move unless the user has.
pub(super) fn prepare_move(
    session: &mut Session,
    can_swap: bool,
    (limits, turn): (&Limits, &Turn),
    move_time: MoveTime,
    settings: &[Setting],
) -> Result<(), String> {
    if session.knows("param_game") {
        session.request(&format!("param_game allow_swap {}", u8::from(can_swap))).map(drop)?;
    }
    if let Some(command) = PARAMETERS.into_iter().find(|command| session.knows(command))
        && !settings.iter().any(|setting| setting.value.starts_with("max_time"))
    {
        // These programs overrun this time when their search is unsettled.
        let half_limit = turn.limit_ms.map_or(Duration::MAX, |ms| Duration::from_millis(ms) / 2);
        let is_bounded =
            turn.limit_ms.is_none() && (limits.nodes.is_some() || limits.depth.is_some());
        let seconds =
            if is_bounded { NO_LIMIT } else { move_time.share.min(half_limit) }.as_secs_f64();
        session.request(&format!("{command} max_time {seconds:.3}")).map(drop)?;
    }
    Ok(())
}

/// The report in MoHex's `log` of a search. GTP itself has no way to give a score.
pub(super) fn info(log: &str) -> Option<Info> {
    let field = |name: &str| log.lines().rev().find_map(|line| line.strip_prefix(name));
    let chance: f64 = field("Score ")?.trim().parse().ok()?;
    let line = field("Sequence ")?;
    let mut info = Info::default();
    // Zero is even, and a thousand is certain.
    info.score = Some((((chance.clamp(0.0, 1.0) - 0.5) * 2000.0).round() as i64).into());
    info.nodes = field("GamesPlayed ").and_then(|count| count.trim().parse().ok());
    info.pv = line.split_whitespace().map(Into::into).collect();
    Some(info)
}
