//! Checking that a run's settings go together, and suit its entrants.

use super::settings::{Format, MAX_GAMES, OnFault, RankBy, Settings};
use crate::error::{Error, refuse};

const MAX_MOVE_LIMIT: u32 = 100_000;
const MAX_ENTRANTS: usize = 2000;
const MAX_LADDER_GAMES: u64 = 10_000;

impl Settings {
    /// Checks that the format suits this many `entrants`, `staff` of them being staff.
    pub(crate) fn check_entrants(&self, entrants: usize, staff: usize) -> Result<(), Error> {
        let most_rounds = (entrants + entrants % 2).saturating_sub(1);
        if self.format == Format::Ladder && entrants <= MAX_ENTRANTS {
            if staff == 0 {
                refuse!("a ladder needs an engine with staff = true, to anchor its ratings on");
            }
        } else if !(2..=MAX_ENTRANTS).contains(&entrants) {
            refuse!(
                "a run has from 2 to {MAX_ENTRANTS} entrants that can play, and this has {entrants}"
            );
        } else if self.format == Format::Gauntlet && !(1..entrants).contains(&staff) {
            refuse!("a gauntlet needs an engine with staff = true, and one without");
        } else if self.rounds.is_some_and(|rounds| rounds as usize > most_rounds) {
            refuse!("{entrants} entrants can play at most {most_rounds} rounds without a rematch");
        } else if !self.tuned.is_empty() && entrants != 2 {
            refuse!("tuning plays one engine against itself, and this run has {entrants}");
        } else if self.sprt.is_some() && entrants != 2 {
            refuse!("sprt compares two entrants, and this run has {entrants}");
        }
        Ok(())
    }

    /// Checks each setting, and that they go together.
    pub(crate) fn check(&self) -> Result<(), Error> {
        self.check_testing()?;
        if (self.format == Format::Swiss) != self.rounds.is_some() || self.rounds == Some(0) {
            refuse!(
                "format = \"swiss\" needs rounds = N, from 1 up, and no other format takes rounds"
            );
        } else if self.on_fault == OnFault::Disqualify && self.format == Format::Swiss {
            refuse!(
                "a Swiss cannot have on_fault = \"disqualify\", since its rounds would be paired by \
                 games that a later fault takes away. Play a round robin, or use \"eject\"."
            );
        } else if self.on_fault == OnFault::Disqualify && self.sprt.is_some() {
            refuse!(
                "sprt cannot be combined with on_fault = \"disqualify\", since one fault would \
                 leave the test no games. Remove on_fault, and a fault loses one game."
            );
        } else if self.sprt.is_some()
            && (self.best_of
                || self.format != Format::RoundRobin
                || self.on_fault != OnFault::LoseGame)
        {
            refuse!("sprt cannot be combined with best_of, format or on_fault");
        } else if matches!(self.format, Format::Ladder | Format::Knockout)
            && (self.on_fault != OnFault::LoseGame || self.rank_by != RankBy::Points)
        {
            refuse!("a ladder or a knockout takes neither on_fault nor rank_by. Remove them.");
        } else if self.format == Format::Ladder
            && (self.best_of || !self.games.is_multiple_of(2) || self.games > MAX_LADDER_GAMES)
        {
            refuse!(
                "a ladder is played in pairs of games with the seats swapped, so give games an even \
                 number, up to {MAX_LADDER_GAMES}"
            );
        } else if !(1..=MAX_GAMES).contains(&self.games) {
            refuse!("the number of games is from 1 to {MAX_GAMES}, not {}", self.games);
        } else if !(1..=MAX_MOVE_LIMIT).contains(&self.move_limit) {
            refuse!("the move limit is from 1 to {MAX_MOVE_LIMIT}, not {}", self.move_limit);
        } else if self.opening_moves >= self.move_limit {
            refuse!(
                "{} opening moves leave none to play under a move limit of {}",
                self.opening_moves,
                self.move_limit
            );
        }
        self.grading.check(self)
    }
}
