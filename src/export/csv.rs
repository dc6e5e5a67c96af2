//! The CSV export: the standings, or one game's moves, for a spreadsheet.

use std::io::{self, Write};

use bot_arbiter_core::internal::excerpt;
use bot_arbiter_core::{Folder, Format, SetAside, Standing, Standings, Tally};
use bot_arbiter_games::Seat;
use csv::{Terminator, Writer, WriterBuilder};

use super::cell::{id, text};
use super::game::{ExportedGame, seconds};
use crate::report::words::remarks;

/// Without a byte order mark, Excel reads a file in the machine's legacy code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// The limit on the reason why an entrant was set aside, which may be a compiler's whole output.
const REASON_BYTES: usize = 2000;

type Cell<'a> = Box<dyn Fn(&Standing) -> Option<String> + 'a>;

/// A column of the standings: its heading, and its cell in an entrant's row.
struct Column<'a> {
    heading: String,
    cell: Cell<'a>,
}

fn column<'a, T: ToString>(
    heading: impl AsRef<str>,
    cell: impl Fn(&Standing) -> Option<T> + 'a,
) -> Column<'a> {
    let cell = Box::new(move |line: &Standing| cell(line).map(|value| value.to_string()));
    Column { heading: text(heading.as_ref()), cell }
}

pub(super) fn standings(
    standings: &Standings,
    folder: &Folder,
    out: &mut dyn Write,
) -> io::Result<()> {
    let manifest = folder.manifest();
    let mut columns = totals(standings, manifest.settings.seats());
    columns.extend(match manifest.settings.format {
        Format::Gauntlet => against_staff(standings),
        _ => cross_table(standings),
    });
    columns.extend(caveats(standings));
    if standings.ranking.iter().any(|line| line.mean_score.is_some()) {
        columns.push(column("mean score", |line| line.mean_score.map(|mean| format!("{mean:.4}"))));
    }
    let mut sheet = sheet(out)?;
    let headings = columns.iter().map(|column| column.heading.as_str());
    let is_class = manifest.entrants.iter().any(|entry| entry.submission)
        || manifest.set_aside.iter().any(|aside| aside.submitter.is_some());
    let of_class = |cells: [String; 2]| cells.into_iter().filter(move |_| is_class);
    let submitter = |student: Option<&str>, late: bool| {
        of_class([student.map(id).unwrap_or_default(), late.to_string()])
    };
    let headings = ["rank", "name", "note"].into_iter().chain(headings).map(String::from);
    sheet.write_record(headings.chain(of_class(["id", "late"].map(Into::into))))?;
    for (line, rank) in standings.ranking.iter().zip(1_u64..) {
        let cells = columns.iter().map(|column| (column.cell)(line).unwrap_or_default());
        let first =
            [rank.to_string(), text(&line.name), remarks(line).collect::<Vec<_>>().join(", ")];
        let last = submitter(line.id.as_deref(), line.late);
        sheet.write_record(first.into_iter().chain(cells).chain(last))?;
    }
    for SetAside { name, why, submitter: who, .. } in &folder.set_aside_handouts() {
        let why = excerpt(why.split_whitespace().collect::<Vec<_>>().join(" "), REASON_BYTES);
        let first = [String::new(), text(name), text(&format!("set aside: {why}"))];
        let cells = columns.iter().map(|_| String::new());
        let last =
            submitter(who.as_ref().map(|it| &*it.id), who.as_ref().is_some_and(|it| it.late));
        sheet.write_record(first.into_iter().chain(cells).chain(last))?;
    }
    sheet.flush()
}

