//! The puppet as a UCI or GTP program, which knows the position only from what it is told.

use bot_arbiter_games::{Cell, Options, find};
use serde_json::json;

const UCI_GREETING: &str = "\
id name Mock 1
option name Hash type spin default 1 min 1 max 64
option name Clear Hash type button
option name Own Book type check default false
option name UCI_Variant type combo default chess var chess var antichess
uciok
";
const GTP_COMMANDS: &str = "boardsize\nclear_board\nplay\ngenmove\ntime_settings\ntime_left\nlevel";

pub(crate) enum Foreign {
    /// Plays the first legal move.
    Uci { game: String, position: String },
    /// Plays the first cell that is free.
    Gtp { size: u8, taken: Vec<String> },
}

impl Foreign {
    pub(crate) fn named(name: &str) -> Option<Self> {
        match name {
            "uci" => Some(Self::Uci { game: "chess".into(), position: String::new() }),
            "gtp" => Some(Self::Gtp { size: 0, taken: Vec::new() }),
            _ => None,
        }
    }

    /// Obeys `line`, and gives the answer to it.
    pub(crate) fn answer(&mut self, line: &str) -> String {
        let words: Vec<&str> = line.split(' ').collect();
        match self {
            Self::Uci { game, position } => {
                match words[..] {
                    ["uci"] => return UCI_GREETING.into(),
                    ["isready"] => return "readyok\n".into(),
                    ["go", ..] => return search(game, position),
                    ["setoption", "name", "UCI_Variant", "value", name] => *game = name.into(),
                    ["position", ..] => *position = line.into(),
                    _ => {}
                }
                String::new()
            }
            Self::Gtp { size, taken } => match obey(&words, size, taken) {
                Ok(text) => format!("= {text}\n\n"),
                Err(why) => format!("? {why}\n\n"),
            },
        }
    }
}

fn search(game: &str, command: &str) -> String {
    let (start, moves) = command.split_once(" moves ").unwrap_or((command, ""));
    let (rules, options) = (find(game).unwrap(), Options::new());
    let position = match start.strip_prefix("position fen ") {
        Some(fen) => rules.load(&options, &json!({ "fen": fen })),
        None => rules.start(&options, 0),
    };
    let mut position = position.unwrap();
    for text in moves.split_whitespace() {
        position.play(text).unwrap();
    }
    let best = &position.legal()[0];
    format!("info depth 3 score cp 25 nodes 70 pv {best}\nbestmove {best} ponder a1a1\n")
}

fn obey(words: &[&str], size: &mut u8, taken: &mut Vec<String>) -> Result<String, &'static str> {
    match *words {
        ["name"] => return Ok("Mock".into()),
        ["list_commands"] => return Ok(GTP_COMMANDS.into()),
        ["boardsize", number] => {
            *size = number.parse().ok().filter(|&n| n <= 19).ok_or("unacceptable size")?;
        }
        ["clear_board"] => taken.clear(),
        ["play", _, cell] if taken.iter().any(|other| other == cell) => return Err("illegal move"),
        ["play", _, cell] => taken.push(cell.into()),
        ["genmove", _] => {
            let mut cells = (0..*size).flat_map(|y| (0..*size).map(move |x| Cell::new(x, y)));
            let cell = cells.find(|cell| !taken.contains(&cell.to_string())).unwrap().to_string();
            taken.push(cell.clone());
            return Ok(cell.to_uppercase());
        }
        ["time_settings" | "time_left", _, _, _] | ["level", _] | ["quit"] => {}
        _ => return Err("unknown command"),
    }
    Ok(String::new())
}
