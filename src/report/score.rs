//! The score as tables: by engine, and by seat.

use bot_arbiter_core::{Inert, Standings, Tally};
use bot_arbiter_games::Seat;
use comfy_table::{CellAlignment, Table, presets};

/// The score in one line, for a progress bar.
pub(super) fn running(standings: &Standings) -> String {
    let scores =
        standings.tallies().map(|(name, tally)| format!("{} {}", Inert(name), tally.points));
    scores.collect::<Vec<_>>().join(", ")
}

pub(super) fn tables(standings: &Standings) -> String {
    let seats = standings.seats();
    let engines = standings.ranking().into_iter().map(|standing| {
        let by_seat = standing.by_seat.map(|tally| format!("{}/{}", tally.points, tally.games()));
        row(&standing.name, standing.tally).into_iter().chain(by_seat).collect()
    });
    let by_seat = Seat::BOTH.map(|seat| row(seats[seat], standings.of_seat(seat)));
    let engine_header = header("Engine").into_iter().chain(seats.map(|seat| format!("As {seat}")));
    format!("{}\n\n{}", table(engine_header.collect(), engines), table(header("Seat"), by_seat))
}

fn header(subject: &str) -> Vec<String> {
    [subject, "Points", "Score", "Wins", "Draws", "Losses", "Faults"].map(Into::into).into()
}

fn row(name: &str, tally: Tally) -> Vec<String> {
    let score = 100.0 * tally.points.as_f64() / tally.games().max(1) as f64;
    let counts = [tally.wins, tally.draws, tally.losses, tally.faults].map(|n| n.to_string());
    let lead = [Inert(name).to_string(), tally.points.to_string(), format!("{score:.1}%")];
    lead.into_iter().chain(counts).collect()
}

/// Names to the left, numbers to the right, and no borders.
fn table(header: Vec<String>, rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index == 0 {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}
