//! Every game of a run in brief, for a viewer to count, filter and list.

use std::ops::ControlFlow;
use std::sync::Arc;

use bot_arbiter_games::Seat;
use indexmap::IndexSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Counted, Folder, GameRef, JournalLine};
use crate::error::{Error, refuse};
use crate::game::FaultKind;
use crate::schedule::{GameResult, Place};

/// One game without its moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameSummary<'a> {
    /// Its number in the schedule as it now is.
    pub number: u64,
    /// Its id.
    pub id: GameRef,
    /// The entrant in each seat, as an index into the manifest's.
    pub entrants: [usize; 2],
    /// The winning seat.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: &'a str,
    /// The day on which it ended, in UTC, as `2026-03-02`. The first release did not store it.
    pub day: Option<&'a str>,
    /// The number of moves.
    pub plies: usize,
    /// Each seat's last score, in a game that has scores.
    pub scores: Option<[f64; 2]>,
    /// How each seat forfeited, if it did.
    pub faults: [Option<FaultKind>; 2],
}

/// The games that count and those of disqualified entrants, in schedule order. Each takes 16 bytes
/// more than its result.
pub struct GameSummaries {
    counted: Arc<Counted>,
    games: Vec<ListedGame>,
    endings: IndexSet<Ending>,
}

/// A game's place in the schedule, and the indices of its result and its ending.
struct ListedGame {
    series: u32,
    game: u32,
    result: u32,
    ending: u32,
}

/// What a summary has and a result lacks. Many games have the same.
#[derive(PartialEq, Eq, Hash)]
struct Ending {
    reason: String,
    day: Option<String>,
    plies: usize,
    faults: [Option<FaultKind>; 2],
}

/// The fields of a record that make its `Ending`.
#[derive(Deserialize)]
struct EndingFields {
    moves: Vec<IgnoredAny>,
    reason: String,
    ended_at: Option<String>,
    #[serde(default)]
    faults: Vec<FaultFields>,
}

#[derive(Deserialize)]
struct FaultFields {
    seat: String,
    reason: FaultKind,
}

impl Ending {
    fn of_line(line: &[u8], seats: [&str; 2]) -> serde_json::Result<Self> {
        let EndingFields { moves, reason, ended_at, faults } = serde_json::from_slice(line)?;
        let fault_of = |seat| faults.iter().find(|fault| fault.seat == seat).map(|it| it.reason);
        let day = ended_at.and_then(|time| Some(time.split_once('T')?.0.into()));
        Ok(Self { reason, day, plies: moves.len(), faults: seats.map(fault_of) })
    }
}

impl GameSummaries {
    /// The game at this `index` in the list.
    pub fn get(&self, index: usize) -> Option<GameSummary<'_>> {
        self.games.get(index).map(|game| self.summary(game))
    }

    /// Every game.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = GameSummary<'_>> {
        self.games.iter().map(|game| self.summary(game))
    }

    /// How many of the games have a lower `number`.
    pub fn count_before(&self, number: u64) -> usize {
        self.games.partition_point(|game| self.summary(game).number < number)
    }

    fn summary(&self, listed: &ListedGame) -> GameSummary<'_> {
        let (results, state) = &*self.counted;
        let place = Place { series: listed.series as usize, game: listed.game.into() };
        let (id, GameResult { winner, scores, .. }) = results.at(listed.result as usize);
        let Ending { reason, day, plies, faults } = &self.endings[listed.ending as usize];
        GameSummary {
            number: state.schedule.number_at(place),
            id: GameRef::Id(id.0),
            entrants: place.seats(state.schedule.pairings[place.series]),
            winner,
            reason,
            day: day.as_deref(),
            plies: *plies,
            scores,
            faults: *faults,
        }
    }
}

impl Folder {
    /// Its games in brief, from one more pass over the journals.
    #[doc(hidden)]
    pub fn summaries(&self) -> Result<GameSummaries, Error> {
        let counted = Arc::clone(self.shared_count()?);
        let (results, state) = &*counted;
        // Results are in the order of their lines, so the next ending is the next result's.
        let (mut endings, mut ending_of) = (IndexSet::new(), Vec::with_capacity(results.len()));
        for (journal, path) in (0..).zip(&self.journals) {
            let damaged = JournalLine::each(path, |line| {
                let next = (ending_of.len() < results.len()).then(|| results.at(ending_of.len()).1);
                if next.is_some_and(|next| (next.journal, next.offset) == (journal, line.offset)) {
                    match Ending::of_line(line.bytes, self.manifest.settings.seats()) {
                        Ok(ending) => ending_of.push(endings.insert_full(ending).0 as u32),
                        Err(why) => return ControlFlow::Break((line.number, why)),
                    }
                }
                ControlFlow::Continue(())
            })?;
            if let Some((number, why)) = damaged {
                refuse!("{}, line {number}: {why}", path.display());
            }
        }
        let listed = state.scheduled_games().filter_map(|scheduled| {
            let (Place { series, game }, result) =
                (scheduled.place, results.index_of(scheduled.id)?);
            let ending = *ending_of.get(result)?;
            Some(ListedGame {
                series: series as u32,
                game: game as u32,
                result: result as u32,
                ending,
            })
        });
        Ok(GameSummaries { games: listed.collect(), endings, counted })
    }
}
