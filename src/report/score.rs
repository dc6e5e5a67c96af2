//! The standings in words and tables: by engine, by seat, and each against each.

use bot_arbiter_core::{
    Format, Inert, Manifest, Progress, RankBy, SetAside, Settings, Standing, Standings, Tally,
};

use super::table::table;
use super::words::{games, remarks, summarize};
use super::{bracket, testing};
use crate::terminal::BOLD;

/// A wider cross-table would not fit a terminal.
const MAX_COLUMNS: usize = 16;

const SWISS_RATINGS: &str =
    "\nA Swiss pairs by score, which stretches its ratings and makes their intervals too narrow.";

/// A column of the ranking that appears only if somebody has such games.
struct RareColumn {
    title: &'static str,
    meaning: &'static str,
    games: fn(&Standing) -> u64,
}

const RARE_COLUMNS: [RareColumn; 3] = [
    RareColumn {
        title: "Awarded",
        meaning: "games in the score that a bye or an ejection decided, whatever was played",
        games: |line| line.awarded_games,
    },
    RareColumn {
        title: "By staff fault",
        meaning: "wins in the score that came from a staff engine's fault",
        games: |line| line.wins_by_staff_fault,
    },
    RareColumn {
        title: "Uncounted",
        meaning: "games left out of the score, since a side is disqualified",
        games: |line| line.uncounted_games,
    },
];

/// One line of progress: the two leaders' points, and in a match the lead, any LLR and the pairs.
pub(super) fn running(run: &Manifest, progress: &Progress) -> String {
    let mut scores: Vec<_> = run.entrants.iter().zip(&progress.tallies).collect();
    if scores.len() > 2 {
        scores.select_nth_unstable_by_key(1, |(_, tally)| std::cmp::Reverse(tally.points));
    }
    let leaders = scores
        .iter()
        .take(2)
        .map(|(entry, tally)| format!("{} {}", Inert(&entry.name), tally.points));
    let figures = [
        progress.llr.map(|llr| format!("LLR {llr:.2}")),
        progress.lead().map(testing::brief),
        progress.pairs.map(|counts| format!("pairs [{}]", testing::pairs(counts))),
    ];
    leaders.chain(figures.into_iter().flatten()).collect::<Vec<_>>().join(", ")
}

/// Everything about the standings, in paragraphs.
pub(super) fn describe(standings: &Standings, run: &Manifest) -> String {
    let seats = run.settings.seats();
    let by_seat = seats.into_iter().zip(standings.seats).map(|(seat, tally)| row(seat, tally));
    let mut parts = match run.settings.format {
        Format::Ladder => vec![ladder(standings, &run.settings)],
        Format::Knockout => {
            vec![bracket::describe(&standings.bracket), ranking(standings, &run.settings)]
        }
        _ => [ranking(standings, &run.settings)]
            .into_iter()
            .chain(cross_table(standings, &run.settings))
            .collect(),
    };
    parts.push(table(header("Seat"), by_seat, 1));
    parts.extend(run.entrants.first().and_then(|first| testing::figures(standings, &first.name)));
    parts.extend(standings.verdict.as_ref().map(|words| format!("{BOLD}{}{BOLD:#}", Inert(words))));
    let lacks_scores =
        standings.games > 0 && standings.ranking.iter().all(|line| line.mean_score.is_none());
    if run.settings.rank_by == RankBy::Score && lacks_scores {
        parts.push(format!("{BOLD}This is ranked by points:{BOLD:#} rank_by is score, but no position had \"scores\"."));
    }
    if !run.set_aside.is_empty() {
        let line =
            |it: &SetAside| format!("\n  {}: {}", Inert(&it.name), Inert(&summarize(&it.why)));
        parts.push(format!("Set aside:{}", run.set_aside.iter().map(line).collect::<String>()));
    }
    let so_far = match run.settings.format {
        Format::Swiss | Format::Knockout => " from the rounds that are paired so far",
        _ => "",
    };
    match standings.missing {
        _ if standings.complete => {}
        0 => parts.push("The run is not finished.".into()),
        missing if standings.unfinished.is_empty() => {
            parts.push(format!("The run is not finished: {} missing{so_far}.", games(missing)));
        }
        missing => {
            let pairings =
                standings.unfinished.iter().map(|[a, b]| format!("{} vs {}", Inert(a), Inert(b)));
            let first = pairings.collect::<Vec<_>>().join(", ");
            parts.push(format!(
                "The run is not finished: {} missing{so_far}, first in {first}.",
                games(missing)
            ));
        }
    }
    parts.join("\n\n")
}

fn ranking(standings: &Standings, settings: &Settings) -> String {
    let (lines, seats) = (&standings.ranking, settings.seats());
    let is_match = lines.len() == 2 && settings.anchor().is_none();
    let by_series = lines.iter().any(|line| line.series.is_some());
    let has_scores = lines.iter().any(|line| line.mean_score.is_some());
    let rare = RARE_COLUMNS.iter().filter(|it| lines.iter().any(|line| (it.games)(line) > 0));
    let rare: Vec<_> = rare.collect();
    let describe = |line: &Standing| {
        let notes: String = remarks(line).map(|word| format!(" ({word})")).collect();
        let mut cells = row(&format!("{}{notes}", line.name), line.tally);
        cells.splice(1..1, line.series.map(|series| series.points.to_string()));
        cells.extend(
            has_scores.then(|| line.mean_score.map_or("-".into(), |mean| format!("{mean:.2}"))),
        );
        cells.extend(rare.iter().map(|column| (column.games)(line).to_string()));
        cells.extend(line.seats.map(|tally| format!("{}/{}", tally.points, tally.games())));
        if !is_match {
            cells.insert(0, line.rank.map(|rank| rank.to_string()).unwrap_or_default());
            cells.extend(rating(line, settings.anchor().is_some_and(|(_, elo)| elo != 0.0)));
        }
        cells
    };
    let mut header = header("Engine");
    header.splice(1..1, by_series.then(|| "Series".into()));
    header.extend(has_scores.then(|| "Mean score".into()));
    header.extend(rare.iter().map(|column| column.title.into()));
    header.extend(seats.map(|seat| format!("As {}", Inert(seat))));
    if !is_match {
        header.insert(0, "#".into());
        header.extend(["Elo".into(), "95% interval".into()]);
    }
    let key: String = rare.iter().map(|it| format!("\n{}: {}.", it.title, it.meaning)).collect();
    table(header, lines.iter().map(describe), if is_match { 1 } else { 2 })
        + &key
        + if settings.format == Format::Swiss && !is_match { SWISS_RATINGS } else { "" }
        + &scale(standings, settings)
}

