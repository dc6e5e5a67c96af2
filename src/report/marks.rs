//! A class's marks in words and tables, with what is doubtful and what was left out of a gradebook.

use std::path::Path;

use bot_arbiter_core::internal::{
    Filled, GoalResult, Grading, LeftOut, Mark, Marks, OVERRIDES, ZeroCause, count, excerpt,
    show_percent,
};
use bot_arbiter_core::{Error, Folder, Format, Inert, Manifest};

use super::commands;
use super::reporter::REPEATS;
use super::table::table;
use super::words::{games, list, show_path};
use crate::terminal::BOLD;

/// This many times the games halve the uncertainty of a score.
const SETTLING_FACTOR: u64 = 4;
const MIN_SETTLING_GAMES: u64 = 400;

/// Everything about the `marks` of the `run` in `folder`, in paragraphs.
pub(crate) fn describe(marks: &Marks, run: &Manifest, folder: &Path) -> String {
    let grading = &run.settings.grading;
    let mut parts = vec![marks_table(&marks.marks, grading)];
    let notes =
        marks.marks.iter().filter_map(|mark| Some(format!("{}: {}", mark.name, note(mark)?)));
    parts.extend(list("Notes", notes));
    parts.extend(list(
        "On the roster, with no work",
        marks.without_work.iter().map(LeftOut::to_string),
    ));
    parts.extend(list(
        "Not found on the roster",
        marks.not_on_roster.iter().map(LeftOut::to_string),
    ));
    let doubtful = marks.marks.iter().filter(|mark| mark.doubtful).flat_map(|mark| {
        let goals = mark.goals.iter().filter(|goal| goal.doubt > grading.tolerated_doubt());
        goals.map(|goal| format!("{}: {}", mark.name, doubtful_goal(goal)))
    });
    let tolerated = show_percent(grading.tolerated_doubt());
    match list(&format!("Doubtful, with over {tolerated} chance of being wrong"), doubtful) {
        Some(list) => parts.push(format!("{list}\n{}", advice(marks, run, folder))),
        None => parts.push(format!("No goal has over {tolerated} chance of being wrong.")),
    }
    parts.join("\n\n")
}

fn marks_table(marks: &[Mark], grading: &Grading) -> String {
    let goals = grading.goals.iter();
    let goals =
        goals.map(|goal| format!("{} vs {}", show_percent(goal.score), Inert(&goal.against)));
    let has_ids = marks.iter().any(|mark| mark.id.is_some());
    let who = |name: &str, id: &str| {
        [name, id].map(|it| Inert(it).to_string()).into_iter().take(1 + usize::from(has_ids))
    };
    let row = |mark: &Mark| {
        let goal = |goal: &GoalResult| match goal.show_score() {
            Some(score) => {
                let verdict = if goal.met { "met" } else { "no" };
                format!("{verdict}, {score} of {}", goal.games)
            }
            None => "-".into(),
        };
        let figures = [mark.mark.to_string(), format!("{:.1}%", 100.0 * mark.doubt)];
        let who = who(&mark.name, mark.id.as_deref().unwrap_or(""));
        who.chain(figures).chain(mark.goals.iter().map(goal)).collect()
    };
    let figures =
        [format!("Mark of {}", marks.first().map_or(0.0, |it| it.out_of)), "Doubt".into()];
    let header = who("Student", "Id").chain(figures).chain(goals).collect();
    table(header, marks.iter().map(row), 1 + usize::from(has_ids))
}

fn note(mark: &Mark) -> Option<String> {
    let zero = mark.zero_because.map(|cause| match cause {
        ZeroCause::SetAside => "set aside",
        ZeroCause::Disqualified => "disqualified",
        _ => "no work",
    });
    let what = if mark.overridden { "overridden" } else { "lateness set" };
    let notes = [
        zero.map(Into::into),
        mark.late.then(|| "late".into()),
        (mark.mark != mark.earned).then(|| format!("earned {}", mark.earned)),
        mark.reason.as_ref().map(|reason| format!("{what} ({})", excerpt(reason, 200))),
    ];
    Some(notes.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|all| !all.is_empty())
}

fn doubtful_goal(goal: &GoalResult) -> String {
    let GoalResult { against, needed, doubt, .. } = goal;
    let Some(score) = goal.show_score() else { return format!("no game against {against} counts") };
    let [needed, doubt] = [*needed, *doubt].map(show_percent);
    format!("{score} in {} against {against}, for {needed}; doubt {doubt}", games(goal.games))
}

