//! What is played in a run, as its folder stores it.

use std::collections::{BTreeMap, BTreeSet};

use bot_arbiter_games::{Options, Rules};
use bot_arbiter_protocol::{Part, Trait};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::adjudication::Adjudication;
use super::grading::Grading;
use super::parameters::Parameter;
use super::testing::EloModel;
use crate::error::{Error, refuse};
use crate::text::excerpt;

/// The number of moves at which a game is drawn, unless another is set.
pub const DEFAULT_MOVE_LIMIT: u32 = 2000;
pub(super) const MAX_GAMES: u64 = 1_000_000_000;
/// The most games that are added to a tied series of a knockout.
const TIE_BREAK_GAMES: u64 = 8;

/// Who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// Everybody plays everybody. A match is a round robin of two.
    #[default]
    RoundRobin,
    /// Everybody else plays each of the staff.
    Gauntlet,
    /// In each round, entrants with like scores play each other.
    Swiss,
    /// Each new version of an entrant plays the staff, and those nearest it in strength.
    Ladder,
    /// The winner of each series goes on to the next round. The entrants are in order of seeding.
    Knockout,
}

/// The engine whose rating is fixed, so that ratings keep their meaning. A ladder's is of its staff.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Anchor {
    pub(crate) name: String,
    pub(crate) elo: f64,
}

/// What a fault costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OnFault {
    /// The game in which the fault was made.
    #[default]
    LoseGame,
    /// The entrant's place, and every series that it has played.
    Eject,
    /// The entrant's place. Every game is still played, and none of its games counts for anybody.
    /// Staff lose only the game.
    Disqualify,
}

/// The settings of a run. Once it has games, only the number of games and rounds may grow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Settings {
    /// The game's name. A run fills it in.
    pub game: String,
    /// The seats' names, unless the game is built in. A run fills them in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) seats: Option<[String; 2]>,
    /// A hash of the rules program. A run fills it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules_version: Option<String>,
    /// A hash of each of the rules program's files but its documents. A run fills it in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) rules_files: Option<BTreeMap<String, String>>,
    /// The game's options.
    pub options: Options,
    /// The games of each pairing, or in a ladder, of each new version.
    pub games: u64,
    /// Whether a pairing stops as soon as its winner is certain.
    pub best_of: bool,
    /// Who plays whom.
    pub format: Format,
    /// The rounds of a Swiss.
    pub rounds: Option<u32>,
    /// Without one, ratings average 0, and a ladder takes its first staff engine.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) anchor: Option<Anchor>,
    /// What a fault costs.
    pub on_fault: OnFault,
    /// What orders the standings.
    #[serde(skip_serializing_if = "RankBy::is_default")]
    pub rank_by: RankBy,
    /// The game's traits. A run fills them in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) traits: Vec<Trait>,
    /// The two leads, in Elo, that a sequential test of the first entrant decides between.
    pub sprt: Option<[f64; 2]>,
    /// The kind of Elo that those leads are in.
    #[serde(skip_serializing_if = "EloModel::is_default")]
    pub sprt_model: EloModel,
    /// The chance that the test accepts the larger lead when the smaller is true, unless it is 5%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alpha: Option<f64>,
    /// The chance that the test accepts the smaller lead when the larger is true, unless it is 5%.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beta: Option<f64>,
    /// When the engines' scores end a game.
    #[serde(skip_serializing_if = "Adjudication::is_off")]
    #[doc(hidden)]
    pub adjudication: Adjudication,
    /// Whether the openings are used in an order that is drawn from the seed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub shuffle: bool,
    /// The options that the run tunes, between two entrants that are one engine.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tuned: Vec<Parameter>,
    /// The state that games begin from, in place of the usual start.
    pub start: Option<Value>,
    /// A hash of the openings, if there are any. A run fills it in.
    pub openings: Option<String>,
    /// The random moves that are forced at the beginning of each pair of games.
    pub opening_moves: u32,
    /// The number of moves at which a game is drawn.
    pub move_limit: u32,
    /// What engines are not sent.
    pub withhold: Vec<Part>,
    /// Whether a process plays one game after another.
    pub reuse: bool,
    /// Whether each game gets cores of its own.
    pub pin: bool,
    /// How the games become marks.
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Grading::is_default")]
    pub grading: Grading,
}

/// What orders the standings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RankBy {
    /// The points for wins and draws.
    #[default]
    Points,
    /// The mean of the game's own scores.
    Score,
}

