//! What a ladder's events add up to: its players, their versions, which one stands, and its pairings.

use std::collections::{HashMap, HashSet};

use super::events::LadderEvent;
use crate::config::{Entry, Key, Time};

#[derive(Clone, Default)]
pub(crate) struct History {
    /// Each version that can play, in the order that they came. One that came twice is here once.
    pub(crate) entrants: Vec<Entry>,
    /// For each of those, its key and its player.
    pub(crate) keys: Vec<Key>,
    pub(crate) owners: Vec<usize>,
    pub(crate) players: Vec<Player>,
    /// Each upload's player, and its index among that one's versions. Uploads are numbered from 1.
    pub(crate) uploads: Vec<(usize, usize)>,
    /// The challenger and the opponent of each pair of games.
    pub(crate) pairings: Vec<[usize; 2]>,
    pub(crate) deadline: Option<Time>,
    /// The last deadline that the tournament file gave.
    pub(crate) deadline_in_file: Option<Time>,
    by_key: HashMap<Key, usize>,
    by_name: HashMap<String, usize>,
    /// The engines that the tournament file now has.
    listed: HashSet<Key>,
}

/// A student, or an engine of the tournament file, through all its versions.
#[derive(Clone, Default)]
pub(crate) struct Player {
    pub(crate) name: String,
    /// In the order that they came. They are numbered from 1.
    pub(crate) versions: Vec<Version>,
    /// When it chose which version is to stand, and that one's number.
    pub(crate) choices: Vec<(Time, Option<usize>)>,
    pub(crate) extension: Option<Time>,
    /// The size of its uploads and of their copies.
    pub(crate) bytes: u64,
}

#[derive(Clone)]
pub(crate) struct Version {
    /// When it came. Only a ladder keeps that.
    pub(crate) at: Option<Time>,
    /// The number and the file's name of its upload, if it was one.
    pub(crate) upload: Option<(u64, String)>,
    pub(crate) state: VersionState,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum VersionState {
    Unchecked,
    /// It does not build or start.
    Rejected,
    /// It plays, as the entrant with this index.
    Entrant(usize),
}

impl Version {
    pub(crate) fn entrant(&self) -> Option<usize> {
        match self.state {
            VersionState::Entrant(entrant) => Some(entrant),
            _ => None,
        }
    }
}

impl History {
    pub(super) fn new(listed: &[Entry]) -> Self {
        Self { listed: listed.iter().map(Key::of_entrant).collect(), ..Self::default() }
    }

    /// The history of a run that is no ladder, in which each of the `entrants` has one version.
    pub(crate) fn of_entrants(entrants: &[Entry]) -> Self {
        let mut history = Self::new(entrants);
        entrants.iter().for_each(|entry| history.enter(None, entry.clone()));
        history
    }

    /// Adds `event`, or says why it cannot follow those so far.
    pub(super) fn apply(&mut self, event: LadderEvent) -> Result<(), String> {
        match event {
            LadderEvent::Uploaded { upload, at, player, file, bytes } => {
                expect_number("upload", upload, self.uploads.len())?;
                let player = self.add_player(&player);
                let own = &mut self.players[player];
                self.uploads.push((player, own.versions.len()));
                let (upload, state) = (Some((upload, file)), VersionState::Unchecked);
                own.versions.push(Version { at: Some(at), upload, state });
                own.bytes = own.bytes.saturating_add(bytes);
            }
            LadderEvent::Checked { upload, entrant, bytes } => {
                let found = self.uploads.get((upload as usize).wrapping_sub(1));
                let &(player, version) = found.ok_or(format!("there is no upload {upload}"))?;
                let entrant = entrant.map(|entry| self.add_entrant(*entry, player));
                let own = &mut self.players[player];
                own.versions[version].state =
                    entrant.map_or(VersionState::Rejected, VersionState::Entrant);
                own.bytes = own.bytes.saturating_add(bytes);
            }
            LadderEvent::Entered { at, entrant } => self.enter(Some(at), *entrant),
            LadderEvent::Paired { pair, entrants } => {
                expect_number("pair", pair, self.pairings.len())?;
                match entrants.map(|key| self.entrant_with(Key::parse(&key)?)) {
                    [Some(a), Some(b)] if a != b => self.pairings.push([a, b]),
                    _ => return Err("it does not name two entrants that have come".into()),
                }
            }
            LadderEvent::Chose { at, player, version } => {
                let player = self.add_player(&player);
                self.players[player].choices.push((at, version));
            }
            LadderEvent::Deadline { player: Some(player), until, .. } => {
                let player = self.add_player(&player);
                self.players[player].extension = until;
            }
            LadderEvent::Deadline { until, from_file, .. } => {
                self.deadline = until;
                self.deadline_in_file = if from_file { until } else { self.deadline_in_file };
            }
            LadderEvent::Unknown => {}
        }
        Ok(())
    }

    fn enter(&mut self, at: Option<Time>, entry: Entry) {
        let player = self.add_player(&entry.name);
        let state = VersionState::Entrant(self.add_entrant(entry, player));
        self.players[player].versions.push(Version { at, upload: None, state });
    }

