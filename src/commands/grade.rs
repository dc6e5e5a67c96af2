//! `arbiter grade`: a class's marks, and writing them into a gradebook.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::{Filled, Mark, Marks, fill_sheet};
use bot_arbiter_core::{Error, Folder, Inert};
use clap::Args;
use serde_json::json;

use crate::export::Target;
use crate::report::marks::{describe, describe_filled, settling, warnings};
use crate::report::words::show_path;
use crate::terminal::{print, warn};

const EXAMPLES: &str = "\
Examples:
  arbiter grade class-results
  arbiter grade class-results --fill gradebook.csv --column \"Hex bot\" --to upload.csv";

/// Give each student a mark by the run's goals, and write the marks into a gradebook
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Grade {
    /// The run's folder
    dir: PathBuf,

    /// A gradebook that Canvas or Moodle exported as CSV, to copy with the marks in it
    #[arg(long, value_name = "SHEET", requires_all = ["column", "to"])]
    fill: Option<PathBuf>,

    /// The heading of the gradebook's column for the marks
    #[arg(long, value_name = "NAME", requires = "fill", allow_hyphen_values = true)]
    column: Option<String>,

    /// Where to write the copy
    #[arg(long, value_name = "FILE", requires = "fill")]
    to: Option<PathBuf>,

    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Grade {
    pub(super) fn run(self) -> Result<()> {
        let folder = Folder::open(&self.dir)?;
        let (run, marks) = (folder.manifest(), folder.marks()?);
        let filled = match (&self.fill, &self.column, &self.to) {
            (Some(sheet), Some(column), Some(to)) => {
                Some((self.fill(&marks, sheet, column, to)?, to))
            }
            _ => None,
        };
        // An override changes a mark with no game being played.
        if let Err(error) = folder.standings(&[]).and_then(|it| folder.write_feedback(&it, &())) {
            warn(&format!("the feedback may show older marks: {}", Inert(&error.to_string())));
        }
        warnings(&marks, &folder, &self.dir)?.iter().for_each(|text| warn(text));
        filled.iter().flat_map(|(filled, _)| &filled.warnings).for_each(|text| warn(text));
        if self.json {
            let mut all = json!(marks);
            all["command"] = json!(settling(&marks, run, &self.dir));
            all["filled"] = json!(filled.map(|(filled, _)| filled));
            return Ok(print(all)?);
        }
        print(describe(&marks, run, &self.dir))?;
        if let Some((filled, to)) = filled {
            print(format_args!("\n{}", describe_filled(&filled, &show_path(to))))?;
        }
        Ok(())
    }

    fn fill(&self, marks: &Marks, sheet: &Path, column: &str, to: &Path) -> Result<Filled> {
        let target = Target::new(to, &self.dir)?;
        if matches!(target, Target::Stdout) {
            return Err(
                Error::User("the marks are shown on stdout, so give --to a file".into()).into()
            );
        }
        let out_of = marks.marks.first().map_or(0.0, |mark| mark.out_of);
        let marks: Vec<_> = marks.marks.iter().map(Mark::for_gradebook).collect();
        let filled = fill_sheet(sheet, column, &marks, out_of)?;
        target.fill(|out| Ok(out.write_all(&filled.bytes)?))?;
        Ok(filled)
    }
}
