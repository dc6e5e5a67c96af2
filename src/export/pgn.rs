//! Chess and antichess in Portable Game Notation.

use std::time::Duration;

use bot_arbiter_core::internal::Ply;
use bot_arbiter_core::{Error, Inert, SearchInfo, TimeControl};
use bot_arbiter_games::Seat;
use bot_arbiter_games::internal::cozy_chess::util::{display_san_move, parse_uci_move};
use bot_arbiter_games::internal::cozy_chess::{Board, Color};

use super::game::{EndingKind, ExportedGame, seconds};

const USUAL_START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
/// The standard keeps lines of moves under 80 characters.
const WIDTH: usize = 79;
/// The notation that PGN readers accept for a skipped turn.
const NULL_MOVE: &str = "--";
/// The score of a mate on the board, from the UCI bridge and from `builtin:alphabeta`. Each ply to it
/// takes one off.
const MATES: [f64; 2] = [100_000.0, 30_000.0];
const MAX_PLIES_TO_MATE: f64 = 500.0;

/// One game, and the blank line after it.
pub(super) fn game(game: &ExportedGame<'_>, event: &str) -> Result<String, Error> {
    let fen = game.start["fen"].as_str().unwrap_or_default();
    let Some(mut tokens) = moves(game, fen) else {
        return Err(Error::User(format!("game {} is not one of chess", game.record.number)));
    };
    tokens.extend(comment(&game.conclusion()));
    tokens.push(result(game).into());
    Ok(format!("{}\n{}\n\n", tags(game, event, fen), wrap(&tokens)))
}

fn tags(game: &ExportedGame<'_>, event: &str, fen: &str) -> String {
    let mut text = String::new();
    let mut tag = |name: &str, value: &str| {
        let value = Inert(value).to_string().replace('\\', r"\\").replace('"', "\\\"");
        text += &format!("[{name} \"{value}\"]\n");
    };
    tag("Event", event);
    tag("Site", "?");
    tag("Date", &game.date().unwrap_or("????-??-??").replace('-', "."));
    tag("Round", &game.record.number.to_string());
    tag("White", game.player(Seat::First));
    tag("Black", game.player(Seat::Second));
    tag("Result", result(game));
    if game.record.game == "antichess" {
        // Readers would take a plain "Antichess" for the Lichess game.
        let castles = game.record.options.get("rules").is_some_and(|it| it == "mit-encastle");
        tag("Variant", if castles { "MIT Antichess (encastle)" } else { "MIT Antichess" });
    }
    if fen != USUAL_START {
        tag("SetUp", "1");
        tag("FEN", fen);
    }
    let [white, black] = game.controls.map(time_control);
    if white == black {
        tag("TimeControl", &white);
    } else {
        tag("TimeControl", "?");
        tag("WhiteTimeControl", &white);
        tag("BlackTimeControl", &black);
    }
    let termination = match game.ending() {
        EndingKind::ByTheRules | EndingKind::Resignation => "normal",
        EndingKind::Adjudication => "adjudication",
        EndingKind::Timeout => "time forfeit",
        EndingKind::OtherFault | EndingKind::DoubleForfeit => "rules infraction",
    };
    tag("Termination", termination);
    tag("GameId", &game.record.id);
    text
}