fn totals<'a>(standings: &Standings, seats: [&str; 2]) -> Vec<Column<'a>> {
    let mut columns = Vec::new();
    if standings.ranking.iter().any(|line| line.series.is_some()) {
        columns.push(column("series points", |line| Some(line.series?.points)));
    }
    columns.extend([
        column("points", |line| Some(line.tally.points)),
        column("games", |line| Some(line.tally.games())),
        column("score", |line| line.tally.share().map(share)),
        column("wins", |line| Some(line.tally.wins)),
        column("draws", |line| Some(line.tally.draws)),
        column("losses", |line| Some(line.tally.losses)),
        column("faults", |line| Some(line.tally.faults)),
        column("elo", |line| line.elo),
        column("elo low", |line| line.elo_low),
        column("elo high", |line| line.elo_high),
    ]);
    for seat in Seat::BOTH {
        let name = seats[seat];
        columns.extend([
            column(format!("games as {name}"), move |line| Some(line.seats[seat].games())),
            column(format!("score as {name}"), move |line| line.seats[seat].share().map(share)),
        ]);
    }
    columns
}

fn cross_table<'a>(standings: &Standings) -> Vec<Column<'a>> {
    let points = |(place, opponent): (usize, &Standing)| {
        let heading = format!("points vs {}", opponent.name);
        column(heading, move |line| Some(against(line, place)?.points))
    };
    standings.ranking.iter().enumerate().map(points).collect()
}

/// The columns for each staff engine, in order of name so that a late entrant moves no column.
fn against_staff(standings: &Standings) -> Vec<Column<'_>> {
    let mut staff: Vec<_> = standings.ranking.iter().enumerate().filter(|it| it.1.staff).collect();
    staff.sort_by_key(|(_, line)| &line.name);
    let columns = staff.into_iter().flat_map(|(place, Standing { name, .. })| {
        let bound = move |line: &Standing, end: usize| {
            line.staff_intervals.get(&standings.ranking[place].name).map(|ends| share(ends[end]))
        };
        [
            column(format!("points vs {name}"), move |line| Some(against(line, place)?.points)),
            column(format!("games vs {name}"), move |line| Some(against(line, place)?.games())),
            column(format!("score vs {name}"), move |line| {
                against(line, place)?.share().map(share)
            }),
            column(format!("low vs {name}"), move |line| bound(line, 0)),
            column(format!("high vs {name}"), move |line| bound(line, 1)),
        ]
    });
    columns.collect()
}

/// The games that were not simply played and counted, in all and against each who was ejected.
fn caveats(standings: &Standings) -> Vec<Column<'_>> {
    let mut columns = vec![
        column("awarded games", |line| Some(line.awarded_games)),
        column("wins by staff fault", |line| Some(line.wins_by_staff_fault)),
        column("uncounted games", |line| Some(line.uncounted_games)),
    ];
    let ejected = standings.ranking.iter().enumerate().filter(|(_, line)| line.ejected);
    columns.extend(ejected.map(|(place, Standing { name, .. })| {
        column(format!("awarded vs {name}"), move |line| Some(against(line, place)?.games()))
    }));
    columns
}

fn against(line: &Standing, opponent: usize) -> Option<Tally> {
    let found = line.against.binary_search_by_key(&opponent, |(place, _)| *place).ok()?;
    Some(line.against[found].1)
}

fn share(share: f64) -> String {
    format!("{share:.4}")
}

pub(super) fn moves(game: &ExportedGame<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut sheet = sheet(out)?;
    sheet.write_record(["ply", "seat", "player", "move", "forced", "seconds", "clock"])?;
    for (ply, number) in game.plies.iter().zip(1_u64..) {
        sheet.write_record([
            number.to_string(),
            text(game.seats[ply.seat]),
            text(game.player(ply.seat)),
            text(&ply.text),
            ply.time.is_none().to_string(),
            ply.time.map(seconds).unwrap_or_default(),
            ply.left.map(seconds).unwrap_or_default(),
        ])?;
    }
    sheet.flush()
}

fn sheet(out: &mut dyn Write) -> io::Result<Writer<&mut dyn Write>> {
    out.write_all(BYTE_ORDER_MARK.as_bytes())?;
    Ok(WriterBuilder::new().terminator(Terminator::CRLF).from_writer(out))
}
