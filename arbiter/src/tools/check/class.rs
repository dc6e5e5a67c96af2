//! Checking a student's work as their class's tournament would take it.

use std::path::Path;
use std::sync::Arc;

use super::{Check, CheckItem, CheckReport};
use crate::config::Tournament;
use crate::entrant::{Unpacked, confine};
use crate::error::Error;
use crate::process::Host;

impl Check {
    /// A check on the game and the settings of a `class`.
    pub fn of_class(class: &Tournament) -> Self {
        let settings = &class.settings;
        Self {
            options: settings.options.clone(),
            withhold: settings.withhold.clone(),
            start: settings.start.clone(),
            move_limit: settings.move_limit,
            ..Self::new(Arc::clone(&class.rules))
        }
    }

    /// Checks the folder, archive or source file at `path` as a submission to the `class`: unpacked,
    /// under its harness, and built and run within its limits.
    pub fn run_submission(
        &self,
        class: &Tournament,
        path: &Path,
        host: &Host,
        on_item: &mut dyn FnMut(&CheckItem),
    ) -> Result<CheckReport, Error> {
        if class.limits.sandbox {
            let advice = "To check your own work on this machine all the same, add --no-sandbox.";
            confine::require_sandbox(host).map_err(|error| match error {
                Error::User(why) => Error::User(format!("{why}\n{advice}")),
                Error::Host(why) => Error::Host(format!("{why}\n{advice}")),
                other => other,
            })?;
        }
        let unpacked = Unpacked::under(class.read_harness(host)?.as_ref(), path);
        let host = host.with_secrets(class.originals().iter().map(AsRef::as_ref), None);
        let find = || unpacked.as_ref().map_err(Clone::clone)?.entrant(class.limits.clone(), &host);
        self.run(&host, find, on_item)
    }
}