impl RankBy {
    fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

/// What is withheld by these `names`. Without the legal moves there is no asking either.
pub fn parse_withheld(names: &[impl AsRef<str>]) -> Result<Vec<Part>, Error> {
    let known = [("legal", Part::Legal), ("ask", Part::Ask)];
    if names.iter().any(|name| known.iter().all(|(known, _)| *known != name.as_ref())) {
        refuse!("only \"legal\" and \"ask\" can be withheld");
    }
    let widest =
        known.into_iter().find(|(known, _)| names.iter().any(|name| name.as_ref() == *known));
    Ok(widest.map(|(_, part)| part).into_iter().collect())
}

/// Two games, with a fresh process for each.
impl Default for Settings {
    fn default() -> Self {
        Self {
            game: String::new(),
            seats: None,
            rules_version: None,
            rules_files: None,
            options: Options::new(),
            games: 2,
            best_of: false,
            format: Format::default(),
            rounds: None,
            anchor: None,
            on_fault: OnFault::default(),
            rank_by: RankBy::default(),
            traits: Vec::new(),
            sprt: None,
            sprt_model: EloModel::default(),
            alpha: None,
            beta: None,
            adjudication: Adjudication::default(),
            shuffle: false,
            tuned: Vec::new(),
            start: None,
            openings: None,
            opening_moves: 0,
            move_limit: DEFAULT_MOVE_LIMIT,
            withhold: Vec::new(),
            reuse: false,
            pin: false,
            grading: Grading::default(),
        }
    }
}

impl Settings {
    /// The names of the game's seats.
    pub fn seats(&self) -> [&str; 2] {
        match (&self.seats, bot_arbiter_games::about(&self.game)) {
            (Some(seats), _) => seats.each_ref().map(String::as_str),
            (None, about) => about.map_or(["first", "second"], |about| about.seats),
        }
    }

    /// The name and the rating of the anchor.
    #[doc(hidden)]
    pub fn anchor(&self) -> Option<(&str, f64)> {
        self.anchor.as_ref().map(|anchor| (anchor.name.as_str(), anchor.elo))
    }

    /// If `rules` are not those that the run has been played under, words to end a sentence with:
    /// the files that differ, where that is known.
    #[doc(hidden)]
    pub fn change_of_rules(&self, rules: &dyn Rules) -> Option<String> {
        if self.rules_version.as_deref() == rules.version() {
            return None;
        }
        let Some((was, is)) = self.rules_files.as_ref().zip(rules.file_hashes()) else {
            return Some(String::new());
        };
        let differs = |file: &&String| was.get(*file) != is.get(*file);
        let changed: BTreeSet<_> =
            was.keys().chain(is.keys()).filter(differs).map(String::as_str).collect();
        (!changed.is_empty())
            .then(|| format!(" ({})", excerpt(Vec::from_iter(changed).join(", "), 300)))
    }

    /// These settings with the game's default options written out, so that two can be compared.
    pub(crate) fn with_options_in_force(&self, rules: &dyn Rules) -> Self {
        let start = match &self.start {
            Some(state) => rules.load(&self.options, state),
            None => rules.start(&self.options, 0),
        };
        Self { options: start.map_or(self.options.clone(), |s| s.options()), ..self.clone() }
    }

    /// The most games that this many `entrants` can play, `staff` of them being staff.
    pub(crate) fn most_games(&self, entrants: usize, staff: usize) -> u64 {
        let series = match self.format {
            Format::RoundRobin => entrants * entrants.saturating_sub(1) / 2,
            Format::Gauntlet => (entrants - staff) * staff,
            Format::Swiss => entrants / 2 * self.rounds.unwrap_or(0) as usize,
            Format::Ladder => (entrants - staff) * (self.games / 2) as usize,
            Format::Knockout => entrants.saturating_sub(1),
        };
        series as u64 * self.longest_series()
    }

    /// The most games that a series can have.
    #[doc(hidden)]
    pub fn longest_series(&self) -> u64 {
        match self.format {
            Format::Ladder => 2,
            Format::Knockout => self.games.next_multiple_of(2) + TIE_BREAK_GAMES,
            _ => self.games.max(self.grading.settle.unwrap_or(0)),
        }
    }

    /// Whether a series' own results can end it.
    #[doc(hidden)]
    pub fn series_can_end_early(&self) -> bool {
        self.on_fault == OnFault::Eject || self.series_differ_in_length()
    }

    /// Whether series differ in length even with no fault.
    #[doc(hidden)]
    pub fn series_differ_in_length(&self) -> bool {
        self.best_of || self.format == Format::Knockout || self.grading.varies_length()
    }

    /// Whether the run is a sequential test that plays on until it has a verdict.
    #[doc(hidden)]
    pub fn is_open_ended(&self) -> bool {
        self.sprt.is_some() && self.games == MAX_GAMES
    }
}
