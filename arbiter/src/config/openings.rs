//! Starting positions as users give them: one state, or a file of openings.

use std::fs;
use std::num::NonZero;
use std::path::Path;

use bot_arbiter_games::internal::is_pgn;
use bot_arbiter_games::{Options, Position, Rules, Status};
use serde::Deserialize;
use serde_json::Value;

use super::book_file;
use super::key::Key;
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::{excerpt, file_name, lookalike_advice, read_text, replace_file};

/// Reads a state from `text`: JSON, the game's own notation such as a FEN, or a file of either.
pub fn read_state(
    rules: &dyn Rules,
    text: &str,
    dir: &Path,
    monitor: &dyn Monitor,
) -> Result<Value, Error> {
    let path = dir.join(text);
    if path.is_file() {
        let contents = read_text(&path, monitor)?;
        let is_state = |line: &&str| match line.strip_prefix('{') {
            Some(_) => serde_json::from_str::<Options>(line).is_ok(),
            None => rules.state_from_notation(line).is_some(),
        };
        let states = contents.lines().map(str::trim).filter(is_state).count();
        if states > 1 && serde_json::from_str::<Options>(&contents).is_err() || is_pgn(&contents) {
            refuse!("{text} is a book, and a start is one position. Give it as openings instead.");
        }
        let state = parse_state(rules, contents.trim()).map_err(|error| error.about(text))?;
        return state.ok_or_else(|| not_a_state(rules, &format!("{text} holds no state")));
    }
    let shown = excerpt(text, 100);
    let state = parse_state(rules, text.trim())?;
    state.ok_or_else(|| not_a_state(rules, &format!("{shown:?} is neither a state nor a file")))
}

fn parse_state(rules: &dyn Rules, text: &str) -> Result<Option<Value>, Error> {
    if !text.starts_with('{') {
        return Ok(rules.state_from_notation(text));
    }
    let broken = |error| {
        not_a_state(
            rules,
            &format!("the state is not valid JSON: {error}{}", lookalike_advice(text)),
        )
    };
    serde_json::from_str(text).map(Some).map_err(broken)
}

fn not_a_state(rules: &dyn Rules, problem: &str) -> Error {
    let example = rules.start(&Options::new(), 0).map(|start| start.state()).unwrap_or_default();
    let fen = if example.get("fen").is_some() { ", or a FEN" } else { "" };
    Error::User(format!("{problem}.\nGive JSON like {example}{fen}."))
}

/// One opening: a start, or `None` for the run's usual one, and the moves forced from it.
#[derive(Debug, Default, Deserialize)]
pub(crate) struct Opening {
    pub(crate) start: Option<Value>,
    #[serde(default)]
    pub(crate) moves: Vec<String>,
}

/// The lines of a file of openings. They are kept as text, which is many times smaller.
#[derive(Clone, Debug, Default)]
pub struct Openings {
    name: String,
    /// Each opening, and the number of its line if it came from a file.
    lines: Vec<(Option<NonZero<usize>>, Box<str>)>,
}

