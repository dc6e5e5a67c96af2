//! `arbiter autograde`, which the zip of `arbiter autograder` runs on Gradescope.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::{self, Assessment, Grading, Package, replace_file};
use clap::Args;

use crate::bundled::Engines;
use crate::gradescope::{Assignment, CLASS, Results, is_late};
use crate::terminal::{self, Console, note};

/// Where Gradescope has things, from the folder in which it runs the autograder.
const SUBMISSION: &str = "submission";
const METADATA: &str = "submission_metadata.json";
const RESULTS: &str = "results";

/// Mark one submission on Gradescope. The autograder runs this itself
#[derive(Args)]
pub(crate) struct Autograde {
    /// The folder that the zip was unpacked in
    source: PathBuf,

    #[command(flatten)]
    assignment: Assignment,

    /// Only build and try the staff
    #[arg(long)]
    prepare: bool,
}

impl Autograde {
    pub(super) fn run(self) -> Result<()> {
        let began = Instant::now();
        let write = |assessed: Option<(&Assessment, &Grading)>, failed: bool| {
            let (visibility, elapsed) = (self.assignment.visibility, began.elapsed());
            let json = Results { assessed, failed, visibility, elapsed }.to_json();
            replace_file(&Path::new(RESULTS).join("results.json"), &format!("{json:#}\n"))
        };
        let autograder = match self.open() {
            opened if self.prepare => return opened.map(|_| note("The staff are ready.")),
            Ok(autograder) => autograder,
            Err(error) => {
                tell_staff(&format!("{error:#}"));
                return Ok(write(None, true)?);
            }
        };
        let (grading, mut latest) = (autograder.grading(), None);
        let late = is_late(&fs::read(METADATA).unwrap_or_default());
        let deadline = began + self.assignment.working_time();
        let outcome = autograder.assess(SUBMISSION.as_ref(), late, deadline, &mut |assessment| {
            write(Some((latest.insert(assessment.clone()), grading)), false)
        });
        let assessed = latest.as_ref().map(|assessment| (assessment, grading));
        Ok(write(assessed, outcome.inspect_err(|error| tell_staff(&error.to_string())).is_err())?)
    }

    fn open(&self) -> Result<internal::Autograder> {
        let (host, file) =
            (terminal::host(Console::Plain)?, self.source.join(CLASS).join(Package::FILE));
        let secrets = [RESULTS, METADATA].map(PathBuf::from);
        Ok(internal::Autograder::open(&file, self.assignment.memory_mb, &secrets, &Engines, &host)?)
    }
}

/// Says why the autograder failed where only the staff see it, since it may quote their engines.
fn tell_staff(why: &str) {
    note("The autograder failed:");
    why.lines().for_each(|line| note(format_args!("  {}", Inert(line))));
}
