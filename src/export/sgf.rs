//! Hex in the Smart Game Format, FF\[4\]. The seat `x` is Black, and cells keep their names.

use bot_arbiter_core::internal::Ply;
use bot_arbiter_core::{Inert, TimeControl};
use bot_arbiter_games::Seat;

use super::game::{EndingKind, ExportedGame, seconds};

const COLORS: [&str; 2] = ["B", "W"];
/// The character for each seat's stones in a state.
const STONES: [char; 2] = ['x', 'o'];

/// One game tree, a node to a line. A file of several is a collection.
pub(super) fn game(game: &ExportedGame<'_>, event: &str) -> String {
    let mut nodes = vec![root(game, event)];
    nodes.extend(game.plies.iter().map(node));
    if let (EndingKind::Resignation, Some(winner)) = (game.ending(), game.winner()) {
        nodes.push(property(COLORS[winner.other()], "resign"));
    }
    format!("(;{})\n", nodes.join("\n;"))
}

fn property(name: &str, value: &str) -> String {
    format!("{name}[{}]", Inert(value).to_string().replace('\\', r"\\").replace(']', r"\]"))
}

fn root(game: &ExportedGame<'_>, event: &str) -> String {
    let rows = game.start["board"].as_array().into_iter().flatten();
    let rows: Vec<&str> = rows.filter_map(|row| row.as_str()).collect();
    let version = env!("CARGO_PKG_VERSION");
    let mut text = format!("FF[4]GM[11]CA[UTF-8]AP[Arbiter:{version}]SZ[{}]\n", rows.len());
    let swaps = game.record.options.get("swap").is_some_and(|swap| swap == true);
    text.extend([
        property("EV", event),
        property("RO", &game.record.number.to_string()),
        property("GN", &game.record.id),
        game.date().map(|date| property("DT", date)).unwrap_or_default(),
        property("PB", game.player(Seat::First)),
        property("PW", game.player(Seat::Second)),
        property("RU", if swaps { "swap" } else { "no swap" }),
        time_limits(game.controls),
        property("RE", &result(game)),
        property("GC", &game.conclusion()),
    ]);
    for seat in Seat::BOTH {
        let cells = stones(&rows, STONES[seat]);
        if !cells.is_empty() {
            text += &format!("\nA{}{cells}", COLORS[seat]);
        }
    }
    if game.start["to_move"] == game.seats[Seat::Second] {
        text += "PL[W]";
    }
    text
}

/// The cells that hold `stone`, as a list of values.
fn stones(rows: &[&str], stone: char) -> String {
    let cells = rows.iter().zip(1..).flat_map(|(row, number)| {
        let held = row.chars().zip('a'..='z').filter(move |&(symbol, _)| symbol == stone);
        held.map(move |(_, letter)| format!("[{letter}{number}]"))
    });
    cells.collect()
}

/// `TM` is one clock for both players. Whatever else limits them goes into `OT`, in words.
fn time_limits([black, white]: [TimeControl; 2]) -> String {
    let shared = black.clock.filter(|_| black.clock == white.clock);
    let [black, white] = [black, white].map(|control| {
        let again = control.clock_moves.map(|moves| format!("added every {moves} moves"));
        let terms = [
            (control.clock.filter(|_| shared.is_none()), "in all"),
            (Some(control.increment).filter(|time| !time.is_zero()), "added each move"),
            (control.clock.filter(|_| again.is_some()), again.as_deref().unwrap_or_default()),
            (control.move_time, "a move at most"),
        ];
        let terms = terms.map(|(time, what)| Some(format!("{} s {what}", seconds(time?))));
        terms.into_iter().flatten().collect::<Vec<_>>().join(", ")
    });
    let main = shared.map(|clock| property("TM", &seconds(clock))).unwrap_or_default();
    if black != white {
        let [black, white] =
            [&black, &white].map(|it| if it.is_empty() { "no other limit" } else { it });
        main + &property("OT", &format!("Black: {black}; White: {white}"))
    } else if black.is_empty() {
        main
    } else {
        main + &property("OT", &black)
    }
}

fn result(game: &ExportedGame<'_>) -> String {
    let how = match game.ending() {
        EndingKind::DoubleForfeit => return "Void".into(),
        EndingKind::Resignation => "Resign",
        EndingKind::Timeout => "Time",
        EndingKind::OtherFault => "Forfeit",
        EndingKind::ByTheRules | EndingKind::Adjudication => "",
    };
    game.winner().map_or("0".into(), |seat| format!("{}+{how}", COLORS[seat]))
}

fn node(ply: &Ply) -> String {
    let color = COLORS[ply.seat];
    // The stone is mirrored and changes colour. With "swap-sides" the players would change seats.
    let mut text = property(color, if ply.text == "swap" { "swap-pieces" } else { &ply.text });
    text.extend(ply.left.map(|left| format!("{color}L[{}]", seconds(left))));
    text + &property("C", &ply.time.map_or("book".into(), |time| format!("{} s", seconds(time))))
}
