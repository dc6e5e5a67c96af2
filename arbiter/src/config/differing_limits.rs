//! Finding the limits that are not the same for all of a run's engines.
//!
//! In TOML a key at the end of the file belongs to the last table, so a limit that was meant for
//! everybody is easily given to one engine.

use std::collections::BTreeSet;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Serialize;

use super::entry::Entry;
use super::limits::{Limit, Limits};
use super::parameters::spell_option;
use crate::text::excerpt;

/// A limit that has more than one value in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DifferingLimit {
    /// The limit's key in a tournament file.
    pub key: &'static str,
    /// Each value, in the order of the first engine that has it.
    pub values: Vec<LimitValue>,
}

/// One value of a limit, and who has it. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LimitValue {
    /// The value, exactly, as in `250ms`, `512MB` or `none`.
    pub value: String,
    /// The names of the engines that have it, apart from submissions.
    pub engines: Vec<String>,
    /// Whether the submissions have it.
    pub submissions: bool,
}

impl DifferingLimit {
    /// The limits that differ between `entrants`.
    pub fn between(entrants: &[Entry]) -> Vec<Self> {
        let engines = entrants.iter().map(|e| ((!e.submission).then_some(&*e.name), &e.limits));
        Self::find(&engines.collect::<Vec<_>>())
    }

    /// The limits that differ between `engines`, of which those with no name are submissions.
    pub(crate) fn find(engines: &[(Option<&str>, &Limits)]) -> Vec<Self> {
        let compare = |key| {
            let mut values: IndexMap<String, LimitValue> = IndexMap::new();
            for &(name, limits) in engines {
                let holders = values.entry(spell(limits, key)?).or_default();
                holders.engines.extend(name.map(Into::into));
                holders.submissions |= name.is_none();
            }
            let values = values.into_iter().map(|(value, holders)| LimitValue { value, ..holders });
            (values.len() > 1).then(|| Self { key, values: values.collect() })
        };
        Limit::keys().into_iter().filter_map(compare).collect()
    }
}

impl Limits {
    /// The keys and values that make these limits out of the defaults, in or out of the sandbox.
    #[doc(hidden)]
    pub fn spell_keys(&self) -> Vec<(&'static str, String)> {
        let each = |key| match key {
            "read" => self.read.iter().map(|path| path.to_string_lossy().into()).collect(),
            "keep_env" => self.keep_env.iter().cloned().collect(),
            "env" => self.env.iter().map(|(name, value)| format!("{name}={value}")).collect(),
            "option" => self.parameters.iter().map(spell_option).collect(),
            _ => Vec::from_iter(spell(self, key)),
        };
        let lifted = [Limit::Clock(self.time), Limit::Nodes(self.nodes), Limit::Depth(self.depth)];
        let mut usual = Self::resolve(self.sandbox, &[]);
        usual.time.move_time = Self::resolve(self.sandbox, &lifted).time.move_time;
        let given = Limit::keys().into_iter().filter(|key| spell(self, key) != spell(&usual, key));
        given.flat_map(|key| each(key).into_iter().map(move |value: String| (key, value))).collect()
    }
}

/// The value of the limit called `key`. Nothing is rounded, so different values never look alike.
fn spell(limits: &Limits, key: &str) -> Option<String> {
    let exact = |duration: Duration| humantime::format_duration(duration).to_string();
    let time = limits.time;
    let value = match key {
        "clock" => time.spell_clock(exact),
        "move_time" => time.move_time.map(exact),
        "margin" => Some(exact(time.margin)),
        "startup" => limits.startup.map(exact),
        "memory" => limits.memory_mb.map(|megabytes| format!("{megabytes}MB")),
        "cores" => limits.cores.map(|cores| cores.to_string()),
        "read" => list(limits.read.iter().map(|path| path.to_string_lossy().into())),
        "subprocesses" => Some(limits.subprocesses.to_string()),
        "build_network" => Some(limits.build_network.to_string()),
        "keep_env" => list(limits.keep_env.iter().cloned()),
        "env" => list(limits.env.iter().map(|(name, value)| format!("{name}={value}"))),
        "nodes" => limits.nodes.map(|nodes| nodes.to_string()),
        "depth" => limits.depth.map(|depth| depth.to_string()),
        "true_clock" => Some(limits.true_clock.to_string()),
        "option" => list(limits.parameters.iter().map(spell_option)).map(|all| excerpt(all, 500)),
        _ => return None,
    };
    Some(value.unwrap_or_else(|| "none".into()))
}

/// The distinct `items` in order, unless there are none.
fn list(items: impl Iterator<Item = String>) -> Option<String> {
    let items: BTreeSet<String> = items.collect();
    (!items.is_empty()).then(|| Vec::from_iter(items).join(", "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_in_any_limit_is_found_however_small() {
        let here = std::env::current_dir().unwrap().canonicalize().unwrap();
        let given = [
            ("clock", "1m+1ms"),
            ("move_time", "1s 1us"),
            ("margin", "21ms"),
            ("startup", "none"),
            ("memory", "513MB"),
            ("cores", "2"),
            ("read", here.to_str().unwrap()),
            ("subprocesses", "true"),
            ("build_network", "true"),
            ("keep_env", "LANG"),
            ("env", "LEVEL=3"),
            ("nodes", "100"),
            ("depth", "3"),
            ("true_clock", "true"),
            ("option", "Skill Level=3"),
        ];
        assert_eq!(given.map(|(key, _)| key), Limit::keys());
        let usual = Limits::sandboxed();
        for (key, value) in given {
            let own = Limits::resolve(true, [&Limit::parse(key, value, &here).unwrap()]);
            let found = DifferingLimit::find(&[(None, &usual), (Some("a"), &own)]);
            let expected =
                LimitValue { value: value.into(), engines: vec!["a".into()], submissions: false };
            assert_eq!(found.iter().find(|it| it.key == key).unwrap().values[1], expected);
            let lifts_move_time = ["clock", "nodes", "depth"].contains(&key);
            assert_eq!(found.len(), 1 + usize::from(lifts_move_time), "{found:?}");
            let keys = own.spell_keys();
            let read = keys.iter().map(|(key, text)| Limit::parse(key, text, &here).unwrap());
            assert_eq!(Limits::resolve(true, &read.collect::<Vec<_>>()), own);
        }
    }
}
