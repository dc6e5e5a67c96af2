//! The instructor's file of marks and lateness that replace what the run gives, each with a reason.

use std::path::Path;

use super::{Mark, Marks, ZeroCause, to_hundredths};
use crate::config::Grading;
use crate::error::{Error, refuse};
use crate::gradebook::{Row, Sheet, Student, fold, ids_in, is_same_id, is_same_name, parse_number};
use crate::text::excerpt;

/// The file's name in a run's folder.
pub const OVERRIDES: &str = "overrides.csv";
const HEADINGS: [&str; 5] = ["name", "id", "mark", "late", "reason"];
const MAX_REASON_BYTES: usize = 2000;

/// One row of the file.
struct Override<'a> {
    name: &'a str,
    id: &'a str,
    mark: Option<f64>,
    late: Option<bool>,
    reason: &'a str,
}

impl Marks {
    /// Applies the file at `path`, if there is one. A row that cannot be applied is an error.
    pub(super) fn apply_overrides(&mut self, path: &Path, grading: &Grading) -> Result<(), Error> {
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        let sheet = Sheet::read(path)?;
        let columns = columns(&sheet)?;
        for row in &sheet.rows {
            let applied = Override::read(row, columns).and_then(|it| self.apply(&it, grading));
            applied.map_err(|why| sheet.at(row, why))?;
        }
        Ok(())
    }

    fn apply(&mut self, change: &Override<'_>, grading: &Grading) -> Result<(), Error> {
        let at = match self.owner(change)? {
            Some(at) => at,
            None => self.add_from_roster(change, grading)?,
        };
        let mark = &mut self.marks[at];
        if mark.reason.replace(excerpt(change.reason, MAX_REASON_BYTES)).is_some() {
            refuse!("an earlier line is for {} too. Keep one.", mark.name);
        }
        mark.set_late(change.late.unwrap_or(mark.late), grading);
        if let Some(given) = change.mark {
            (mark.mark, mark.overridden) = (to_hundredths(given), true);
            (mark.doubt, mark.doubtful) = (0.0, false);
        }
        Ok(())
    }

    /// The index of the mark that `change` is for.
    fn owner(&self, change: &Override<'_>) -> Result<Option<usize>, Error> {
        let Override { name, id, .. } = *change;
        let all = |test: &dyn Fn(&Mark) -> bool| -> Vec<usize> {
            (0..self.marks.len()).filter(|&at| test(&self.marks[at])).collect()
        };
        let has_id =
            |mark: &Mark| mark.id.iter().flat_map(|it| ids_in(it)).any(|it| is_same_id(it, id));
        let has_name = |mark: &Mark| {
            // A run calls the second of two namesakes NAME-2. Only ids can tell them apart.
            let first = mark.name.rsplit_once('-').filter(|it| it.1.parse::<u32>().is_ok());
            is_same_name(&mark.name, name)
                || mark.id.is_some() && first.is_some_and(|(first, _)| is_same_name(first, name))
        };
        let exact = all(&|mark| mark.name == name && mark.id.is_none());
        let named = if exact.is_empty() { all(&has_name) } else { exact };
        let found = if id.is_empty() { named.clone() } else { all(&has_id) };
        match found[..] {
            [] if !named.is_empty() => refuse!("{name} does not have the id {id}"),
            [] => Ok(None),
            [at] if !named.is_empty() && !named.contains(&at) => {
                refuse!("the id {id} is that of {}, not of {name}", self.marks[at].name)
            }
            [at] => Ok(Some(at)),
            _ => {
                let label = |&at: &usize| match &self.marks[at] {
                    Mark { name, id: Some(id), .. } => format!("{name} ({id})"),
                    Mark { name, .. } => name.clone(),
                };
                let all: Vec<_> = found.iter().map(label).collect();
                refuse!("that could be {}. Tell them apart in a column id.", all.join(" or "))
            }
        }
    }

    /// Makes a mark for the student of the roster that `change` is for, who has handed in nothing.
    fn add_from_roster(
        &mut self,
        change: &Override<'_>,
        grading: &Grading,
    ) -> Result<usize, Error> {
        let is_meant = |student: &Student| match change.id {
            "" => is_same_name(&student.name, change.name),
            id => student.ids().any(|own| is_same_id(own, id)),
        };
        let meant: Vec<_> = self.without_work.extract_if(.., |it| is_meant(it)).collect();
        let [student] = &meant[..] else {
            if !meant.is_empty() {
                refuse!(
                    "the roster has {} of that name. Tell them apart in a column id.",
                    meant.len()
                );
            }
            let likeness =
                |mark: &&Mark| strsim::jaro_winkler(&fold(&mark.name), &fold(change.name));
            let nearest = self.marks.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
            match nearest.filter(|_| change.id.is_empty()) {
                Some(mark) => {
                    refuse!("nobody is called {}. The nearest is {}.", change.name, mark.name)
                }
                None => refuse!("nobody has the id {}", change.id),
            }
        };
        let mark = Mark::new(&student.name, None, &[], Some(ZeroCause::NoWork), grading);
        self.marks.push(Mark { id: student.first_id().map(Into::into), ..mark });
        Ok(self.marks.len() - 1)
    }
}

/// The column of each of the [`HEADINGS`]. Any other is refused, since it may be a misspelt one.
fn columns(sheet: &Sheet) -> Result<[Option<usize>; 5], Error> {
    let mut columns = [None; 5];
    for (column, heading) in sheet.header.cells.iter().enumerate().filter(|it| !it.1.is_empty()) {
        let known = HEADINGS.iter().position(|known| *known == fold(heading));
        if known.is_none_or(|known| columns[known].replace(column).is_some()) {
            let why = format!(
                "{heading} is unknown or repeated. The headings are: {}",
                HEADINGS.join(", ")
            );
            return Err(sheet.at(&sheet.header, why));
        }
    }
    Ok(columns)
}

impl<'a> Override<'a> {
    fn read(row: &'a Row, columns: [Option<usize>; 5]) -> Result<Self, Error> {
        let [name, id, mark, late, reason] = columns.map(|it| it.map_or("", |it| row.cell(it)));
        let late = match &*fold(late) {
            "" => None,
            "yes" | "true" | "y" | "1" => Some(true),
            "no" | "false" | "n" | "0" => Some(false),
            _ => refuse!("late is yes, no or empty, not {late}"),
        };
        let mark = match parse_number(mark) {
            _ if mark.is_empty() => None,
            Some(number) if (0.0..1e9).contains(&number) => Some(number),
            _ => refuse!("a mark is a number of points from 0 up, not {mark}"),
        };
        if name.is_empty() && id.is_empty() {
            refuse!("give a name or an id");
        } else if mark.is_none() && late.is_none() {
            refuse!("give a mark, or yes or no under late");
        } else if reason.is_empty() {
            refuse!(
                "give a reason, in a column of that name. The student's feedback will show it."
            );
        }
        Ok(Self { name, id, mark, late, reason })
    }
}
