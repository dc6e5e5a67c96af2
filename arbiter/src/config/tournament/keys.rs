//! The plain keys of a tournament file, and what each may hold.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use bot_arbiter_games::{Options, Rules};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::{HarnessPaths, ladder, testing};
use crate::config::openings::read_state;
use crate::config::settings::{Format, OnFault, RankBy, Settings, parse_withheld};
use crate::config::testing::TEST_OPENING_MOVES;
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::{CommandText, TomlFile, plain_text, texts};

/// A value that is checked later, and so keeps its place in the file.
type Key<T = Value> = Option<Spanned<T>>;

/// Every key but those that other modules have taken out, here and from each [`Engine`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    pub(super) game: Spanned<String>,
    pub(super) title: Key<String>,
    #[serde(default, alias = "set")]
    pub(super) options: IndexMap<String, Spanned<Value>>,
    pub(super) format: Key<Format>,
    pub(super) rounds: Key<u32>,
    pub(super) games: Key<u64>,
    pub(super) best_of: Key<u64>,
    #[serde(default)]
    pub(super) on_fault: OnFault,
    #[serde(default)]
    pub(super) rank_by: RankBy,
    pub(super) sprt: Key,
    pub(super) submissions: Key<PathBuf>,
    pub(super) harness: Key<PathBuf>,
    pub(super) student_file: Key<PathBuf>,
    pub(super) roster: Key<PathBuf>,
    pub(super) seed: Option<u64>,
    pub(super) start: Key,
    pub(super) opening_moves: Key<u32>,
    pub(super) openings: Key<PathBuf>,
    pub(super) move_limit: Key<u32>,
    pub(super) withhold: Key,
    pub(super) build_time: Key<String>,
    pub(super) sandbox: Option<bool>,
    pub(super) jobs: Option<NonZero<u16>>,
    #[serde(default)]
    pub(super) reuse: bool,
    #[serde(default)]
    pub(super) pin: bool,
    pub(super) observer: Key,
    pub(super) out: Option<PathBuf>,
    #[serde(default)]
    pub(super) json: bool,
    #[serde(default)]
    pub(super) verbose: bool,
    #[serde(default)]
    pub(super) keep_logs: bool,
    #[serde(default)]
    pub(super) engine: Vec<Engine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Engine {
    pub(super) name: Key<String>,
    pub(super) run: CommandText,
    #[serde(default)]
    pub(super) staff: bool,
}

/// Reads the keys of a [`File`], and adds a key's line to any error.
pub(super) struct KeyReader<'a> {
    pub(super) text: &'a TomlFile,
    pub(super) file: &'a File,
    pub(super) dir: &'a Path,
    pub(super) monitor: &'a dyn Monitor,
}