impl Openings {
    /// Reads a file with one opening a line: a state as JSON, a FEN or EPD, moves separated by
    /// spaces or commas, a JSON array of moves, or `{"start":STATE,"moves":[...]}`. Blank lines
    /// and those that begin with `#` are skipped. The file may also be PGN, and in a zip or a gzip. A run checks
    /// the openings against its rules.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::read_with(path, &())
    }

    /// As [`read`](Self::read), with a warning to `monitor` if the file is not valid UTF-8.
    #[doc(hidden)]
    pub fn read_with(path: &Path, monitor: &dyn Monitor) -> Result<Self, Error> {
        let lines = book_file::read(path, monitor)?.into_iter();
        let lines: Vec<_> = lines.map(|(number, line)| (NonZero::new(number), line)).collect();
        if lines.is_empty() {
            refuse!(
                "{} has no openings. Give a state, a FEN or a list of moves on each line.",
                path.display()
            );
        }
        Ok(Self { name: path.display().to_string(), lines })
    }

    /// One opening: `moves`, forced from the run's start. `name` stands in front of its errors.
    #[doc(hidden)]
    pub fn single(name: &str, moves: &[String]) -> Self {
        Self { name: name.into(), lines: vec![(None, Value::from(moves).to_string().into())] }
    }

    pub(crate) fn len(&self) -> usize {
        self.lines.len()
    }

    pub(crate) fn fingerprint(&self) -> Option<String> {
        let lines: Vec<_> = self.lines.iter().map(|(_, line)| line.as_bytes()).collect();
        (!lines.is_empty()).then(|| Key::of("openings", &lines).to_string())
    }

    /// Saves a copy in a run's `folder`, from which [`read`](Self::read) gives the same openings.
    pub(crate) fn save_in(&self, folder: &Path) -> Result<(), Error> {
        let Some(fingerprint) = self.fingerprint() else { return Ok(()) };
        let text: String = self.lines.iter().flat_map(|(_, line)| [line, "\n"]).collect();
        replace_file(&folder.join(openings_file(&fingerprint)), &text)?;
        // One that is left behind does no harm, since the whole copy is read first.
        let _ = fs::remove_file(folder.join(excerpt_file(&fingerprint)));
        Ok(())
    }

    /// Saves in a run's `folder` a copy in which only the openings at these `indices` are not blank.
    pub(crate) fn save_excerpt_in(
        &self,
        folder: &Path,
        indices: impl Iterator<Item = usize>,
    ) -> Result<(), Error> {
        let Some(fingerprint) = self.fingerprint() else { return Ok(()) };
        let mut lines = vec![""; self.len()];
        indices.for_each(|index| lines[index] = &self.lines[index].1);
        replace_file(&folder.join(excerpt_file(&fingerprint)), &(lines.join("\n") + "\n"))
    }

    /// Reads what [`save_excerpt_in`](Self::save_excerpt_in) saved, with each opening in its place.
    pub(crate) fn read_excerpt(path: &Path) -> Result<Self, Error> {
        let text = read_text(path, &())?;
        let lines =
            (1..).zip(text.lines()).map(|(number, line)| (NonZero::new(number), line.into()));
        Ok(Self { name: path.display().to_string(), lines: lines.collect() })
    }

    /// Whether `other` has the same opening at `index`.
    pub(crate) fn agrees_at(&self, index: usize, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| it.lines.get(index).map(|(_, line)| line));
        own == other
    }

    /// These openings without the blanks of an excerpt.
    pub(crate) fn without_blanks(mut self) -> Self {
        self.lines.retain(|(_, line)| !line.is_empty());
        self
    }

    /// Passes the opening at `index` to `set_up`, and adds the opening's line to any error.
    pub(crate) fn with<T>(
        &self,
        index: usize,
        rules: &dyn Rules,
        set_up: impl FnOnce(Opening) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some((_, line)) = self.lines.get(index) else { return set_up(Opening::default()) };
        parse_line(rules, line).and_then(set_up).map_err(|error| self.at(index, error))
    }

    /// Rewrites as `{"start":STATE}` each state that could be taken for that form. A run's copy then
    /// means the same to every release.
    pub(crate) fn mark_states(&mut self, rules: &dyn Rules) -> Result<(), Error> {
        for index in 0..self.lines.len() {
            let line = &self.lines[index].1;
            if is_state_in_disguise(rules, line).map_err(|error| self.at(index, error))? {
                self.lines[index].1 = format!(r#"{{"start":{line}}}"#).into();
            }
        }
        Ok(())
    }

    /// `error`, about the opening at `index`.
    fn at(&self, index: usize, error: Error) -> Error {
        match self.lines[index].0 {
            Some(number) => error.about(format_args!("{}, line {number}", self.name)),
            None => error.about(&self.name),
        }
    }
}

/// The name of a run's copy of the openings with this hash. The hash keeps the copy from ever
/// replacing the user's own file.
pub fn openings_file(fingerprint: &str) -> String {
    format!("openings-{}.txt", file_name(fingerprint))
}

