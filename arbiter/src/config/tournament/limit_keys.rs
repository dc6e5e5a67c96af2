//! The keys of a tournament file that set limits, for everybody or for one engine.

use std::path::Path;

use bot_arbiter_games::{Options, Rules};
use indexmap::IndexMap;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys_read_apart;
use crate::config::limits::{Limit, Limits};
use crate::config::variables::{is_location, parse_name};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::{Inert, TomlFile, texts};

const PATH_LIST_SEPARATOR: &str = if cfg!(windows) { ";" } else { ":" };
#[rustfmt::skip]
const KEYS_OFTEN_ADDED: [&str; 16] = [
    "game", "games", "format", "submissions", "harness", "seed", "sandbox", "build_time", "on_fault", "rank_by",
    "student_file", "title", "jobs", "run", "staff", "roster",
];

/// Keys that came after `[env]` did, and that a file may already have there as variables.
const NAMES_OF_VARIABLES: [&str; 6] = ["nodes", "depth", "option", "alpha", "beta", "shuffle"];

/// Refuses an engines' `option` that has the name of one of the game's `options`.
pub(super) fn check_no_game_option(
    text: &TomlFile,
    shared: &[Limit],
    rules: &dyn Rules,
) -> Result<(), Error> {
    let known = || rules.start(&Options::new(), 0).map(|it| it.options()).unwrap_or_default();
    for limit in shared {
        if let Limit::Option(name, _) = limit
            && known().contains_key(name)
        {
            let why = format!(
                "option.{name} would go to the engines. For the game, write options.{name}; for \
                 an engine, put it under its [[engine]]"
            );
            return Err(text.about(Error::User(why)));
        }
    }
    Ok(())
}

/// Refuses limits on submissions that leave them untimed without saying so.
pub(super) fn check_timed(limits: &[Limit]) -> Result<(), Error> {
    let time = Limits::resolve(false, limits).time;
    if time.move_time.or(time.clock).is_none() && !limits.contains(&Limit::MoveTime(None)) {
        refuse!(
            "nothing holds a submission to nodes or depth, so give a move_time too, or put those \
             keys under the staff's [[engine]]"
        );
    }
    Ok(())
}

/// Removes the limits from `table`, which is the file's own or one engine's, and reads them.
pub(super) fn take_limits(
    text: &TomlFile,
    table: &mut DeTable<'_>,
    dir: &Path,
) -> Result<Vec<Limit>, Error> {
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
pub(super) fn drop_missing_grants(table: &mut DeTable<'_>, dir: &Path, monitor: &dyn Monitor) {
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
