//! One player's versions and games, and one game, as each kind of reader may see them.

use std::cmp::Reverse;
use std::collections::HashMap;

use bot_arbiter_games::Seat;

use super::Scoreboard;
use super::scoreboard::PlayedGame;
use crate::config::{Entry, Key, Time};
use crate::error::Error;
use crate::record::{Folder, GameRef, Handouts, LoggedGame, Version, VersionState};
use crate::schedule::{GameResult, Tally};

/// Whom a page is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reader {
    /// Anybody at all.
    Public,
    /// The member with this name.
    Member(String),
    /// The staff, who see everything.
    Staff,
}

impl Reader {
    /// Whether the reader may see what is private to the player called `name`.
    pub fn may_see(&self, name: &str) -> bool {
        match self {
            Self::Public => false,
            Self::Member(own) => own == name,
            Self::Staff => true,
        }
    }
}

/// All that a scoreboard has on one player.
#[derive(Default)]
#[non_exhaustive]
pub struct Profile<'a> {
    /// Its versions, the oldest first.
    pub versions: Vec<VersionRow<'a>>,
    /// The number of the version that it has chosen to stand, if it has.
    pub chosen: Option<usize>,
    /// How often it has chosen.
    pub(crate) choices: usize,
    /// Its deadline, with any extension.
    pub deadline: Option<Time>,
    /// Its extension.
    pub extension: Option<Time>,
    /// The size of its uploads and of their copies.
    pub bytes: u64,
}

/// One version of a player.
#[derive(Default)]
#[non_exhaustive]
pub struct VersionRow<'a> {
    /// Its number, from 1.
    pub number: usize,
    /// When it came.
    pub at: Option<Time>,
    /// The number and the file's name of its upload, if it was one.
    pub upload: Option<(u64, &'a str)>,
    /// Whether it has yet to be built and tried.
    pub is_unchecked: bool,
    /// Its results, unless it cannot play.
    pub tally: Option<Tally>,
    /// Whether it made a fault in its trial.
    pub is_faulty: bool,
    /// Whether it came after the deadline.
    pub is_late: bool,
    /// Whether it is the version that stands.
    pub stands: bool,
    /// The number of an earlier version with the same files, whose games it shares.
    pub same_as: Option<usize>,
}

/// One game, from one player's side.
#[non_exhaustive]
pub struct GameRow<'a> {
    /// The game's id.
    pub id: GameRef,
    /// The player's name, and then its opponent's.
    pub names: [&'a str; 2],
    /// The numbers of their versions.
    pub versions: [usize; 2],
    /// The player's seat.
    pub seat: Seat,
    /// Its result.
    pub tally: Tally,
    /// Whether the opponent forfeited.
    pub by_fault: bool,
}

impl Scoreboard {
    /// Everybody's deadline.
    pub fn deadline(&self) -> Option<Time> {
        self.history.deadline
    }

    /// The name of each player that is or was one of the staff.
    pub fn staff(&self) -> impl Iterator<Item = &str> {
        let is_staff =
            |version: &Version| version.entrant().is_some_and(|it| self.history.entrants[it].staff);
        self.history
            .players
            .iter()
            .filter(move |it| it.versions.iter().any(is_staff))
            .map(|it| &*it.name)
    }

