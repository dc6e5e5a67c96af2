//! `openspiel:NAME`: a game of the user's own OpenSpiel, through a rules program of ours.

use std::collections::BTreeMap;
use std::path::Path;

use super::RulesProgram;
use crate::entrant::{Source, version_of_text};
use crate::error::Error;
use crate::process::{Host, Program, on_path};
use crate::text::excerpt;

/// What a game's name begins with, to be one of OpenSpiel's.
pub const OPENSPIEL: &str = "openspiel:";

const ADAPTER: &str = include_str!("adapter.py");
/// `python3 -c` would import from the current folder, where the files may be students'.
const IGNORE_CURRENT_FOLDER: &str = "import sys; sys.path[:] = filter(None, sys.path); ";

/// The rules of OpenSpiel's game `name`. Any file among its parameters is named from `dir`.
pub(super) fn describe(name: &str, dir: &Path, host: Host) -> Result<RulesProgram, Error> {
    let about = |error: Error| error.about(format!("{OPENSPIEL}{}", excerpt(name, 100)));
    // On Windows, a virtual environment has no python3.
    let names = if cfg!(windows) { ["python", "python3"] } else { ["python3", "python"] };
    let python = names.into_iter().find_map(on_path).ok_or_else(|| {
        about(Error::User(
            "it needs python3 on the PATH. Install Python, and then: python3 -m pip install open-spiel"
                .into(),
        ))
    })?;
    let script = format!("{IGNORE_CURRENT_FOLDER}{ADAPTER}");
    let program = Program { dir: dir.into(), ..Program::new(python, ["-c", &script, name]) };
    let mut rules =
        RulesProgram::describe(Source::versioned(program, name, ""), host).map_err(about)?;
    rules.files = BTreeMap::from([
        ("the arbiter's adapter".into(), version_of_text(ADAPTER)),
        ("OpenSpiel's version".into(), rules.game.open_spiel.as_str().unwrap_or_default().into()),
        ("the game's name or parameters".into(), name.into()),
    ]);
    rules.version = version_of_text(&serde_json::json!(rules.files).to_string());
    Ok(rules)
}