    fn add_player(&mut self, name: &str) -> usize {
        *self.by_name.entry(name.into()).or_insert_with(|| {
            self.players.push(Player { name: name.into(), ..Player::default() });
            self.players.len() - 1
        })
    }

    /// Adds an entrant, or replaces the entry of one that has come before, whose trial may have gone otherwise.
    fn add_entrant(&mut self, entry: Entry, player: usize) -> usize {
        let key = Key::of_entrant(&entry);
        let index = *self.by_key.entry(key).or_insert(self.entrants.len());
        if let Some(known) = self.entrants.get_mut(index) {
            *known = entry;
        } else {
            self.entrants.push(entry);
            self.keys.push(key);
            self.owners.push(player);
        }
        index
    }

    pub(crate) fn entrant_with(&self, key: Key) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    pub(crate) fn player_called(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Whether the tournament file has replaced or dropped this entrant, so that it plays no more.
    pub(crate) fn is_retired(&self, entrant: usize) -> bool {
        !self.entrants[entrant].submission && !self.listed.contains(&self.keys[entrant])
    }

    /// The deadline of a player, or else of one that has done nothing yet. An extension never
    /// shortens it.
    pub(crate) fn deadline_of(&self, player: Option<usize>) -> Option<Time> {
        let extension = player.and_then(|player| self.players[player].extension);
        self.deadline.map(|deadline| deadline.max(extension.unwrap_or(deadline)))
    }

    /// Whether what a player did at this time was in time.
    pub(crate) fn is_in_time(&self, player: usize, at: Option<Time>) -> bool {
        self.deadline_of(Some(player)).is_none_or(|deadline| at <= Some(deadline))
    }

    /// The number of the version that a player last chose in time, unless it left that to the ladder.
    pub(crate) fn choice_of(&self, player: usize) -> Option<usize> {
        let mut choices = self.players[player].choices.iter();
        choices.rfind(|&&(at, _)| self.is_in_time(player, Some(at)))?.1
    }

    /// The index of the version that stands for a player, and its entrant. Of those that came in time
    /// it is the chosen one, or else the latest that made no fault in its trial, or else the latest.
    pub(crate) fn active_version(&self, player: usize) -> Option<(usize, usize)> {
        let (chosen, versions) = (self.choice_of(player), &self.players[player].versions);
        let candidates = versions.iter().enumerate().filter_map(|(index, version)| {
            let entrant = version.entrant().filter(|&entrant| !self.is_retired(entrant))?;
            let is_due = self.is_in_time(player, version.at) || !self.entrants[entrant].submission;
            is_due.then_some((index, entrant))
        });
        candidates.max_by_key(|&(index, entrant)| {
            (chosen == Some(index + 1), self.entrants[entrant].warning.is_none(), index)
        })
    }

    /// The entrants, of which all but those that stand are marked as superseded.
    pub(crate) fn marked_entrants(&self) -> Vec<Entry> {
        let superseded = |entry: &Entry| Entry { is_superseded: true, ..entry.clone() };
        let mut all: Vec<_> = self.entrants.iter().map(superseded).collect();
        let standing = (0..self.players.len()).filter_map(|player| self.active_version(player));
        standing.for_each(|(_, entrant)| all[entrant].is_superseded = false);
        all
    }
}

fn expect_number(what: &str, number: u64, so_far: usize) -> Result<(), String> {
    match number == so_far as u64 + 1 {
        true => Ok(()),
        false => Err(format!("it has {what} {number}, where {} is due", so_far + 1)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn day(day: u32) -> String {
        format!("2027-03-{day:02}T00:00:00Z")
    }

    fn add(history: &mut History, event: Value) -> Option<usize> {
        history.apply(from_value(event).unwrap()).unwrap();
        history.active_version(0).map(|(index, _)| index + 1)
    }

    fn entered(on: u32, warning: Option<&str>) -> Value {
        let entrant = json!({
            "name": "ann", "run": "", "version": day(on), "limits": {}, "submission": true, "warning": warning,
        });
        json!({"type": "entered", "at": day(on), "entrant": entrant})
    }

    #[test]
    fn the_version_that_stands_is_the_chosen_or_the_latest_sound_one_as_at_the_deadline() {
        let chose = |on, version: Value| json!({"type": "chose", "at": day(on), "player": "ann", "version": version});
        let deadline = |player: Value, on| json!({"type": "deadline", "at": day(20), "player": player, "until": day(on)});
        let history = &mut History::default();
        for (event, standing) in [
            (entered(1, Some("it crashed")), 1),
            (entered(2, None), 2),
            (entered(3, Some("it crashed")), 2),
            (chose(4, json!(3)), 3),
            (entered(5, None), 3),
            (chose(6, Value::Null), 4),
            (json!({"type": "of a later release"}), 4),
            (deadline(Value::Null, 2), 2),
            (deadline(json!("ann"), 5), 3),
            (deadline(Value::Null, 9), 4),
        ] {
            assert_eq!(add(history, event.clone()), Some(standing), "{event}");
        }
    }
}
