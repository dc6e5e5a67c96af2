//! The pages, scripts and styles, which are part of the executable.

use std::collections::HashSet;

use anyhow::{Context, Result};
use axum::extract::Path;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};

use super::refusal::Refusal;

macro_rules! embed {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("pages/", $name)))),*]
    };
}

/// Each file of `pages/` that a browser loads, one to a line.
#[rustfmt::skip]
const ASSETS: &[(&str, &str)] = embed![
    "base.css",
    "board.css",
    "board-keys.js",
    "board-motion.js",
    "board.js",
    "curtain.js",
    "dialogs.js",
    "dom.js",
    "geometry.js",
    "history.js",
    "icon.svg",
    "ladder-board.js",
    "ladder-games.js",
    "ladder-history.js",
    "ladder-player.js",
    "ladder-source.js",
    "ladder-staff.js",
    "ladder-upload.js",
    "ladder-words.js",
    "ladder.css",
    "ladder.html",
    "ladder.js",
    "loading.js",
    "offers.js",
    "picker.js",
    "pieces.js",
    "play-api.js",
    "play-frame.js",
    "play-words.js",
    "play.css",
    "play.html",
    "play.js",
    "request.js",
    "setup.js",
    "sides.js",
    "stage.js",
    "trays.js",
    "view-address.js",
    "view-bracket.js",
    "view-charts.js",
    "view-cross.js",
    "view-faults.js",
    "view-frame.js",
    "view-games.js",
    "view-moves.js",
    "view-navigator.js",
    "view-parts.js",
    "view-replay.js",
    "view-search.js",
    "view-source.js",
    "view-standings.js",
    "view-stepper.js",
    "view-tuning.js",
    "view.css",
    "view.html",
    "view.js",
    "words.js",
];

/// The text of the file `name` in `pages/`.
pub(crate) fn asset(name: &str) -> Result<&'static str> {
    let found = ASSETS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text);
    found.with_context(|| format!("this build lacks the page {name}"))
}

/// The module `name` after all that it imports, without their `import`s and `export`s.
pub(crate) fn bundle(name: &'static str) -> Result<String> {
    let mut script = String::new();
    append_module(name, &mut HashSet::new(), &mut script).map(|()| script)
}

fn append_module(
    name: &'static str,
    seen: &mut HashSet<&'static str>,
    script: &mut String,
) -> Result<()> {
    if !seen.insert(name) {
        return Ok(());
    }
    let mut own = String::new();
    for line in asset(name)?.lines() {
        let imported = line.strip_prefix("import ").and_then(|rest| rest.split_once("\"./"));
        match imported {
            Some((_, file)) => append_module(file.trim_end_matches(['"', ';']), seen, script)?,
            None => own.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]),
        }
    }
    script.push_str(&own);
    Ok(())
}

/// The file `name` in `pages/` as a response, or else a 404.
pub(super) fn page(name: &str) -> Response {
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    match asset(name) {
        Ok(text) => ([(header::CONTENT_TYPE, kind)], text).into_response(),
        Err(_) => Refusal::new(StatusCode::NOT_FOUND, "There is no such file.").into_response(),
    }
}

pub(super) async fn send(Path(name): Path<String>) -> Response {
    page(&name)
}
