//! Reporting which entrants of a tournament are ready to play, and why the others are not.

use std::collections::BTreeSet;

use bot_arbiter_core::internal::excerpt;
use bot_arbiter_core::{Error, Inert, Manifest, SetAside};
use serde_json::json;

use super::reporter::Reporter;
use super::table::table;
use super::words::{games, show_argument, summarize};
use crate::terminal;

impl Reporter {
    /// Prints a table of all entrants for a class, or else a full warning for each one set aside.
    pub(crate) fn admissions(&self, is_class: bool) -> Result<(), Error> {
        let (entrants, set_aside) = (self.manifest.active_entrants(), &self.manifest.set_aside);
        if !is_class {
            for SetAside { name, why, .. } in set_aside {
                terminal::warn(&terminal::indented(&format!("{name} is set aside: {why}")));
            }
            return Ok(());
        }
        let row = |name: &str, ready: &str, note: &str| {
            [name, ready, note].map(|cell| Inert(cell).to_string()).to_vec()
        };
        let ready = entrants.clone().map(|entry| {
            let notes = [
                entry.staff.then(|| "staff".into()),
                entry.submitter.as_ref().filter(|it| it.late).map(|_| "late".into()),
                entry.entry_point.as_ref().map(|file| format!("runs {}", excerpt(file, 80))),
                entry.warning.as_ref().map(|it| format!("but in a trial {}", excerpt(it, 150))),
            ];
            row(&entry.name, "yes", &notes.into_iter().flatten().collect::<Vec<_>>().join(", "))
        });
        let unready = set_aside.iter().map(|aside| row(&aside.name, "NO", &summarize(&aside.why)));
        let all = table(["Entrant", "Ready", ""].map(Into::into).into(), ready.chain(unready), 3);
        // What the organiser can do about several of them is said once.
        let lines = set_aside.iter().flat_map(|aside| aside.why.lines());
        let remedies: BTreeSet<_> = lines.filter(|it| it.starts_with("Whoever runs")).collect();
        let remedies: String = remedies.iter().map(|it| format!("{}\n", Inert(it))).collect();
        self.say(format_args!(
            "{all}\n\n{} ready, {} set aside.\n{remedies}",
            entrants.count(),
            set_aside.len()
        ))
    }

    /// Says that the run, of this many games, is prepared.
    pub(crate) fn prepared(&self, scheduled: u64) -> Result<(), Error> {
        let Manifest { entrants, set_aside, seed, .. } = &self.manifest;
        if self.json {
            return terminal::print(json!({
                "scheduled": scheduled,
                "ready": entrants.iter().map(|entry| &entry.name).collect::<Vec<_>>(),
                "set_aside": set_aside,
                "seed": seed,
                "out": self.folder.to_string_lossy(),
            }));
        }
        terminal::print(format_args!(
            "Prepared {}, with the seed {seed}. Play them with --out {}, whole or by --shard K/N.",
            games(scheduled),
            show_argument(&self.folder)
        ))
    }
}