fn advice(marks: &Marks, run: &Manifest, folder: &Path) -> String {
    match settling(marks, run, folder) {
        Some(command) if marks.complete => format!(
            "To play on only where it is doubtful: {command}\n\
             An engine whose strength is just that of the goal stays doubtful however long it plays."
        ),
        Some(command) => format!("To play the games that are missing: {command}"),
        None if marks.marks.iter().any(Mark::has_goal_with_only_staff_forfeits) => {
            "Mend the staff engine first.".into()
        }
        None => "To settle them, raise games in the tournament file and continue the run.".into(),
    }
}

/// The command that plays more games for the marks that are doubtful, if more games would help.
pub(crate) fn settling(marks: &Marks, run: &Manifest, folder: &Path) -> Option<String> {
    let mut doubtful = marks.marks.iter().filter(|mark| mark.doubtful);
    if !marks.complete {
        return commands::tournament(run, folder, None);
    }
    let games = (SETTLING_FACTOR * run.settings.longest_series()).max(MIN_SETTLING_GAMES);
    (doubtful.any(|mark| !mark.has_goal_with_only_staff_forfeits())
        && run.settings.format == Format::Gauntlet)
        .then(|| commands::tournament(run, folder, Some(games)))?
}

/// What may make the marks other than the instructor intends. They are safe to show.
pub(crate) fn warnings(marks: &Marks, folder: &Folder, path: &Path) -> Result<Vec<String>, Error> {
    let run = folder.manifest();
    let again = commands::tournament(run, path, None);
    let again = again.unwrap_or_else(|| "continue the run".into());
    let stale = run.file.as_deref().filter(|file| run.settings.marks_differ_in(file)).map(|file| {
        let file = show_path(file);
        format!("{file} now has other terms of marking than these marks.\n  To use them: {again}")
    });
    let unfinished =
        (!marks.complete).then(|| "the run is not finished, so marks may change.".into());
    let forfeited: u64 = marks.marks.iter().map(forfeited_by_staff).sum();
    let staff_faults = (forfeited > 0).then(|| {
        let fate = match run.settings.grading.count_staff_faults {
            true => "which count as the students' wins",
            false => "which the marks leave out",
        };
        format!(
            "the staff forfeited {}, {fate}.\n  Mend the staff engine and continue the run, to have \
             its games played again.",
            games(forfeited)
        )
    });
    let repeats = folder.standings(&[])?.repetitive.then(|| REPEATS.into());
    let too_high = marks.marks.iter().filter(|mark| mark.mark > mark.out_of).map(|mark| {
        format!(
            "an override gives {} a mark of {}, out of {}.",
            Inert(&mark.name),
            mark.mark,
            mark.out_of
        )
    });
    let has_lateness = marks.marks.iter().any(|mark| mark.late);
    let idle_penalty = (run.settings.grading.late_penalty > 0.0 && !has_lateness).then(|| {
        format!("late_penalty costs nobody anything. Only Canvas's download tells who is late; for any other, say so in {OVERRIDES}.")
    });
    let all = [stale, unfinished, staff_faults, repeats, idle_penalty, stray_overrides(run, path)];
    Ok(all.into_iter().flatten().chain(too_high).collect())
}

/// A warning of a file of overrides that is not read, since it is not in its place in the `folder`.
fn stray_overrides(run: &Manifest, folder: &Path) -> Option<String> {
    let right = Some(folder.join(OVERRIDES)).filter(|right| !right.exists())?;
    let places = [folder].into_iter().chain(run.file.as_deref().and_then(Path::parent));
    let mut files = places.filter_map(|place| place.read_dir().ok()).flatten().flatten();
    let stray = files.find(|file| file.file_name().eq_ignore_ascii_case(OVERRIDES))?.path();
    Some(format!("{} is not read. To use it, move it to {}", show_path(&stray), show_path(&right)))
}

/// Several goals against one engine share its games.
fn forfeited_by_staff(mark: &Mark) -> u64 {
    let by_staff = mark.goals.iter().map(|goal| (&goal.against, goal.staff_faults));
    by_staff.collect::<std::collections::HashMap<_, _>>().into_values().sum()
}

/// What went into the gradebook at the path `to`, and who is in only one of it and the run.
pub(crate) fn describe_filled(filled: &Filled, to: &str) -> String {
    let Filled { written, replaced, column, .. } = filled;
    let replaced =
        if *replaced > 0 { format!(", {replaced} in place of another") } else { String::new() };
    let (column, written) = (Inert(column), count(*written, "mark"));
    let mut parts =
        vec![format!("{BOLD}Wrote {written}{BOLD:#} under {column} in {to}{replaced}.")];
    parts.extend(list("Not written", filled.not_written.iter().map(LeftOut::to_string)));
    parts.extend(list(
        "In the sheet with no mark, and left as they were",
        filled.without_mark.iter().map(LeftOut::to_string),
    ));
    parts.join("\n")
}