impl KeyReader<'_> {
    /// Changes `settings` by a key, and checks them at once so that an error can name its line.
    fn set<T: Copy>(
        &self,
        settings: &mut Settings,
        key: &Key<T>,
        change: impl FnOnce(&mut Settings, T),
    ) -> Result<(), Error> {
        let set = |&value: &T| {
            change(settings, value);
            settings.check()
        };
        self.text.check_key(key, set).map(drop)
    }

    pub(super) fn settings(&self, rules: &dyn Rules) -> Result<Settings, Error> {
        let file = self.file;
        let mut settings = Settings {
            game: rules.name().into(),
            on_fault: file.on_fault,
            rank_by: file.rank_by,
            reuse: file.reuse,
            pin: file.pin,
            ..Settings::default()
        };
        if file.rank_by == RankBy::Score && bot_arbiter_games::about(rules.name()).is_ok() {
            refuse!("{} has no scores to rank by. Remove rank_by.", rules.name());
        }
        let all = &mut settings;
        all.start = self.text.check_key(&file.start, |start| {
            let text = plain_text(start);
            read_state(rules, &text, self.dir, self.monitor)
        })?;
        all.options = self.options(rules, all.start.as_ref())?;
        self.text.check_key(&file.sprt, |bounds| {
            let has_openings = file.openings.is_some() || file.opening_moves.is_some();
            all.set_sprt(&texts(bounds).join(","), has_openings).and_then(|()| all.check())
        })?;
        self.text.check_key(&file.withhold, |parts| {
            parse_withheld(&texts(parts)).map(|parts| all.withhold = parts)
        })?;
        if let (Some(_), Some(best_of)) = (&file.games, &file.best_of) {
            return self.text.check(best_of, |_| refuse!("give games or best_of, not both"));
        }
        self.set(all, &file.games, |all, games| all.games = games)?;
        self.set(all, &file.best_of, |all, games| (all.games, all.best_of) = (games, true))?;
        self.set(all, &file.move_limit, |all, moves| all.move_limit = moves)?;
        self.set(all, &file.opening_moves, |all, moves| all.opening_moves = moves)?;
        all.format = file.format.as_ref().map(|format| *format.get_ref()).unwrap_or_default();
        if all.format == Format::Ladder && file.games.is_none() {
            all.games = ladder::LADDER_GAMES;
        }
        self.set(all, &file.rounds, |all, rounds| all.rounds = Some(rounds))?;
        self.text.check_key(&file.format, |_| settings.check())?;
        Ok(settings)
    }

    pub(super) fn set_tuning_defaults(&self, settings: &mut Settings) -> Result<(), Error> {
        let File { games, openings, opening_moves, submissions, .. } = self.file;
        if games.is_none() {
            settings.games = testing::TUNING_GAMES;
        }
        if openings.is_none() && opening_moves.is_none() {
            settings.opening_moves = TEST_OPENING_MOVES;
        }
        self.text
            .check_key(submissions, |_| -> Result<(), _> { refuse!("tuning takes no submissions") })
            .map(drop)
    }

    pub(super) fn submissions(&self) -> Result<Option<PathBuf>, Error> {
        self.text.check_key(&self.file.submissions, |name| match self.dir.join(name) {
            path if path.exists() => Ok(path),
            path => refuse!("there is no folder or zip {}", path.display()),
        })
    }

    pub(super) fn harness(&self) -> Result<Option<HarnessPaths>, Error> {
        let submissions = self.file.submissions.as_ref().map(|name| self.dir.join(name.get_ref()));
        let mut harness = self.text.check_key(&self.file.harness, |folder| {
            HarnessPaths::new(self.dir.join(folder), submissions.as_deref())
        })?;
        self.text.check_key(&self.file.student_file, |file| match &mut harness {
            Some(harness) => harness.set_student_file(file),
            None => {
                refuse!("student_file names the file that a harness uses, so give a harness too")
            }
        })?;
        Ok(harness)
    }

    /// The names of the staff, if the file gives each of them one.
    pub(super) fn staff_names(&self) -> Option<Vec<&str>> {
        let staff = self.file.engine.iter().filter(|engine| engine.staff);
        staff.map(|engine| Some(engine.name.as_ref()?.get_ref().as_str())).collect()
    }

    /// Checks the format against the engines that are listed, before any is built.
    pub(super) fn check_entrants(&self, settings: &Settings) -> Result<(), Error> {
        let File { engine, rounds, sprt, format, .. } = self.file;
        if self.file.submissions.is_some() {
            return Ok(());
        }
        let staff = engine.iter().filter(|engine| engine.staff).count();
        // With the plainest format, only the number of engines can be wrong.
        if settings.format != Format::Ladder {
            Settings::default()
                .check_entrants(engine.len(), staff)
                .map_err(|e| self.text.about(e))?;
        }
        let check = || settings.check_entrants(engine.len(), staff);
        self.text.check_key(rounds, |_| check())?;
        self.text.check_key(sprt, |_| check())?;
        self.text.check_key(format, |_| check()).map(drop)
    }

    /// The options, once they and any `start` are known to make a game.
    fn options(&self, rules: &dyn Rules, start: Option<&Value>) -> Result<Options, Error> {
        let given = &self.file.options;
        let first = |count| {
            given.iter().take(count).map(|(key, value)| (key.clone(), value.get_ref().clone()))
        };
        let refusal = |count| rules.start(&first(count).collect(), 0).err();
        let options = first(given.len()).collect();
        let error = start.map_or_else(|| refusal(given.len()), |s| rules.load(&options, s).err());
        let Some(error) = error else { return Ok(options) };
        // The option to blame is the first that brings the same refusal. If none does, it is the start.
        let blamed = (1..=given.len()).find(|&count| refusal(count).as_ref() == Some(&error));
        let blamed = blamed.map(|count| &given[count - 1]).or(self.file.start.as_ref());
        Err(self.text.at(blamed.map_or(0, |value| value.span().start), error.into()))
    }
}