/// The version that stands for each player of a ladder.
fn ladder(standings: &Standings, settings: &Settings) -> String {
    let describe = |line: &Standing| {
        let notes: String = remarks(line).map(|word| format!(" ({word})")).collect();
        let mut cells = row(&format!("{}{notes}", line.name), line.tally);
        let version = line.history.iter().find(|it| it.stands).map_or(0, |it| it.version);
        cells.splice(
            1..1,
            [
                line.elo.map_or("-".into(), |elo| format!("{:.0}", elo.round() + 0.0)),
                version.to_string(),
            ],
        );
        cells.insert(0, line.rank.map(|rank| rank.to_string()).unwrap_or_default());
        cells
    };
    let mut header = header("Engine");
    header.splice(1..1, ["Elo".into(), "Version".into()]);
    header.insert(0, "#".into());
    table(header, standings.ranking.iter().map(describe), 2) + &scale(standings, settings)
}

/// A line on what the ratings are measured from, if that was to be an anchor.
fn scale(standings: &Standings, settings: &Settings) -> String {
    let Some((name, elo)) = settings.anchor() else { return String::new() };
    match standings.ranking.iter().any(|line| line.name == name && line.elo.is_some()) {
        true => format!("\nRatings are on the scale where {} has {elo}.", Inert(name)),
        false => format!("\nThe anchor, {}, has no rating yet, so these average 0.", Inert(name)),
    }
}

/// A rating and its interval. Unless they are `absolute`, they are leads and have a sign.
fn rating(line: &Standing, absolute: bool) -> [String; 2] {
    let show = |elo: f64| {
        // Adding zero makes -0 into 0.
        let elo = elo.round_ties_even() + 0.0;
        if absolute { format!("{elo}") } else { format!("{elo:+}") }
    };
    let interval = match (line.elo_low.map(show), line.elo_high.map(show)) {
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("over {low}"),
        (None, Some(high)) => format!("under {high}"),
        (None, None) => "-".into(),
    };
    [line.elo.map_or("-".into(), show), interval]
}

/// Each row's points against each column. In a gauntlet, the columns are the staff.
fn cross_table(standings: &Standings, settings: &Settings) -> Option<String> {
    let (lines, is_gauntlet) = (&standings.ranking, settings.format == Format::Gauntlet);
    let lengths = || lines.iter().flat_map(|line| &line.against).map(|(_, tally)| tally.games());
    let is_uneven = settings.grading.varies_length() && lengths().min() != lengths().max();
    let columns: Vec<usize> =
        (0..lines.len()).filter(|&place| !is_gauntlet || lines[place].staff).collect();
    if lines.len() <= 2 {
        return None;
    } else if columns.len() > MAX_COLUMNS {
        return Some(
            "The cross-table is too wide to show; `arbiter export --format csv` has it.".into(),
        );
    }
    let title = |&place: &usize| match is_gauntlet {
        true => Inert(&lines[place].name).to_string(),
        false => (place + 1).to_string(),
    };
    let describe = |(place, line): (usize, &Standing)| {
        let cell = |&column: &usize| match line.against.iter().find(|(other, _)| *other == column) {
            Some((_, it)) if line.is_awarded_against(&lines[column]) => format!("*{}", it.points),
            Some((_, it)) if is_uneven => format!("{}/{}", it.points, it.games()),
            Some((_, it)) => it.points.to_string(),
            None => ".".into(),
        };
        let cells = columns.iter().map(cell);
        // In a round robin the number is that of the entrant's column, so no two may share one.
        let number = line.rank.filter(|_| is_gauntlet).unwrap_or(place);
        [number.to_string(), Inert(&line.name).to_string()].into_iter().chain(cells).collect()
    };
    let header = ["#".into(), "Points against".into()].into_iter().chain(columns.iter().map(title));
    let rows = (1..).zip(lines).filter(|(_, line)| !(is_gauntlet && line.staff));
    let has_awards = lines.iter().any(|line| line.ejected && line.awarded_games > 0);
    let key = match () {
        () if has_awards => "\n* Awarded by an ejection, whatever was played.",
        () if is_uneven => {
            "\nSeries differ in length, so the ranking is by the mean of these scores."
        }
        () => "",
    };
    Some(table(header.collect(), rows.map(describe), 2) + key)
}

fn header(subject: &str) -> Vec<String> {
    [subject, "Points", "Score", "Wins", "Draws", "Losses", "Faults"].map(Into::into).into()
}

fn row(name: &str, tally: Tally) -> Vec<String> {
    let score = tally.share().map_or("-".into(), |share| format!("{:.1}%", 100.0 * share));
    let counts = [tally.wins, tally.draws, tally.losses, tally.faults].map(|n| n.to_string());
    [Inert(name).to_string(), tally.points.to_string(), score].into_iter().chain(counts).collect()
}