    /// The profile of the player called `name`, which is empty if it has done nothing yet.
    pub fn profile(&self, name: &str) -> Profile<'_> {
        let history = &self.history;
        let Some(player) = history.player_called(name) else {
            return Profile { deadline: history.deadline, ..Profile::default() };
        };
        let (own, stands) =
            (&history.players[player], history.active_version(player).map(|it| it.0));
        let mut firsts = HashMap::new();
        let rows = own.versions.iter().enumerate().map(|(index, version)| {
            let (Version { at, upload, state }, entrant) = (version, version.entrant());
            let first = entrant.map(|entrant| *firsts.entry(entrant).or_insert(index + 1));
            let entry = entrant.map(|entrant| &history.entrants[entrant]);
            VersionRow {
                number: index + 1,
                at: *at,
                upload: upload.as_ref().map(|(number, file)| (*number, file.as_str())),
                is_unchecked: *state == VersionState::Unchecked,
                tally: entrant.map(|entrant| self.tally(entrant)),
                is_faulty: entry.is_some_and(|entry| entry.warning.is_some()),
                is_late: !history.is_in_time(player, *at) && entry.is_none_or(|it| it.submission),
                stands: stands == Some(index),
                same_as: first.filter(|&first| first <= index),
            }
        });
        Profile {
            versions: rows.collect(),
            choices: own.choices.len(),
            chosen: history.choice_of(player),
            deadline: history.deadline_of(Some(player)),
            extension: own.extension,
            bytes: own.bytes,
        }
    }

    /// The games of every version of the player called `name`, the latest first and up to a
    /// `limit`, and how many there are in all.
    pub fn games_of_player(&self, name: &str, limit: usize) -> (Vec<GameRow<'_>>, usize) {
        let player = self.history.player_called(name).map(|it| &self.history.players[it]);
        let versions = player.into_iter().flat_map(|player| &player.versions);
        let mut entrants: Vec<_> = versions.filter_map(Version::entrant).collect();
        entrants.sort_unstable();
        entrants.dedup();
        let each = entrants.iter().map(|&entrant| self.games_of(entrant));
        let mut games: Vec<_> = each.clone().flat_map(|games| games.rev().take(limit)).collect();
        games.sort_by_key(|&(index, ..)| Reverse(index));
        let rows = games.into_iter().take(limit).map(|(_, game, seat)| self.row(game, seat));
        (rows.collect(), each.map(|games| games.len()).sum())
    }

    /// Every forfeit, the latest first, from the side that made it.
    pub fn forfeits(&self) -> impl Iterator<Item = GameRow<'_>> {
        let sides = self.games.iter().rev().flat_map(|game| Seat::BOTH.map(|seat| (game, seat)));
        sides
            .filter(|&(game, seat)| game.result.faulted[seat])
            .map(|(game, seat)| self.row(game, seat))
    }

    /// The id of every game.
    pub fn game_ids(&self) -> impl Iterator<Item = GameRef> {
        self.games.iter().map(|game| GameRef::Id(game.id.0))
    }

    fn row(&self, game: &PlayedGame, seat: Seat) -> GameRow<'_> {
        let sides = [seat, seat.other()].map(|seat| game.seats[seat]);
        let players = sides.map(|entrant| &self.history.players[self.history.owners[entrant]]);
        let number = |side: usize| {
            let mut versions = players[side].versions.iter();
            versions.position(|it| it.entrant() == Some(sides[side])).map_or(0, |index| index + 1)
        };
        GameRow {
            id: GameRef::Id(game.id.0),
            names: players.map(|player| player.name.as_str()),
            versions: [0, 1].map(number),
            seat,
            tally: game.result.tally(seat),
            by_fault: game.result.faulted[seat.other()],
        }
    }

    /// The game with this `id`, to be read for the `reader`.
    pub fn find(&self, id: GameRef, reader: &Reader) -> Option<FoundGame> {
        let GameRef::Id(id) = id else { return None };
        let PlayedGame { seats, result, .. } = self.game_with(Key(id))?;
        let mut seated =
            Seat::BOTH.into_iter().map(|seat| (seat, &self.history.entrants[seats[seat]]));
        let own = seated.find(|(_, entry)| reader.may_see(&entry.name));
        let own = own.map(|(seat, entry)| (seat, entry.clone()));
        Some(FoundGame {
            id: GameRef::Id(id),
            result: *result,
            is_for_staff: *reader == Reader::Staff,
            own,
        })
    }
}

/// Where a game is stored, and how much of it its reader may see.
pub struct FoundGame {
    /// The id that it was found by.
    pub id: GameRef,
    result: GameResult,
    is_for_staff: bool,
    /// The reader's seat and entrant, if they played in it.
    own: Option<(Seat, Entry)>,
}

impl FoundGame {
    /// The game with the logs and the evidence that its reader may see, if it has any such.
    pub fn with_logs(&self, folder: &Folder) -> Result<Option<LoggedGame>, Error> {
        let Some((seat, entry)) = &self.own else { return Ok(None) };
        let record = folder.record_of(&self.result)?;
        let has_log = record.engines.get(record.seats()[*seat]).is_some_and(|it| it.logs.is_some());
        Ok(match self.is_for_staff {
            true => Some(folder.with_logs(record)),
            false => (has_log || self.result.faulted[*seat])
                .then(|| Handouts::new(folder).to_entrant(entry).game(record, *seat)),
        })
    }

    /// The game with no logs. Its faults' evidence is not for the reader.
    pub fn without_logs(&self, folder: &Folder) -> Result<LoggedGame, Error> {
        Ok(LoggedGame { record: folder.record_of(&self.result)?, transcripts: [None, None] })
    }
}
