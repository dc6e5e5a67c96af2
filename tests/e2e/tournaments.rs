//! Helpers for the tests of tournaments, their standings and the sequential test.

#[cfg(unix)]
mod continuing;
mod files;
mod forfeits;
mod formats;
mod knockout;
mod standings;
mod verdicts;

use serde_json::{Value, json};

use crate::harness::{Lab, Output, items};

pub(crate) const RANDOM: &str = "builtin:random";
/// A puppet that resigns at its first turn.
const QUITTER: &str = r#"./puppet 'turn:say={"type":"resign","id":$id}' turn:mute"#;
const CRASHER: &str = "./puppet turn:exit=3";
pub(crate) const COMMAND: &str = "tournament t.toml --out run";

/// An `[[engine]]` table, to which more keys can be appended.
pub(crate) fn engine(name: &str, run: &str) -> String {
    format!("[[engine]]\nname = {}\nrun = {}\n", json!(name), json!(run))
}

/// A seeded random engine for each letter of `names`.
pub(crate) fn randoms(names: &str) -> String {
    names.chars().map(|name| engine(&name.to_string(), RANDOM)).collect()
}

/// A tournament of Hex on 4 by 4, with time enough for any machine. `keys` begin on line 7.
pub(crate) fn file(keys: &str, engines: &str) -> String {
    let fixed = "game = 'hex'\noptions.size = 4\nseed = 1\nsandbox = false\n\
                 move_time = '30s'\nstartup = '60s'";
    format!("{fixed}\n{keys}\n{engines}")
}

/// The result of a run without what differs from one invocation to the next.
pub(crate) fn lasting(mut result: Value) -> Value {
    result.as_object_mut().unwrap().retain(|key, _| key != "played" && key != "out");
    result
}

/// These fields of each entrant, best first.
pub(crate) fn rows<const N: usize>(result: &Value, fields: [&str; N]) -> Value {
    items(&result["standings"]).iter().map(|line| json!(fields.map(|f| &line[f])[..])).collect()
}

/// The names in a record's seats.
fn players(record: &Value) -> [&str; 2] {
    ["x", "o"].map(|seat| record["players"][seat].as_str().unwrap())
}

impl Lab {
    /// Plays a [`file`] into the folder `run`, which must finish and then verify.
    #[track_caller]
    pub(crate) fn tournament(&self, keys: &str, engines: &str, flags: &str) -> Output {
        self.write("t.toml", file(keys, engines));
        let output = self.run(&format!("{COMMAND} {flags}")).exits(0);
        self.run("verify run").exits(0);
        output
    }
}
