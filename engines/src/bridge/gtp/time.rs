//! Arbiter's clocks in GTP's terms, which are whole seconds and have no increment.
//!
//! A limit on each move is a byo-yomi period for one stone. A game clock alone is main time,
//! corrected before each move. Times are rounded down, but no setting goes below one second,
//! since a zero there means that the setting does not apply.

use std::time::Duration;

use bot_arbiter_games::Seat;
use bot_arbiter_protocol::{Limits, Start, Turn};

use super::COLOURS;
use super::session::Session;
use crate::bridge::move_time::{MoveTime, less_reserve};
use crate::bridge::program::note;

/// Tells the program the game's limits, if it can be told.
pub(super) fn tell_settings(session: &mut Session, limits: &Limits) -> Result<(), String> {
    let (command, seconds) = match (limits.move_ms.map(seconds), limits.clock_ms.map(seconds)) {
        (Some(period), _) => (format!("time_settings 0 {} 1", period.max(1)), period),
        (None, Some(main)) => (format!("time_settings {} 0 0", main.max(1)), main),
        (None, None) => ("time_settings 0 1 1".into(), 1),
    };
    if session.request(&command)?.is_ok() && seconds == 0 {
        note("GTP counts whole seconds, so the program was given 1 s, which is more than is safe");
    }
    Ok(())
}

/// Tells the program the time that it has left, if it can be told.
pub(super) fn tell_left(
    session: &mut Session,
    start: &Start,
    turn: &Turn,
    seat: Seat,
    move_time: MoveTime,
) -> Result<(), String> {
    let colour = COLOURS[seat];
    let clock = turn.clock_ms.as_ref().and_then(|clocks| clocks.get(&start.you));
    match clock.filter(|_| start.limits.move_ms.is_none()) {
        Some(&left) => {
            let command = format!("time_left {colour} {}", seconds(left));
            // Some Hex programs know no byo-yomi, and refuse its count of stones.
            if session.request(&format!("{command} 0"))?.is_err() {
                session.request(&command).map(drop)?;
            }
            Ok(())
        }
        None => {
            let period = move_time.share.as_secs().max(1);
            session.request(&format!("time_left {colour} {period} 1")).map(drop)
        }
    }
}

/// `ms` less the reserve, in whole seconds.
fn seconds(ms: u64) -> u64 {
    less_reserve(Duration::from_millis(ms)).as_secs()
}
