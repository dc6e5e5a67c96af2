//! The students in a sheet's rows, and reading a class list.

use std::collections::HashSet;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::headings::{Heading, fold, participant_number};
use super::sheet::{Row, Sheet};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::excerpt;

const MAX_STUDENTS: usize = 20_000;
const MAX_CELL_BYTES: usize = 1000;
/// The names, folded, of Canvas's row of maximum marks.
#[rustfmt::skip]
pub(super) const POINTS_POSSIBLE: [&str; 7] = [
    "pointspossible", "moglichepunkte", "pointspossibles", "puntosposibles", "puntipossibili", "pontospossiveis",
    "mogelijkepunten",
];
/// The names, folded, of the pupil that Canvas makes up for its student view.
const TEST_STUDENT: [&str; 2] = ["studenttest", "teststudent"];
/// The headings, folded, that only Canvas has beside its `ID`.
const BESIDE_CANVAS_ID: [&str; 3] = ["sisuserid", "sisloginid", "section"];

/// One person in a class list or a gradebook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Student {
    /// Their name, which is empty under blind marking.
    pub name: String,
    /// The id that Canvas or Moodle puts in the names of their files, if the sheet has that.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) id: String,
    /// Their cell in each other column of ids, logins or addresses.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) other_ids: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) group: String,
}

impl Student {
    /// Their cell in each column of ids, the course system's own first. Some may be empty.
    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.id).chain(&self.other_ids).map(String::as_str)
    }

    /// The best id that they have.
    pub fn first_id(&self) -> Option<&str> {
        self.ids().find(|id| !id.is_empty())
    }

    /// Their name and id, as a message gives them.
    pub fn label(&self) -> String {
        label(&self.name, self.first_id())
    }
}

/// A name and an id, as a message gives them.
pub(crate) fn label(name: &str, id: Option<&str>) -> String {
    match id {
        Some(id) if name.is_empty() => id.into(),
        Some(id) => format!("{name} ({id})"),
        None => name.into(),
    }
}

impl Sheet {
    /// Each row that is a student's, with that student.
    pub(crate) fn students(&self) -> Result<Vec<(&Row, Student)>, Error> {
        if self.rows.len() > MAX_STUDENTS {
            refuse!("{} has over {MAX_STUDENTS} rows. Export one course at a time.", self.name);
        }
        let headings: Vec<_> = self.header.cells.iter().map(|cell| fold(cell)).collect();
        let (is_worksheet, column) = (self.is_worksheet(), |kind| self.columns(kind).next());
        let is_canvas = headings.iter().any(|heading| BESIDE_CANVAS_ID.contains(&&**heading));
        let own_id = match is_worksheet {
            true => Some(0),
            false => headings.iter().position(|heading| is_canvas && heading == "id"),
        };
        let other_ids: Vec<_> =
            self.columns(Heading::Id).filter(|&it| Some(it) != own_id).collect();
        let (first, group) = (column(Heading::FirstName), column(Heading::Group));
        let [whole, last] = [Heading::Name, Heading::LastName].map(column);
        let rest = if first.is_some() { last.or(whole) } else { whole.or(last) };
        let rest = rest.or((is_worksheet && self.has_names_in(1)).then_some(1));

        let student = |row: &Row| {
            let cell = |column: Option<usize>| {
                column.map_or_else(String::new, |column| excerpt(row.cell(column), MAX_CELL_BYTES))
            };
            let (first, rest, id) = (cell(first), cell(rest), cell(own_id));
            let has_first = last.is_none() && rest.split_whitespace().any(|word| word == first);
            Student {
                name: if has_first { rest } else { format!("{first} {rest}").trim().into() },
                id: participant_number(&id).filter(|_| is_worksheet).unwrap_or(&id).into(),
                other_ids: other_ids.iter().map(|&column| cell(Some(column))).collect(),
                group: cell(group),
            }
        };
        let is_real = |(row, student): &(&Row, Student)| {
            let name = fold(&student.name);
            // Canvas's rows about the assignments have no id, whatever their language.
            (student.first_id().is_some() || own_id.is_none() && !name.is_empty())
                && !POINTS_POSSIBLE.contains(&&*name)
                && !(is_canvas && TEST_STUDENT.contains(&&*name))
                && row.cells != self.header.cells
        };
        Ok(self.rows.iter().map(|row| (row, student(row))).filter(is_real).collect())
    }

    /// Whether most rows differ in this `column`. Under blind marking it has each one's status.
    fn has_names_in(&self, column: usize) -> bool {
        let distinct: HashSet<_> = self.rows.iter().map(|row| row.cell(column)).collect();
        2 * distinct.len() > self.rows.len()
    }
}

/// The students in the class list at `path`.
pub(crate) fn read_roster(path: &Path, monitor: &dyn Monitor) -> Result<Vec<Student>, Error> {
    let sheet = Sheet::read(path)?;
    let students = sheet.students()?;
    if students.is_empty() {
        refuse!("{} has no student below its header", sheet.name);
    }
    sheet.encoding_warning().iter().for_each(|text| monitor.warning(text));
    Ok(students.into_iter().map(|(_, student)| student).collect())
}
