//! The keys of a tournament file, and what each may hold.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bot_arbiter_games::{Options, Rules};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::grading::{self, GradingKeys};
use super::term::{self, TermKeys};
use super::testing::{self, TestingKeys};
use super::{HarnessPaths, ListedEngine, Purpose, Tournament};
use crate::config::duration::parse_duration;
use crate::config::limits::{Limit, Limits};
use crate::config::openings::{Openings, read_state};
use crate::config::settings::{Format, OnFault, RankBy, Settings, parse_withheld};
use crate::config::testing::TEST_OPENING_MOVES;
use crate::config::variables::{is_location, parse_name};
use crate::error::{Error, refuse};
use crate::gradebook::read_roster;
use crate::monitor::Monitor;
use crate::text::{CommandText, Inert, TomlFile, check_name};

const PATH_LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
#[rustfmt::skip]
const KEYS_OFTEN_ADDED: [&str; 16] = [
    "game", "games", "format", "submissions", "harness", "seed", "sandbox", "build_time", "on_fault", "rank_by",
    "student_file", "title", "jobs", "run", "staff", "roster",
];

/// Keys that came after `[env]` did, and that a file may already have there as variables.
const NAMES_OF_VARIABLES: [&str; 6] = ["nodes", "depth", "option", "alpha", "beta", "shuffle"];

/// A value that is checked later, and so keeps its place in the file.
type Key<T = Value> = Option<Spanned<T>>;

/// The keys that name what only the organiser has.
const ORGANISERS_KEYS: [&str; 5] = ["engine", "submissions", "openings", "shuffle", "roster"];

/// Every key but the [`GradingKeys`], the [`TermKeys`], the [`TestingKeys`] and the limits, which [`take_limits`] has removed, here and from
/// each [`Engine`].
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    game: Spanned<String>,
    title: Key<String>,
    #[serde(default, alias = "set")]
    options: IndexMap<String, Spanned<Value>>,
    format: Key<Format>,
    rounds: Key<u32>,
    games: Key<u64>,
    best_of: Key<u64>,
    #[serde(default)]
    on_fault: OnFault,
    #[serde(default)]
    rank_by: RankBy,
    sprt: Key,
    submissions: Key<PathBuf>,
    harness: Key<PathBuf>,
    student_file: Key<PathBuf>,
    roster: Key<PathBuf>,
    seed: Option<u64>,
    start: Key,
    opening_moves: Key<u32>,
    openings: Key<PathBuf>,
    move_limit: Key<u32>,
    withhold: Key,
    build_time: Key<String>,
    sandbox: Option<bool>,
    jobs: Option<NonZero<u16>>,
    #[serde(default)]
    reuse: bool,
    #[serde(default)]
    pin: bool,
    observer: Key,
    out: Option<PathBuf>,
    #[serde(default)]
    json: bool,
    #[serde(default)]
    verbose: bool,
    #[serde(default)]
    keep_logs: bool,
    #[serde(default)]
    engine: Vec<Engine>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Engine {
    name: Key<String>,
    run: CommandText,
    #[serde(default)]
    staff: bool,
}

