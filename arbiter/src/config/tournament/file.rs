//! Reading a tournament file, one group of keys after another, as its purpose requires.

use std::path::Path;
use std::sync::Arc;

use bot_arbiter_games::Rules;
use toml::Spanned;
use toml::de::DeValue;

use super::anchor::{self, AnchorKeys};
use super::grading::{self, GradingKeys};
use super::keys::{Engine, File, KeyReader};
use super::knockout::{self, KnockoutKeys};
use super::ladder::{self, LadderKeys};
use super::limit_keys::{check_no_game_option, check_timed, drop_missing_grants, take_limits};
use super::testing::{self, TestingKeys};
use super::{ListedEngine, Purpose, Tournament, keys_read_apart};
use crate::config::duration::parse_duration;
use crate::config::limits::{Limit, Limits};
use crate::config::openings::Openings;
use crate::config::settings::Format;
use crate::error::{Error, refuse};
use crate::gradebook::read_roster;
use crate::monitor::Monitor;
use crate::text::{TomlFile, check_name, texts};

/// The keys that name what only the organiser has.
const ORGANISERS_KEYS: [&str; 5] = ["engine", "submissions", "openings", "shuffle", "roster"];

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
        let anchor: AnchorKeys = text.take(&mut table, &anchor::KEYS)?;
        let ladder_keys: LadderKeys = text.take(&mut table, &ladder::KEYS)?;
        let knockout: KnockoutKeys = text.take(&mut table, &knockout::KEYS)?;
        let testing: TestingKeys = text.take(&mut table, &testing::KEYS)?;
        let is_tuning = matches!(purpose, Purpose::Tune);
        let file: File = text.convert(table, &keys_read_apart())?;
        let reader = KeyReader { text: &text, file: &file, dir, monitor };
        let limits = |own: &[Limit]| {
            Limits::resolve(file.sandbox.unwrap_or(!is_tuning), shared.iter().chain(own))
        };
        let listed = |(engine, own): (&Engine, &Vec<Limit>)| {
            let name =
                text.check_key(&engine.name, |name| check_name(name).map(|()| name.clone()))?;
            Ok(ListedEngine {
                name,
                run: engine.run.line(),
                limits: limits(own),
                staff: engine.staff,
            })
        };
        let rules = text.check(&file.game, |game| find_rules(game, dir))?;
        let openings = text.check_key(&file.openings, |name| {
            let mut openings = Openings::read_with(&dir.join(name), monitor)?;
            openings.mark_states(&*rules).map(|()| openings)
        })?;
        let mut settings = reader.settings(&*rules)?;
        check_no_game_option(&text, &shared, &*rules)?;
        let is_autograded = matches!(purpose, Purpose::Autograde);
        if file.submissions.is_some() || settings.format == Format::Ladder || is_autograded {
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
        anchor.apply(&text, &mut settings, staff.as_deref())?;
        let ladder = ladder_keys.read(&text, settings.format)?;
        let seeding = knockout.read(&text, dir, settings.format)?;
        // A ladder's goals are those of the gauntlet that ends it.
        let mut ending =
            (settings.format == Format::Ladder).then(|| ladder_keys.final_of(&settings));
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
            title: text
                .check_key(&file.title, |title| check_name(title).map(|()| title.clone()))?,
            rules,
            rules_path: crate::config::RulesPath::of_game(file.game.get_ref(), dir),
            openings: openings.unwrap_or_default(),
            listed,
            submissions: submissions.zip(Some(limits(&[]))),
            harness: reader.harness()?,
            roster: text.check_key(&file.roster, |name| {
                read_roster(&dir.join(name), monitor).map(|students| (dir.join(name), students))
            })?,
            ladder,
            seeding,
            final_of: if let Purpose::Final(ladder) = purpose { Some(ladder.into()) } else { None },
            file: path.into(),
            settle: None,
            limits: limits(&[]),
            dir: dir.into(),
            seed: file.seed,
            jobs: file.jobs.map(Into::into),
            out,
            observers: text
                .check_key(&file.observer, |commands| Ok(texts(commands)))?
                .unwrap_or_default(),
            build_time: text.check_key(&file.build_time, |text| parse_duration(text))?,
            keep_logs: file.keep_logs,
            json: file.json,
            verbose: file.verbose,
        })
    }
}
