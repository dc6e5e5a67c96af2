//! Finding and describing the changes of settings under which a run cannot be continued.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use bot_arbiter_games::Rules;
use serde::Serialize;
use serde_json::Value;

use super::manifest::Manifest;
use crate::config::{
    Entry, Format, Grading, Limits, RankBy, Settings, openings_file, show_duration,
};
use crate::schedule::pairs_freely;

impl Manifest {
    /// The changes from `self` to `new` that would make old and new games in `folder` unlike.
    pub(super) fn conflicts(&self, new: &Self, rules: &dyn Rules, folder: &Path) -> Vec<String> {
        let mut found = Vec::new();
        compare("seed", &self.seed.into(), &new.seed.into(), &mut found);
        let [mut was, is] = [self, new].map(|run| run.settings.with_options_in_force(rules));
        // A test's cap may come and go. A best-of series that was lengthened would be another.
        was.games = if was.sprt.is_some() || was.format == Format::Ladder {
            is.games
        } else if was.best_of || !was.tuned.is_empty() || was.format == Format::Knockout {
            was.games
        } else {
            was.games.max(is.games)
        };
        // A test is worked out from the games each time, so its terms may change.
        if was.sprt.is_some() && is.sprt.is_some() {
            (was.sprt, was.sprt_model) = (is.sprt, is.sprt_model);
            (was.alpha, was.beta) = (is.alpha, is.beta);
        }
        if was.tuned != is.tuned && was.games == is.games {
            found.push("the parameters that it tunes, or their ranges, have changed".into());
        }
        // A Swiss may grow, but not into another way of pairing the rounds that it has played.
        let method = |rounds: Option<u32>| rounds.map(|r| pairs_freely(r, new.entrants.len()));
        if method(was.rounds) == method(is.rounds) {
            was.rounds = was.rounds.max(is.rounds);
        }
        // A hash tells a person nothing, so a change to one is put in words.
        if let Some(change) = was.change_of_rules(rules).filter(|_| was.game == is.game) {
            found.push(format!(
        "the rules program has changed since its games were played{change}, and games under two \
         sets of rules cannot be counted together. To continue, put the old program back"
    ));
        }
        found.extend(match (&was.openings, &is.openings) {
            (old, new) if old == new => None,
            (None, _) => Some("it has no openings, and would have some".into()),
            (Some(old), _) if folder.join(openings_file(old)).exists() => {
                Some(format!("its openings are those in {}", openings_file(old)))
            }
            (Some(_), _) => {
                Some("its openings are from another book, which it has only a part of".into())
            }
        });
        let [was, is] = [was, is].map(|settings| Settings {
            seats: None,
            // These three change no game.
            anchor: None,
            rank_by: RankBy::default(),
            grading: Grading::default(),
            rules_version: None,
            rules_files: None,
            openings: None,
            tuned: Vec::new(),
            ..settings
        });
        compare("", &as_value(&was), &as_value(&is), &mut found);
        let by_name: HashMap<_, _> = self.entrants.iter().map(|old| (&old.name, old)).collect();
        let namesake = |entry: &Entry| by_name.get(&entry.name).copied();
        let all_are_new = new.entrants.iter().all(|entry| namesake(entry).is_none());
        for entry in &new.entrants {
            // A newcomer may have limits of its own, but a whole new field keeps the run's terms.
            let like = || self.entrants.iter().find(|old| old.limits == entry.limits);
            let model = all_are_new.then(|| like().or(self.entrants.first())).flatten();
            if let Some(old) = namesake(entry).or(model) {
                found.extend(changed_limits(&old.limits, entry));
            }
        }
        found
    }
}

/// How the limits of `entry` differ from the `old` ones.
pub(crate) fn changed_limits(old: &Limits, entry: &Entry) -> Vec<String> {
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
