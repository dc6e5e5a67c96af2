//! Bounds one entrant's strength against opponents of known strength, by inverting the score test.
//!
//! Against one opponent this is Wilson's interval with a continuity correction.

use super::shares;

/// The normal distribution leaves 2.5% beyond this.
pub(super) const Z: f64 = 1.959_963_984_540_054;

/// Bounds are sought this far either way, in log-odds: more than any count of games can show.
const REACH: f64 = 64.0;
const BISECTIONS: usize = 42;

/// An entrant's games against one opponent.
pub(super) struct Meeting {
    /// The entrant's points and the opponent's.
    pub(super) scores: [f64; 2],
    /// The entrant's odds at the strength from which the margins are measured.
    pub(super) odds: f64,
    /// The score's variance over that of as many independent, decisive games.
    pub(super) dispersion: f64,
}

/// How much weaker and how much stronger the entrant may be, in log-odds. There is no limit below
/// for an entrant without a point, and none above for one that dropped none.
pub(super) fn margins(meetings: &[Meeting]) -> [Option<f64>; 2] {
    [0, 1].map(|side| margin(meetings, side))
}

/// The standard error and the first-order bias of the entrant's estimated strength.
pub(super) fn error_and_bias(meetings: &[Meeting]) -> (f64, f64) {
    let (mut information, mut variance, mut skew) = (0.0, 0.0, 0.0);
    for Meeting { scores, odds, dispersion } in meetings {
        let [own, other] = shares(*odds);
        let weight = (scores[0] + scores[1]) * own * other;
        information += weight;
        variance += weight * dispersion;
        skew += weight * dispersion * (own - 0.5);
    }
    (variance.sqrt() / information, skew / information / information)
}

/// The handicap under which `side` would score as much as it did only 2.5% of the time.
fn margin(meetings: &[Meeting], side: usize) -> Option<f64> {
    let points: f64 = meetings.iter().map(|meeting| meeting.scores[side]).sum();
    if points == 0.0 {
        return None;
    }
    let continuity = (points / 2.0).min(0.5);
    let (mut plausible, mut rejected) = (-REACH, REACH);
    for _ in 0..BISECTIONS {
        let handicap = f64::midpoint(plausible, rejected);
        let factor = if side == 0 { -handicap } else { handicap }.exp();
        let (mut surplus, mut variance) = (-continuity, 0.0);
        for Meeting { scores, odds, dispersion } in meetings {
            let shares = shares(odds * factor);
            surplus += scores[side] * shares[1 - side] - scores[1 - side] * shares[side];
            variance += dispersion * (scores[0] + scores[1]) * shares[0] * shares[1];
        }
        if surplus > Z * variance.sqrt() {
            rejected = handicap;
        } else {
            plausible = handicap;
        }
    }
    Some(rejected)
}
