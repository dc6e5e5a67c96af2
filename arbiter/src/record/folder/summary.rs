//! What a viewer needs of a folder: every game in brief, and a sign of change.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use bot_arbiter_games::Seat;
use bot_arbiter_protocol::BySeat;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::events::EVENTS;
use super::{Folder, GameRef, JournalLine, MANIFEST, journal};
use crate::error::{Error, refuse};
use crate::game::FaultKind;
use crate::process::os;

/// One game without its moves, small enough to hold a million of.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its number in the schedule as it now is.
    pub number: u64,
    /// Its id.
    pub id: GameRef,
    /// The entrant in each seat, as an index into the manifest's.
    pub entrants: [usize; 2],
    /// The winning seat.
    pub winner: Option<Seat>,
    /// Why the game ended.
    pub reason: Arc<str>,
    /// The day on which it ended, in UTC, as `2026-03-02`. The first release did not store it.
    pub day: Option<Arc<str>>,
    /// The number of moves.
    pub plies: usize,
    /// Each seat's last score, in a game that has scores.
    pub scores: Option<[f64; 2]>,
    /// How each seat forfeited, if it did.
    pub faults: [Option<FaultKind>; 2],
}

/// The fields of a record that a summary needs and a `GameResult` lacks.
#[derive(Deserialize)]
struct SummaryFields {
    moves: Vec<IgnoredAny>,
    reason: String,
    ended_at: Option<String>,
    scores: Option<BySeat<f64>>,
    #[serde(default)]
    faults: Vec<FaultFields>,
}

#[derive(Deserialize)]
struct FaultFields {
    seat: String,
    reason: FaultKind,
}

impl Folder {
    /// A number that changes when the run at `path` does. It reads no file's contents.
    #[doc(hidden)]
    pub fn revision(path: &Path) -> u64 {
        let mut hasher = DefaultHasher::new();
        for file in
            journal::all_in(path).into_iter().chain([MANIFEST, EVENTS].map(|it| path.join(it)))
        {
            let stamp = fs::metadata(&file).ok().map(|about| (about.len(), about.modified().ok()));
            (file, stamp).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether an arbiter is playing in the run at `path`, if the file system can tell.
    #[doc(hidden)]
    pub fn is_live(path: &Path) -> Option<bool> {
        let journals = journal::all_in(path).into_iter().filter(|journal| journal.exists());
        let answers: Vec<_> = journals.map(|journal| os::has_writer(&journal)).collect();
        answers
            .contains(&Some(true))
            .then_some(true)
            .or((!answers.contains(&None)).then_some(false))
    }

    /// The games that count and those of disqualified entrants, in schedule order, from one pass
    /// over the journals.
    #[doc(hidden)]
    pub fn summaries(&self) -> Result<Vec<GameSummary>, Error> {
        let (results, state) = self.counted()?;
        let (mut games, mut places) = (Vec::new(), HashMap::new());
        let unread: Arc<str> = "".into();
        for scheduled in state.scheduled_games() {
            let Some(result) = results.get(&scheduled.id) else { continue };
            places.insert((result.journal, result.offset), games.len());
            games.push(GameSummary {
                number: scheduled.number,
                id: GameRef::Id(scheduled.id.0),
                entrants: scheduled.seats,
                winner: result.winner,
                reason: Arc::clone(&unread),
                day: None,
                plies: 0,
                scores: None,
                faults: [None; 2],
            });
        }
        let mut words: HashSet<Arc<str>> = HashSet::new();
        let mut shared = |word: &str| {
            let shared = words.get(word).map_or_else(|| word.into(), Arc::clone);
            words.insert(Arc::clone(&shared));
            shared
        };
        for (journal, path) in (0..).zip(&self.journals) {
            let damaged = JournalLine::each(path, |line| {
                let Some(&place) = places.get(&(journal, line.offset)) else {
                    return ControlFlow::Continue(());
                };
                let found: SummaryFields = match serde_json::from_slice(line.bytes) {
                    Ok(found) => found,
                    Err(error) => return ControlFlow::Break((line.number, error)),
                };
                let game = &mut games[place];
                game.plies = found.moves.len();
                game.scores = found.scores.and_then(|scores| {
                    let [first, second] = self.manifest.settings.seats();
                    Some([*scores.get(first)?, *scores.get(second)?])
                });
                game.reason = shared(&found.reason);
                game.day = found.ended_at.and_then(|time| Some(shared(time.split_once('T')?.0)));
                for FaultFields { seat, reason } in found.faults {
                    if let Some(seat) = Seat::named(&seat, self.manifest.settings.seats()) {
                        game.faults[seat] = Some(reason);
                    }
                }
                ControlFlow::Continue(())
            })?;
            if let Some((number, why)) = damaged {
                refuse!("{}, line {number}: {why}", path.display());
            }
        }
        Ok(games)
    }
}
