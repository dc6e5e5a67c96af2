//! What a ladder's pages show each reader (`ladder-types.js`), whether served or exported.
//!
//! Every name in them passes through [`Pages::name`], and no seed is in any.

use std::collections::HashMap;

use bot_arbiter_core::internal::{
    FoundGame, GameRef, GameRow, LoggedGame, Members, Reader, Scoreboard, Time, VersionRow,
};
use bot_arbiter_core::{Error, Folder, Manifest, Standing, Standings};
use serde_json::{Value, json};

use crate::report::words::{format_name, title};
use crate::web::view::replay::{self, Detail};
use crate::web::view::words::{anchor, bracket, distinct, lines_shown, shown, terms, time_control};

/// A page lists this many of a student's latest games, and of a staff engine's.
const MAX_GAMES: usize = 2000;
const MAX_GAMES_OF_STAFF: usize = 500;
/// The key of one that is neither a member nor staff, as none should be.
const NOBODY: &str = "unknown.0";

/// What the pages need of a run that stays the same while it is served.
pub(crate) struct Pages {
    /// By name, each player's key in links: a member's alias, or `staff.N`.
    keys: HashMap<String, String>,
    names: HashMap<String, String>,
    /// By name, why a member's latest work in a download cannot play.
    set_aside: HashMap<String, String>,
    heading: Value,
}

fn is_staff(key: &str) -> bool {
    key.starts_with("staff.")
}

impl Pages {
    pub(crate) fn new(folder: &Folder, board: &Scoreboard, members: &Members) -> Self {
        let staff =
            board.staff().zip(1..).map(|(name, number)| (name.into(), format!("staff.{number}")));
        let members = members.members.iter().map(|it| (it.name.clone(), it.alias.clone()));
        let keys: HashMap<String, String> = staff.chain(members).collect();
        let set_aside =
            folder.set_aside_handouts().into_iter().map(|it| (it.name, lines_shown(&it.why)));
        Self {
            names: keys.iter().map(|(name, key)| (key.clone(), name.clone())).collect(),
            keys,
            set_aside: set_aside.collect(),
            heading: heading(folder.manifest()),
        }
    }

    /// The name of every player.
    pub(crate) fn players(&self) -> impl Iterator<Item = &str> {
        self.keys.keys().map(String::as_str)
    }

    pub(crate) fn key(&self, name: &str) -> &str {
        self.keys.get(name).map_or(NOBODY, String::as_str)
    }

    /// The name of the player with this `key`.
    pub(super) fn player_with(&self, key: &str) -> Option<&str> {
        self.names.get(key).map(String::as_str)
    }

    /// What the `reader` knows the player called `name` as.
    fn name(&self, name: &str, reader: &Reader) -> String {
        let key = self.key(name);
        if *reader == Reader::Staff || is_staff(key) { shown(name) } else { key.into() }
    }

    /// Who the `reader` is.
    pub(crate) fn reader(&self, reader: &Reader) -> Value {
        match reader {
            Reader::Public => json!({"role": "public"}),
            Reader::Member(name) => {
                json!({"role": "student", "key": self.key(name), "name": shown(name)})
            }
            Reader::Staff => json!({"role": "staff"}),
        }
    }

