//! Telling an entrant, in its feedback, which of its results were not simply played and counted.

use super::Standing;

impl Standing {
    /// A line for each thing that its totals do not show.
    pub(super) fn caveats(&self) -> String {
        let Self { awarded_games, wins_by_staff_fault, uncounted_games, .. } = *self;
        let mut lines = Vec::new();
        if self.disqualified {
            lines.push("It is disqualified for a fault, so none of its games counts.\n".into());
        } else if uncounted_games > 0 {
            lines.push(format!(
                "Games that do not count, since the opponent is disqualified: {uncounted_games}\n"
            ));
        }
        if awarded_games > 0 && !self.ejected {
            lines.push(format!(
                "Wins that were awarded, by a bye or an opponent's ejection: {awarded_games}\n"
            ));
        }
        if wins_by_staff_fault > 0 {
            lines.push(format!("Wins through a staff engine's fault: {wins_by_staff_fault}\n"));
        }
        lines.concat()
    }

    /// What follows the result, as played, of one game against `opponent`.
    pub(super) fn caveat_on_game(&self, opponent: &Self) -> &'static str {
        if self.disqualified || opponent.disqualified {
            " (does not count)"
        } else if self.ejected || opponent.ejected {
            " (the ejection decides this series)"
        } else {
            ""
        }
    }

    /// What follows its results against `opponent`.
    pub(super) fn caveat_against(&self, opponent: &Self) -> &'static str {
        if self.is_awarded_against(opponent) { ", awarded by ejection" } else { "" }
    }
}
