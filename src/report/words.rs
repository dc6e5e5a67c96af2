//! The small phrases that the terminal, the pages and the exports have in common.

use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use bot_arbiter_core::internal::{count, excerpt, shell_word};
use bot_arbiter_core::{Error, Format, Inert, Record, Settings, Standing};

/// The warning for a game that only its id still finds.
pub(crate) const NOT_SCHEDULED: &str =
    "this game no longer counts: the run's entrants or schedule have changed since it was played";

/// "1 game", "2 games".
pub(crate) fn games(number: u64) -> String {
    count(number, "game")
}

/// The display title of a built-in `game`, or the name of any other.
pub(crate) fn title(game: &str) -> &str {
    bot_arbiter_games::about(game).map_or(game, |about| about.title)
}

/// A run's name, which is that of its folder.
pub(crate) fn run_name(dir: &Path) -> io::Result<String> {
    Ok(dir.canonicalize()?.file_name().unwrap_or_default().to_string_lossy().into())
}

/// The labels beside an entrant's name in the standings.
pub(crate) fn remarks(line: &Standing) -> impl Iterator<Item = &'static str> {
    let all = [
        (line.staff, "staff"),
        (line.ejected, "ejected"),
        (line.disqualified, "disqualified"),
        (line.bye, "bye"),
    ];
    all.into_iter().filter_map(|(holds, word)| holds.then_some(word))
}

/// `why` an entrant was set aside, cut to one short line: for a build, its first error.
pub(super) fn summarize(why: &str) -> String {
    let first = why.lines().next().unwrap_or_default();
    // Missing packages and an old toolchain say more than the errors that follow from them.
    let is_cause = ["packages in ", "this machine's "].iter().any(|it| first.starts_with(it));
    let lines = why.lines().filter(|_| !is_cause);
    let mut output = lines.filter_map(|line| line.strip_prefix("| "));
    let found = why.lines().find_map(|line| line.strip_prefix("Found: "));
    let detail = output.find(|line| line.to_lowercase().contains("error")).or(found);
    let lead = || first.split(": ").next().unwrap_or(first).trim_end_matches('.');
    excerpt(detail.map_or(first.into(), |detail| format!("{}: {detail}", lead())), 150)
}

/// The error for a `record` whose playback fails.
pub(crate) fn does_not_replay(record: &Record, error: &Error) -> Error {
    let advice = "`arbiter verify` lists what is wrong with a run.";
    Error::User(format!("game {} does not replay: {error}\n{advice}", record.number))
}

/// A path, safe to show.
pub(crate) fn show_path(path: &Path) -> String {
    Inert(&with_slashes(path)).to_string()
}

/// A path as one argument of a command that is shown. It is never taken for a flag.
pub(crate) fn show_argument(path: &Path) -> String {
    let path = with_slashes(path);
    shell_word(if path.starts_with('-') { format!("./{path}") } else { path })
}

/// `path` with forward slashes, which every shell takes, on Windows too.
fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

/// A `title` and a line for each of the `items`, if there are any.
pub(super) fn list(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let lines: String = items.map(|item| format!("\n  {}", Inert(&item))).collect();
    (!lines.is_empty()).then(|| format!("{title}:{lines}"))
}

/// The name of a format, as it follows "a".
pub(crate) fn format_name(format: Format) -> &'static str {
    match format {
        Format::Gauntlet => "gauntlet",
        Format::Swiss => "Swiss",
        Format::Ladder => "ladder",
        Format::Knockout => "knockout",
        _ => "round robin",
    }
}

/// Each kind of adjudication that a run has, and its terms.
pub(crate) fn adjudication(
    settings: &Settings,
) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let (win, draw) = (settings.adjudication.win, settings.adjudication.draw);
    let win = win.map(|it| format!("a score of {} or more, for {} moves each", it.score, it.moves));
    let draw = draw.map(|it| {
        format!(
            "scores within {} of 0, for {} moves each, from move {}",
            it.score, it.moves, it.from
        )
    });
    let all = [("Adjudicated a win", win), ("Adjudicated a draw", draw)];
    all.into_iter().filter_map(|(what, terms)| Some((what, terms?)))
}