    /// The ranking, with those who are level in order of alias, since that of names would tell.
    fn rows<'a>(&self, standings: &'a Standings) -> Vec<&'a Standing> {
        let (mut places, mut rows) = (HashMap::new(), Vec::new());
        for (place, row) in standings.ranking.iter().enumerate() {
            rows.push((row.rank.map_or(place, |rank| *places.entry(rank).or_insert(place)), row));
        }
        rows.sort_by_key(|&(place, row)| (place, self.key(&row.name)));
        rows.into_iter().map(|(_, row)| row).collect()
    }

    /// `api/leaderboard`, which is for programs.
    pub(crate) fn leaderboard(&self, standings: &Standings) -> Value {
        let row = |row: &Standing| {
            let alias = self.name(&row.name, &Reader::Public);
            json!({"alias": alias, "games": row.tally.games(), "elo": row.elo, "staff": row.staff})
        };
        json!({"standings": self.rows(standings).into_iter().map(row).collect::<Value>()})
    }

    /// The run's heading and ranking.
    pub(crate) fn board(
        &self,
        standings: &Standings,
        deadline: Option<Time>,
        reader: &Reader,
    ) -> Value {
        let row = |row: &Standing| {
            json!({
                "key": self.key(&row.name),
                "name": self.name(&row.name, reader),
                "staff": row.staff,
                "rank": row.rank,
                "elo": row.elo,
                "games": row.tally.games(),
                "points": row.tally.points,
                "version": row.history.iter().find(|it| it.stands).map(|it| it.version),
            })
        };
        json!({
            "heading": self.heading,
            "deadline": deadline,
            "games": standings.games,
            "missing": standings.missing,
            "standings": self.rows(standings).into_iter().map(row).collect::<Value>(),
            "bracket": bracket(standings, |name| self.name(name, reader)),
        })
    }

    /// The versions and the games of the player called `name`.
    pub(crate) fn player(
        &self,
        name: &str,
        standings: &Standings,
        board: &Scoreboard,
        reader: &Reader,
    ) -> Value {
        let (key, profile, is_private) =
            (self.key(name), board.profile(name), reader.may_see(name));
        let row = standings.ranking.iter().find(|row| row.name == name);
        let version = |version: &VersionRow<'_>| {
            let rated =
                row.and_then(|row| row.history.iter().find(|it| it.version == version.number));
            let mut all = json!({
                "number": version.number,
                "day": version.at.map(|at| at.date_naive()),
                "tally": version.tally,
                "elo": rated.map_or(row.and_then(|row| row.elo).filter(|_| version.stands), |it| it.elo),
                "stands": version.stands,
                "same_as": version.same_as,
            });
            if is_private {
                let file = version.upload.map(|(_, file)| shown(file));
                all["own"] = json!({"at": version.at, "file": file, "state": state_of(version), "late": version.is_late});
            }
            all
        };
        let versions = profile.versions.iter().filter(|it| is_private || it.tally.is_some());
        let own = is_private.then(|| {
            json!({
                "name": shown(name),
                "chosen": profile.chosen,
                "deadline": profile.deadline,
                "extension": profile.extension,
                "bytes": profile.bytes,
                "set_aside": self.set_aside.get(name),
            })
        });
        let listed = if is_staff(key) { MAX_GAMES_OF_STAFF } else { MAX_GAMES };
        let (games, total) = board.games_of_player(name, listed);
        json!({
            "key": key,
            "name": self.name(name, reader),
            "staff": is_staff(key),
            "rank": row.and_then(|row| row.rank),
            "elo": row.and_then(|row| row.elo),
            "own": own,
            "versions": versions.map(version).collect::<Value>(),
            "total": total,
            "games": games.iter().map(|game| self.game_row(game, reader)).collect::<Value>(),
        })
    }

    pub(super) fn game_row(&self, game: &GameRow<'_>, reader: &Reader) -> Value {
        json!({
            "id": game.id.to_string(),
            "keys": game.names.map(|name| self.key(name)),
            "names": game.names.map(|name| self.name(name, reader)),
            "versions": game.versions,
            "seat": game.seat as u8,
            "points": game.tally.points,
            "faults": [game.tally.faults > 0, game.by_fault],
        })
    }

    /// The replay of a game that was `found` for the `reader`.
    pub(crate) fn replay(
        &self,
        found: &FoundGame,
        folder: &Folder,
        reader: &Reader,
    ) -> Result<Value, Error> {
        match self.private_replay(found, folder, reader)? {
            Some(private) => Ok(private),
            None => self.renamed(found.id, found.without_logs(folder)?, Detail::Results, reader),
        }
    }

    /// A game's replay, if it has more for this `reader` than for the public.
    pub(crate) fn private_replay(
        &self,
        found: &FoundGame,
        folder: &Folder,
        reader: &Reader,
    ) -> Result<Option<Value>, Error> {
        found
            .with_logs(folder)?
            .map(|game| self.renamed(found.id, game, Detail::Logs, reader))
            .transpose()
    }

    fn renamed(
        &self,
        id: GameRef,
        mut game: LoggedGame,
        detail: Detail,
        reader: &Reader,
    ) -> Result<Value, Error> {
        let record = &mut game.record;
        let seats =
            record.seats().map(|seat| (seat.into(), self.name(record.player(seat), reader)));
        (record.players, record.id) = (seats.into(), id.to_string());
        let mut replay = replay::of(&game, detail)?;
        // A game's number can tell where its players' names come in the alphabet.
        replay["scheduled"] = json!(*reader == Reader::Staff);
        if *reader != Reader::Staff {
            replay["number"] = json!(0);
        }
        Ok(replay)
    }
}

/// How far a version has got, in a word.
pub(super) fn state_of(version: &VersionRow<'_>) -> &'static str {
    match version {
        VersionRow { is_unchecked: true, .. } => "unchecked",
        VersionRow { tally: None, .. } => "rejected",
        VersionRow { is_faulty: true, .. } => "faulty",
        _ => "ready",
    }
}

fn heading(run: &Manifest) -> Value {
    let (settings, game) = (&run.settings, title(&run.settings.game));
    let mut terms = terms(run);
    terms.push(("Time", distinct(run, |entry| time_control(&entry.limits.time)).join("; ")));
    json!({
        "title": shown(&run.title.clone().unwrap_or_else(|| format!("{game} {}", format_name(settings.format)))),
        "game": shown(game),
        "seats": settings.seats().map(shown),
        "anchor": anchor(run),
        "terms": terms,
    })
}