impl Tournament {
    /// Reads the file at `path`. `find_rules` finds the game that it names, from the file's folder.
    pub(crate) fn from_file(
        path: &Path,
        purpose: Purpose<'_>,
        monitor: &dyn Monitor,
        find_rules: impl FnOnce(&str, &Path) -> Result<Arc<dyn Rules>, Error>,
    ) -> Result<Self, Error> {
        let text = TomlFile::read(path, &path.display().to_string(), monitor)?;
        let dir = path.parent().filter(|dir| *dir != Path::new("")).unwrap_or(Path::new("."));
        let mut table = text.table()?;
        if let Purpose::Check(_) = purpose {
            ORGANISERS_KEYS.iter().for_each(|key| drop(table.get_mut().remove(*key)));
            drop_missing_grants(table.get_mut(), dir, monitor);
        } else if let Purpose::Autograde = purpose {
            ["submissions", "roster", "sandbox"]
                .iter()
                .for_each(|key| drop(table.get_mut().remove(*key)));
        }
        let mut shared = take_limits(&text, table.get_mut(), dir)?;
        if let Purpose::Check(given) = purpose {
            shared.extend_from_slice(given);
        }
        let mut own = Vec::new();
        if let Some(DeValue::Array(engines)) =
            table.get_mut().get_mut("engine").map(Spanned::get_mut)
        {
            for engine in engines.iter_mut() {
                own.push(match engine.get_mut() {
                    DeValue::Table(engine) => take_limits(&text, engine, dir)?,
                    _ => Vec::new(),
                });
            }
        }
        let grading: GradingKeys = text.take(&mut table, &grading::KEYS)?;
        let term_keys: TermKeys = text.take(&mut table, &term::KEYS)?;
        let testing: TestingKeys = text.take(&mut table, &testing::KEYS)?;
        let is_tuning = matches!(purpose, Purpose::Tune);
        let file: File = text.convert(table, &keys_read_apart())?;
        let reader = Reader { text: &text, file: &file, dir, monitor };
        let limits = |own: &[Limit]| {
            Limits::resolve(file.sandbox.unwrap_or(!is_tuning), shared.iter().chain(own))
        };
        let listed = |(engine, own): (&Engine, &Vec<Limit>)| {
            let name = reader.key(&engine.name, |name| check_name(name).map(|()| name.clone()))?;
            Ok(ListedEngine {
                name,
                run: engine.run.line(),
                limits: limits(own),
                staff: engine.staff,
            })
        };
        let rules = text.check(&file.game, |game| find_rules(game, dir))?;
        let openings = reader.key(&file.openings, |name| {
            let mut openings = Openings::read_with(&dir.join(name), monitor)?;
            openings.mark_states(&*rules).map(|()| openings)
        })?;
        let mut settings = reader.settings(&*rules)?;
        reader.check_no_game_option(&shared, &*rules)?;
        if file.submissions.is_some() || settings.format == Format::Ladder {
            check_timed(&shared).map_err(|error| text.about(error))?;
        }
        if is_tuning {
            reader.set_tuning_defaults(&mut settings)?;
        }
        testing.apply(&text, &mut settings, is_tuning)?;
        if let Purpose::Play = purpose {
            reader.check_entrants(&settings)?;
        }
        let staff = reader.staff_names().filter(|_| !matches!(purpose, Purpose::Check(_)));
        let term = term_keys.apply(&text, dir, &mut settings, staff.as_deref())?;
        // A ladder's goals are those of the gauntlet that ends it.
        let mut ending = (settings.format == Format::Ladder).then(|| term_keys.final_of(&settings));
        if !matches!(purpose, Purpose::Check(_)) {
            grading.apply(&text, ending.as_mut().unwrap_or(&mut settings), staff.as_deref())?;
        }
        match (purpose, ending) {
            (Purpose::Final(_) | Purpose::Autograde, Some(ending)) => settings = ending,
            (Purpose::Final(_), None) => refuse!(
                "--final-of takes a ladder's own file. To play {} with a ladder's entrants, set \
                 submissions in it to the ladder's folder.",
                path.display()
            ),
            _ => {}
        }
        let (submissions, out) = match purpose {
            Purpose::Final(ladder) => (Some(ladder.into()), None),
            _ => (reader.submissions()?, file.out.as_ref().map(|out| dir.join(out))),
        };
        let mut listed =
            file.engine.iter().zip(&own).map(listed).collect::<Result<Vec<_>, Error>>()?;
        if is_tuning {
            listed = testing::sides(&listed, &settings.tuned).map_err(|error| text.about(error))?;
        }
        Ok(Self {
            settings,
            title: reader.key(&file.title, |title| check_name(title).map(|()| title.clone()))?,
            rules,
            rules_path: crate::config::RulesPath::of_game(file.game.get_ref(), dir),
            openings: openings.unwrap_or_default(),
            listed,
            submissions: submissions.zip(Some(limits(&[]))),
            harness: reader.harness()?,
            roster: reader.key(&file.roster, |name| {
                read_roster(&dir.join(name), monitor).map(|students| (dir.join(name), students))
            })?,
            term,
            file: path.into(),
            settle: None,
            limits: limits(&[]),
            dir: dir.into(),
            seed: file.seed,
            jobs: file.jobs.map(Into::into),
            out,
            observers: reader
                .key(&file.observer, |commands| Ok(texts(commands)))?
                .unwrap_or_default(),
            build_time: reader.key(&file.build_time, |text| parse_duration(text))?,
            keep_logs: file.keep_logs,
            json: file.json,
            verbose: file.verbose,
        })
    }
}

