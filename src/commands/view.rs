//! `arbiter view`: a run in the browser.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::Error;
use clap::Args;

use super::running::RUNS;
use crate::report::words::show_path;
use crate::web::{self, ServeArguments};
use crate::{signals, terminal};

/// Show a run's standings and games in the browser, even while it is being played
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter view arbiter-runs/2026-03-02-hex")]
pub(crate) struct View {
    /// The run's folder [default: the newest in arbiter-runs/]
    dir: Option<PathBuf>,

    #[command(flatten)]
    serving: ServeArguments,
}

impl View {
    pub(super) fn run(self) -> Result<()> {
        let dir = self.dir.or_else(|| newest(Path::new(RUNS))).ok_or_else(|| {
            Error::User(format!(
                "there is no run in {RUNS}/.\nName a run's folder, or play one with `arbiter match`."
            ))
        })?;
        let routes = web::view::routes(&dir)?;
        terminal::note(format_args!("Showing {}", show_path(&dir)));
        web::serve(&self.serving, routes, &signals::interrupt()?)
    }
}

/// The run under `parent` that was last begun or played in.
fn newest(parent: &Path) -> Option<PathBuf> {
    let dated = |dir: PathBuf| {
        let written = |name| fs::metadata(dir.join(name)).and_then(|file| file.modified()).ok();
        Some((Some(written("run.json")?).max(written("games.jsonl")), dir))
    };
    let runs = fs::read_dir(parent).ok()?.flatten().filter_map(|entry| dated(entry.path()));
    runs.max().map(|(_, dir)| dir)
}
