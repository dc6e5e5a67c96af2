//! The instructor's file of marks and lateness that replace what the run gives, each with a reason.

use std::path::Path;

use super::{Mark, Marks, ZeroCause, to_hundredths};
use crate::config::Grading;
use crate::error::{Error, refuse};
use crate::gradebook::{
    Row, Sheet, Student, fold, ids_in, is_same_id, is_same_name, label, parse_number,
};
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

/// Somebody whom a row may be for.
struct Candidate<'a> {
    /// The name in the run, or on the roster if they have no work.
    name: &'a str,
    id: Option<&'a str>,
    listed: &'a [Student],
}

impl Marks {
    /// Applies the file at `path`, if there is one. A row that cannot be applied is an error.
    /// Whoever it gives a mark is taken from those `without_work`.
    pub(super) fn apply_overrides(
        &mut self,
        path: &Path,
        without_work: &mut Vec<&Student>,
        grading: &Grading,
    ) -> Result<(), Error> {
        if path.symlink_metadata().is_err() {
            return Ok(());
        }
        let sheet = Sheet::read(path)?;
        let columns = columns(&sheet)?;
        for row in &sheet.rows {
            let applied =
                Override::read(row, columns).and_then(|it| self.apply(&it, without_work, grading));
            applied.map_err(|why| sheet.at(row, why))?;
        }
        Ok(())
    }

    fn apply(
        &mut self,
        change: &Override<'_>,
        without_work: &mut Vec<&Student>,
        grading: &Grading,
    ) -> Result<(), Error> {
        let marked = self.marks.iter().map(|mark| Candidate {
            name: &mark.name,
            id: mark.id.as_deref(),
            listed: &mark.owner.listed,
        });
        let unmarked = without_work.iter().map(|&student| Candidate {
            name: &student.name,
            id: student.first_id(),
            listed: std::slice::from_ref(student),
        });
        let mut at = change.owner(&marked.chain(unmarked).collect::<Vec<_>>())?;
        if let Some(idle) = at.checked_sub(self.marks.len()) {
            // An extension is for work that has yet to come.
            if change.mark.is_none() {
                return Ok(());
            }
            let student = without_work.remove(idle);
            at = self.marks.len();
            self.marks.push(Mark::new(&student.name, None, &[], Some(ZeroCause::NoWork), grading));
            self.marks[at].add_student(student);
        }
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
}

impl Candidate<'_> {
    fn is_called(&self, name: &str) -> bool {
        // A run calls the second of two namesakes NAME-2. Only ids can tell them apart.
        let first = self.name.rsplit_once('-').filter(|it| it.1.parse::<u32>().is_ok());
        let first = first.map(|(first, _)| first).filter(|_| self.id.is_some());
        let listed = self.listed.iter().map(|student| student.name.as_str());
        listed.chain(first).chain([self.name]).any(|own| is_same_name(own, name))
    }
}

impl Override<'_> {
    /// The index of the one candidate whom it is for.
    fn owner(&self, candidates: &[Candidate<'_>]) -> Result<usize, Error> {
        let Self { name, id, .. } = *self;
        let all = |test: &dyn Fn(&Candidate<'_>) -> bool| -> Vec<usize> {
            (0..candidates.len()).filter(|&at| test(&candidates[at])).collect()
        };
        let is_it = |own: &str| is_same_id(own, id);
        let (surely, perhaps) = match id {
            "" => (all(&|it| it.name == name && it.id.is_none()), all(&|it| it.is_called(name))),
            _ => (
                all(&|it| it.id.into_iter().flat_map(ids_in).any(is_it)),
                all(&|it| it.listed.iter().flat_map(Student::ids).any(is_it)),
            ),
        };
        let shown = |at: usize| label(candidates[at].name, candidates[at].id);
        match if surely.is_empty() { perhaps } else { surely }[..] {
            [] if id.is_empty() => {
                let likeness = |it: &str| strsim::jaro_winkler(&fold(it), &fold(name));
                let names = candidates.iter().map(|candidate| candidate.name);
                let nearest = names.max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
                refuse!("nobody is called {name}. The nearest is {}.", nearest.unwrap_or("none"))
            }
            [] => refuse!("nobody has the id {id}"),
            [at] if name.is_empty() || id.is_empty() || candidates[at].is_called(name) => Ok(at),
            [at] => refuse!("the id {id} is that of {}, not of {name}", candidates[at].name),
            ref several => {
                let all: Vec<_> = several.iter().copied().map(shown).collect();
                refuse!("that could be {}. Tell them apart in a column id.", all.join(" or "))
            }
        }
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
