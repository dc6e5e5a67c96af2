//! `run.json`: the settings, the seed and the entrants as they now are.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use bot_arbiter_games::Rules;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::duration::show_duration;
use crate::entry::Entry;
use crate::error::{Error, refuse};
use crate::limits::Limits;
use crate::record::FORMAT;
use crate::schedule::{Reckoning, pairs_freely};
use crate::settings::Settings;

/// What a run is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The format's number.
    pub format: u32,
    /// The version of the arbiter that last played in it.
    #[serde(default)]
    pub arbiter: String,
    /// The seed that every start and every engine's seed comes from.
    pub seed: u64,
    /// What is played.
    pub settings: Settings,
    /// Who plays.
    pub entrants: Vec<Entry>,
    /// Who was to play, and cannot.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub set_aside: Vec<SetAside>,
}

/// An engine that does not build or launch. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SetAside {
    /// Its name.
    pub name: String,
    /// What is wrong with it, in one line or several.
    pub why: String,
}

impl Manifest {
    pub(crate) fn new(seed: u64, settings: Settings, entrants: Vec<Entry>) -> Self {
        Self {
            format: FORMAT,
            arbiter: env!("CARGO_PKG_VERSION").into(),
            seed,
            settings,
            entrants,
            set_aside: Vec::new(),
        }
    }

    /// A reckoning that has counted no game yet.
    pub(crate) fn reckoning(&self) -> Reckoning {
        Reckoning::new(&self.settings, &self.entrants, self.seed)
    }

    pub(super) fn read(path: &Path) -> Result<Option<Self>, Error> {
        match fs::read(path) {
            Ok(bytes) => {
                let run = parse(&bytes).map_err(Error::User).and_then(Self::checked);
                run.map(Some).map_err(|error| error.about(path.display()))
            }
            Err(e)
                if matches!(e.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            Err(error) => refuse!("cannot read {}: {error}", path.display()),
        }
    }

    fn checked(self) -> Result<Self, Error> {
        let staff = self.entrants.iter().filter(|entry| entry.staff).count();
        self.settings.check()?;
        self.settings.check_field(self.entrants.len(), staff).map(|()| self)
    }

    /// Replaces the file at `path` in one step.
    pub(super) fn write(&self, path: &Path) -> Result<(), Error> {
        let draft = path.with_extension("json.new");
        let written = File::create(&draft).and_then(|mut file| {
            file.write_all((serde_json::to_string_pretty(self)? + "\n").as_bytes())?;
            file.sync_data()?;
            fs::rename(&draft, path)
        });
        written.map_err(|error| {
            let _ = fs::remove_file(&draft);
            Error::host(format!("write {}", path.display()), &error)
        })
    }

    /// The changes from `self` to `new` that would make old and new games unlike each other.
    pub(super) fn conflicts(&self, new: &Self, rules: &dyn Rules) -> Vec<String> {
        let mut found = Vec::new();
        compare("seed", &self.seed.into(), &new.seed.into(), &mut found);
        let [mut was, is] = [self, new].map(|run| run.settings.with_options_in_force(rules));
        // A test's cap may come and go. A best-of series that was lengthened would be another.
        was.games = if was.sprt.is_some() {
            is.games
        } else if was.best_of {
            was.games
        } else {
            was.games.max(is.games)
        };
        // A Swiss may grow, but not into another way of pairing the rounds that it has played.
        let method = |rounds: Option<u32>| rounds.map(|r| pairs_freely(r, new.entrants.len()));
        if method(was.rounds) == method(is.rounds) {
            was.rounds = was.rounds.max(is.rounds);
        }
        compare("", &as_value(&was), &as_value(&is), &mut found);
        let namesake = |entry: &Entry| self.entrants.iter().find(|old| old.name == entry.name);
        let all_are_new = new.entrants.iter().all(|entry| namesake(entry).is_none());
        for entry in &new.entrants {
            // A newcomer may have limits of its own, but a whole new field keeps the run's terms.
            let like = self.entrants.iter().find(|old| old.limits == entry.limits);
            let model = like.or(self.entrants.first()).filter(|_| all_are_new);
            if let Some(old) = namesake(entry).or(model) {
                found.extend(changed_limits(&old.limits, entry));
            }
        }
        found
    }
}

/// How the limits of `entry` differ from the `old` ones.
pub(super) fn changed_limits(old: &Limits, entry: &Entry) -> Vec<String> {
    let mut found = Vec::new();
    compare(&entry.name, &as_value(old), &as_value(&entry.limits), &mut found);
    found
}

fn as_value(data: &impl Serialize) -> Value {
    serde_json::to_value(data).unwrap_or_default()
}

fn compare(path: &str, old: &Value, new: &Value, found: &mut Vec<String>) {
    if let (Value::Object(old_fields), Value::Object(new_fields)) = (old, new) {
        let added = new_fields.keys().filter(|key| !old_fields.contains_key(*key));
        for key in old_fields.keys().chain(added) {
            compare(format!("{path} {key}").trim_start(), &old[key], &new[key], found);
        }
    } else if old != new {
        let show = |value: &Value| match value.as_u64() {
            Some(micros) if path.ends_with("_us") => show_duration(Duration::from_micros(micros)),
            _ if value.is_null() => "none".into(),
            _ => value.to_string(),
        };
        let key = path.replace("move_us", "move_time");
        let key = key.trim_end_matches("_us");
        found.push(format!("{key} was {}, and would be {}", show(old), show(new)));
    }
}

/// Reads JSON that has a `format`. A newer one is refused before anything else is looked at.
pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u64,
    }
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    let damaged = |error| format!("it is damaged: {error}");
    match serde_json::from_slice::<Versioned>(bytes).map_err(damaged)?.format {
        0 => Err("there is no format 0".into()),
        format if format > FORMAT.into() => Err(format!(
            "it is in format {format}, and this arbiter reads up to format {FORMAT}. Upgrade the arbiter."
        )),
        _ => serde_json::from_slice(bytes).map_err(damaged),
    }
}