fn result(game: &ExportedGame<'_>) -> &'static str {
    match game.winner() {
        Some(Seat::First) => "1-0",
        Some(Seat::Second) => "0-1",
        None if game.ending() == EndingKind::DoubleForfeit => "*",
        None => "1/2-1/2",
    }
}

fn time_control(control: TimeControl) -> String {
    let each = control.move_time.map(|limit| format!("{}/move", seconds(limit)));
    control.spell_clock(seconds).or(each).unwrap_or("-".into())
}

/// The moves and their comments, in pieces that a line break must not split.
fn moves(game: &ExportedGame<'_>, fen: &str) -> Option<Vec<String>> {
    // The library's counters are narrower than a FEN's may be, and SAN does not depend on them.
    let fields: Vec<&str> = fen.split(' ').collect();
    let mut board: Board = format!("{} 0 1", fields.get(..4)?.join(" ")).parse().ok()?;
    let mut number: u64 = fields.get(5)?.parse().ok()?;
    // Every move has a comment, so Black's are numbered too.
    let mut numbered = |board: &Board, san: &str| match board.side_to_move() {
        Color::White => format!("{number}. {san}"),
        Color::Black => {
            number += 1;
            format!("{}... {san}", number - 1)
        }
    };
    let mut tokens = Vec::new();
    for (index, ply) in game.plies.iter().enumerate() {
        if board.side_to_move() != [Color::White, Color::Black][ply.seat] {
            tokens.extend([numbered(&board, NULL_MOVE), "{stalemated: skipped}".into()]);
            board = board.null_move()?;
        }
        let played = parse_uci_move(&board, &ply.text).ok().filter(|&it| board.is_legal(it))?;
        let mut san = display_san_move(&board, played).to_string();
        if index + 1 == game.plies.len() && game.record.reason == "checkmate" {
            // In antichess it is mate even where chess would escape by capturing en passant.
            san = san.replace('+', "#");
        }
        tokens.push(numbered(&board, &san));
        tokens.extend(commands(ply, game.record.info.get(index)));
        board.play_unchecked(played);
    }
    Some(tokens)
}

/// The comment on a move, in pieces.
fn commands(ply: &Ply, info: Option<&SearchInfo>) -> Vec<String> {
    let Some(time) = ply.time else { return vec!["{book}".into()] };
    let left = ply.left.map(|left| format!("[%clk {}] ", clock(left))).unwrap_or_default();
    let commands = [
        ("eval", info.and_then(|info| eval(info, ply.seat))),
        ("nodes", info.and_then(|info| info.nodes).map(|nodes| nodes.to_string())),
    ];
    let given =
        commands.into_iter().filter_map(|(name, value)| Some(format!("[%{name} {}]", value?)));
    let mut all: Vec<String> = given.chain([format!("{left}[%emt {}]}}", clock(time))]).collect();
    all[0].insert(0, '{');
    all
}

/// A score for White, in pawns or as the moves to a mate, and then any depth.
fn eval(info: &SearchInfo, seat: Seat) -> Option<String> {
    let own = info.score.as_ref()?.as_f64()?.clamp(-MATES[0], MATES[0]);
    let score = if seat == Seat::First { own } else { -own } + 0.0;
    let to_mate = MATES.map(|mate| mate - score.abs());
    let value = match to_mate.into_iter().find(|plies| (0.0..MAX_PLIES_TO_MATE).contains(plies)) {
        Some(plies) => format!("#{}", (plies / 2.0).ceil().max(1.0).copysign(score)),
        None => format!("{:.2}", score / 100.0),
    };
    Some(info.depth.map_or(value.clone(), |depth| format!("{value},{depth}")))
}

fn clock(time: Duration) -> String {
    let (whole, millis) = (time.as_secs(), time.subsec_millis());
    format!("{}:{:02}:{:02}.{millis:03}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// The words of a comment. PGN has no escapes there, so what would end it or begin a command is
/// replaced, and a word too long for a line is cut up.
fn comment(text: &str) -> Vec<String> {
    let text = format!("{{{}}}", text.replace(['{', '['], "(").replace(['}', ']'], ")"));
    let pieces = |word: &str| {
        let letters: Vec<char> = word.chars().collect();
        letters.chunks(WIDTH - 1).map(String::from_iter).collect::<Vec<_>>()
    };
    text.split_whitespace().flat_map(pieces).collect()
}

fn wrap(tokens: &[String]) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for token in tokens {
        let width = token.chars().count();
        if column > 0 && column + 1 + width > WIDTH {
            text.push('\n');
            column = 0;
        }
        // Readers skip a line that begins with a percent sign.
        if column > 0 || token.starts_with('%') {
            text.push(' ');
            column += 1;
        }
        text.push_str(token);
        column += width;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_cannot_end_early_give_a_command_or_hide_a_line() {
        let text = wrap(&comment(&format!("}} [%clk 1] {}", "%".repeat(200))));
        assert!(text.starts_with("{) (%clk 1)\n") && text.find('}') == Some(text.len() - 1));
        assert!(text.lines().all(|line| line.len() <= WIDTH && !line.starts_with('%')), "{text}");
    }

    #[test]
    fn a_score_is_whites_in_pawns_or_in_moves_to_mate() {
        for (info, seat, text) in [
            (r#"{"score":13,"depth":4}"#, Seat::Second, "-0.13,4"),
            (r#"{"score":0}"#, Seat::Second, "0.00"),
            (r#"{"score":99995}"#, Seat::First, "#3"),
            (r#"{"score":-99996}"#, Seat::First, "#-2"),
            (r#"{"score":29997}"#, Seat::First, "#2"),
            (r#"{"score":1e300}"#, Seat::Second, "#-1"),
        ] {
            assert_eq!(eval(&serde_json::from_str(info).unwrap(), seat).unwrap(), text);
        }
    }

    #[test]
    fn a_clock_shows_hours_minutes_and_seconds() {
        assert_eq!(clock(Duration::from_micros(3_723_004_999)), "1:02:03.004");
    }
}