struct Reader<'a> {
    text: &'a TomlFile,
    file: &'a File,
    dir: &'a Path,
    monitor: &'a dyn Monitor,
}

impl Reader<'_> {
    /// Applies `read` to a key's value, if it has one, and adds the key's line to any error.
    fn key<T, U>(
        &self,
        key: &Key<T>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<Option<U>, Error> {
        key.as_ref().map(|value| self.text.check(value, read)).transpose()
    }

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
        self.key(key, set).map(drop)
    }

    fn settings(&self, rules: &dyn Rules) -> Result<Settings, Error> {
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
        all.start = self.key(&file.start, |start| {
            let text = start.as_str().map_or_else(|| start.to_string(), Into::into);
            read_state(rules, &text, self.dir, self.monitor)
        })?;
        all.options = self.options(rules, all.start.as_ref())?;
        self.key(&file.sprt, |bounds| {
            let has_openings = file.openings.is_some() || file.opening_moves.is_some();
            all.set_sprt(&texts(bounds).join(","), has_openings).and_then(|()| all.check())
        })?;
        self.key(&file.withhold, |parts| {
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
            all.games = term::LADDER_GAMES;
        }
        self.set(all, &file.rounds, |all, rounds| all.rounds = Some(rounds))?;
        self.key(&file.format, |_| settings.check())?;
        Ok(settings)
    }

    fn set_tuning_defaults(&self, settings: &mut Settings) -> Result<(), Error> {
        let File { games, openings, opening_moves, submissions, .. } = self.file;
        if games.is_none() {
            settings.games = testing::TUNING_GAMES;
        }
        if openings.is_none() && opening_moves.is_none() {
            settings.opening_moves = TEST_OPENING_MOVES;
        }
        self.key(submissions, |_| -> Result<(), _> { refuse!("tuning takes no submissions") })
            .map(drop)
    }

    /// Refuses an engines' `option` that has the name of one of the game's `options`.
    fn check_no_game_option(&self, shared: &[Limit], rules: &dyn Rules) -> Result<(), Error> {
        let known = || rules.start(&Options::new(), 0).map(|it| it.options()).unwrap_or_default();
        for limit in shared {
            if let Limit::Option(name, _) = limit
                && known().contains_key(name)
            {
                let why = format!(
                    "option.{name} would go to the engines. For the game, write options.{name}; for \
                     an engine, put it under its [[engine]]"
                );
                return Err(self.text.about(Error::User(why)));
            }
        }
        Ok(())
    }

    fn submissions(&self) -> Result<Option<PathBuf>, Error> {
        self.key(&self.file.submissions, |name| match self.dir.join(name) {
            path if path.exists() => Ok(path),
            path => refuse!("there is no folder or zip {}", path.display()),
        })
    }

    fn harness(&self) -> Result<Option<HarnessPaths>, Error> {
        let submissions = self.file.submissions.as_ref().map(|name| self.dir.join(name.get_ref()));
        let mut harness = self.key(&self.file.harness, |folder| {
            HarnessPaths::new(self.dir.join(folder), submissions.as_deref())
        })?;
        self.key(&self.file.student_file, |file| match &mut harness {
            Some(harness) => harness.set_student_file(file),
            None => {
                refuse!("student_file names the file that a harness uses, so give a harness too")
            }
        })?;
        Ok(harness)
    }

    /// The names of the staff, if the file gives each of them one.
    fn staff_names(&self) -> Option<Vec<&str>> {
        let staff = self.file.engine.iter().filter(|engine| engine.staff);
        staff.map(|engine| Some(engine.name.as_ref()?.get_ref().as_str())).collect()
    }

    /// Checks the format against the engines that are listed, before any is built.
    fn check_entrants(&self, settings: &Settings) -> Result<(), Error> {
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
        self.key(rounds, |_| check())?;
        self.key(sprt, |_| check())?;
        self.key(format, |_| check()).map(drop)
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

/// Refuses limits on submissions that leave them untimed without saying so.
fn check_timed(limits: &[Limit]) -> Result<(), Error> {
    let time = Limits::resolve(false, limits).time;
    if time.move_time.or(time.clock).is_none() && !limits.contains(&Limit::MoveTime(None)) {
        refuse!(
            "nothing holds a submission to nodes or depth, so give a move_time too, or put those \
             keys under the staff's [[engine]]"
        );
    }
    Ok(())
}

/// The keys that are not a [`File`]'s.
fn keys_read_apart() -> Vec<&'static str> {
    [&Limit::keys()[..], &grading::KEYS, &term::KEYS, &testing::KEYS].concat()
}

/// Removes the limits from `table`, which is the file's own or one engine's, and reads them.
fn take_limits(text: &TomlFile, table: &mut DeTable<'_>, dir: &Path) -> Result<Vec<Limit>, Error> {
    let mut limits = Vec::new();
    for key in Limit::keys() {
        let Some(value) = table.remove(key) else { continue };
        let parse = |text: &String| Limit::parse(key, text, dir).map_err(|error| error.about(key));
        if ["env", "option"].contains(&key) && value.get_ref().is_table() {
            let variables: IndexMap<String, Spanned<Value>> = text.convert(value, &[])?;
            for (name, value) in &variables {
                limits.push(text.check(value, |value| match value {
                    _ if key == "env" => parse(&assignment(name, value)?),
                    Value::Array(_) | Value::Object(_) => {
                        refuse!("an option takes one value. Put a name that has a dot in quotes")
                    }
                    _ => parse(&format!("{name}={}", texts(value).concat())),
                })?);
            }
            continue;
        }
        limits.extend(text.check(&text.convert(value, &[])?, |value| match value {
            Value::Array(_) if !["read", "keep_env", "env", "option"].contains(&key) => {
                refuse!("{key} takes one value")
            }
            _ => texts(value).iter().map(parse).collect::<Result<Vec<_>, _>>(),
        })?);
    }
    Ok(limits)
}

/// One line of an `[env]` table, as `NAME=VALUE`.
fn assignment(name: &str, value: &Value) -> Result<String, Error> {
    // In TOML, a key that is added at the end of a file joins the last table.
    if (keys_read_apart().contains(&name) && !NAMES_OF_VARIABLES.contains(&name))
        || KEYS_OFTEN_ADDED.contains(&name)
    {
        refuse!("here {name} would be an environment variable. Move it above the line [env]");
    }
    let value = match value {
        Value::Array(_) if is_location(name) => texts(value).join(PATH_LIST_SEPARATOR),
        Value::Array(_) | Value::Object(_) => refuse!("the variable {name} takes one value"),
        _ => texts(value).concat(),
    };
    Ok(format!("{}={value}", parse_name(name)?))
}

/// Removes from `read` the paths that this machine lacks, as a student's may, with a warning.
fn drop_missing_grants(table: &mut DeTable<'_>, dir: &Path, monitor: &dyn Monitor) {
    let is_here = |value: &Spanned<DeValue<'_>>| match value.get_ref().as_str() {
        Some(path) if !dir.join(path).exists() => {
            let path = Inert(path);
            monitor
                .warning(&format!("the class may read {path}, which this machine does not have"));
            false
        }
        _ => true,
    };
    let Some(mut read) = table.remove_entry("read").filter(|(_, value)| is_here(value)) else {
        return;
    };
    if let DeValue::Array(paths) = read.1.get_mut() {
        *paths = paths.iter().filter(|path| is_here(path)).cloned().collect();
    }
    table.insert(read.0, read.1);
}

/// A value as the command line would give it, or each of an array of them.
pub(super) fn texts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(values) => values.iter().flat_map(texts).collect(),
        Value::String(text) => vec![text.clone()],
        other => vec![other.to_string()],
    }
}