/// The name of a run's copy of only the first openings that it uses.
pub(crate) fn excerpt_file(fingerprint: &str) -> String {
    format!("openings-{}.part.txt", file_name(fingerprint))
}

fn parse_line(rules: &dyn Rules, line: &str) -> Result<Opening, Error> {
    let broken =
        |error| Error::User(format!("not a valid opening: {error}{}", lookalike_advice(line)));
    if line.is_empty() {
        refuse!("the run's copy of its book lacks this opening");
    } else if line.starts_with('[') {
        return Ok(Opening { start: None, moves: serde_json::from_str(line).map_err(broken)? });
    }
    match parse_state(rules, line)? {
        Some(value) if value.get("moves").or(value.get("start")).is_some() => {
            serde_json::from_value(value).map_err(broken)
        }
        Some(state) => Ok(Opening { start: Some(state), moves: Vec::new() }),
        None => {
            let line = line.split('#').next().unwrap_or_default();
            let words = line.split(|c: char| c.is_whitespace() || c == ',' || c == ';');
            let is_move_number = |word: &str| word.ends_with('.');
            let moves = words.filter(|word| !word.is_empty() && !is_move_number(word));
            Ok(Opening { start: None, moves: moves.map(Into::into).collect() })
        }
    }
}

/// Whether `line` is a state that has a key called `start` or `moves`, and so looks like
/// `{"start":STATE,"moves":[...]}`. It is, if anything else in it has a key of the game's states.
fn is_state_in_disguise(rules: &dyn Rules, line: &str) -> Result<bool, Error> {
    let fields =
        (line.starts_with('{')).then(|| serde_json::from_str::<Options>(line).ok()).flatten();
    let Some(fields) = fields.filter(|it| it.contains_key("start") || it.contains_key("moves"))
    else {
        return Ok(false);
    };
    let is_other = |(key, value): &(&String, &Value)| match key.as_str() {
        "start" => !value.is_object() && !value.is_null(),
        "moves" => value.as_array().is_none_or(|moves| !moves.iter().all(Value::is_string)),
        _ => true,
    };
    let others: Vec<&String> = fields.iter().filter(is_other).map(|(key, _)| key).collect();
    if others.is_empty() {
        return Ok(false);
    }
    let usual = rules.start(&Options::new(), 0)?.state();
    let is_state = others.iter().any(|key| usual.get(key).is_some());
    if is_state
        && usual.get("moves").is_none()
        && fields.get("moves").is_some_and(|it| it[0].is_string())
    {
        refuse!(r#"it is a state with moves in it. Write {{"start":STATE,"moves":[...]}}"#);
    }
    Ok(is_state)
}

/// Refuses a position that leaves nothing to play.
pub(crate) fn check_unfinished(position: &dyn Position) -> Result<(), Error> {
    match position.status() {
        Status::ToMove(_) => Ok(()),
        Status::Over(outcome) => refuse!(
            "the game is already over there ({}). Start from a position that has moves.",
            outcome.reason
        ),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_state_with_a_key_called_moves_or_start_is_read_as_that_state() {
        let rules = bot_arbiter_games::find("hex").unwrap();
        let read = |line: &Value| {
            let mut openings =
                Openings { lines: vec![(None, line.to_string().into())], ..Openings::default() };
            openings.mark_states(&*rules).and_then(|()| openings.with(0, &*rules, Ok))
        };
        for state in [json!({"board": [], "moves": []}), json!({"to_move": "x", "start": {}})] {
            assert_eq!(read(&state).unwrap().start, Some(state));
        }
        let named = read(&json!({"name": "corner", "moves": ["a1"]})).unwrap();
        assert_eq!((named.start, named.moves), (None, vec!["a1".into()]));
        // Hex's states have no moves, so this one could mean either.
        assert!(read(&json!({"board": [], "moves": ["a1"]})).is_err());
    }
}
