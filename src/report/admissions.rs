//! Who is ready to play, and why the others are not.

use bot_arbiter_core::internal::excerpt;
use bot_arbiter_core::{Error, Inert, Manifest};
use serde_json::json;

use super::score::table;
use super::{Subject, games, quote};
use crate::terminal;

impl Subject {
    /// For a class, one table of everybody. Otherwise, each that is set aside in full.
    pub(crate) fn admissions(&self, is_class: bool) -> Result<(), Error> {
        let Manifest { entrants, set_aside, .. } = &self.manifest;
        if !is_class {
            for aside in set_aside {
                terminal::warn(&terminal::indented(&format!(
                    "{} is set aside: {}",
                    aside.name, aside.why
                )));
            }
            return Ok(());
        }
        let row = |name: &str, ready: &str, note: &str| {
            [name, ready, note].map(|cell| Inert(cell).to_string()).to_vec()
        };
        let ready = entrants.iter().map(|entry| match &entry.warning {
            Some(fault) => {
                row(&entry.name, "yes", &format!("but in a trial {}", excerpt(fault, 150)))
            }
            None => row(&entry.name, "yes", if entry.staff { "staff" } else { "" }),
        });
        let unready = set_aside.iter().map(|aside| row(&aside.name, "NO", &gist(&aside.why)));
        let all = table(["Entrant", "Ready", ""].map(Into::into).into(), ready.chain(unready), 3);
        self.say(format_args!(
            "{all}\n\n{} ready, {} set aside.\n",
            entrants.len(),
            set_aside.len()
        ))
    }

    /// Says that the run, of this many games, is prepared.
    pub(crate) fn prepared(&self, scheduled: u64) -> Result<(), Error> {
        let Manifest { entrants, set_aside, seed, .. } = &self.manifest;
        let out = self.folder.to_string_lossy();
        terminal::print(match self.json {
            true => {
                let ready: Vec<_> = entrants.iter().map(|entry| &entry.name).collect();
                json!({"scheduled": scheduled, "ready": ready, "set_aside": set_aside, "seed": seed, "out": out}).to_string()
            }
            false => format!(
                "Prepared {}, with the seed {seed}. Play them with --out {}, whole or by --shard K/N.",
                games(scheduled),
                Inert(&quote(&out))
            ),
        })
    }
}

/// What is wrong, in one short line: for a build, its first error.
pub(super) fn gist(why: &str) -> String {
    let first = why.lines().next().unwrap_or_default();
    let output = why.lines().filter_map(|line| line.strip_prefix("| "));
    let found = why.lines().find_map(|line| line.strip_prefix("Found: "));
    let detail = output.into_iter().find(|line| line.to_lowercase().contains("error")).or(found);
    let lead = || first.split(": ").next().unwrap_or(first).trim_end_matches('.');
    excerpt(detail.map_or(first.into(), |detail| format!("{}: {detail}", lead())), 150)
}
