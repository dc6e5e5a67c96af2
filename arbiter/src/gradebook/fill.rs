//! Writing marks into one column of a gradebook, and leaving every other byte of it alone.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::headings::{Heading, fold};
use super::matching::{LeftOut, Match, Person, is_same_id, is_same_name, match_people, spellings};
use super::sheet::{Row, Sheet, parse_number};
use super::students::{POINTS_POSSIBLE, Student};
use crate::error::{Error, refuse};
use crate::text::{Inert, excerpt};

/// What Canvas has in the cell of a student who is excused.
const EXCUSED: &str = "ex";

/// A mark that is to go into a gradebook.
#[derive(Clone, Copy, Debug)]
pub struct NewMark<'a> {
    /// The entrant's name.
    pub name: &'a str,
    /// Its id in the download.
    pub id: Option<&'a str>,
    /// The students of the roster whose work it is.
    pub listed: &'a [Student],
    /// The mark, or why none can be given yet.
    pub mark: Result<f64, &'a str>,
}

impl<'a> NewMark<'a> {
    /// Whom to look for in the sheet.
    fn people(&self) -> Vec<Person<'a>> {
        match self.id.is_some() || self.listed.is_empty() {
            true => Person::members(self.name, self.id),
            false => self.listed.iter().map(Person::from).collect(),
        }
    }
}

/// A gradebook with marks in it. Show its text through [`Inert`](crate::Inert).
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Filled {
    /// The whole file.
    #[serde(skip)]
    pub bytes: Vec<u8>,
    /// The heading of the column.
    pub column: String,
    /// How many marks were written.
    pub written: usize,
    /// How many of those took the place of another value.
    pub replaced: usize,
    /// Those whose mark was not written.
    pub not_written: Vec<LeftOut>,
    /// The students of the sheet to whom no entrant belongs.
    pub without_mark: Vec<LeftOut>,
    /// What may go wrong when the sheet is imported. They are safe to show.
    pub warnings: Vec<String>,
}

/// The gradebook at `path`, with `marks` that are `out_of` so many in the column with this `heading`.
pub fn fill_sheet(
    path: &Path,
    heading: &str,
    marks: &[NewMark<'_>],
    out_of: f64,
) -> Result<Filled, Error> {
    Sheet::read(path)?.fill(heading, marks, out_of)
}

impl Sheet {
    pub(super) fn fill(
        &self,
        heading: &str,
        marks: &[NewMark<'_>],
        out_of: f64,
    ) -> Result<Filled, Error> {
        let column = self.column_for_marks(heading)?;
        let (rows, students): (Vec<_>, Vec<_>) = self.students()?.into_iter().unzip();
        let owned =
            marks.iter().flat_map(|mark| mark.people().into_iter().map(move |it| (mark, it)));
        let (owners, people): (Vec<&NewMark<'_>>, Vec<_>) = owned.unzip();

        let mut filled = Filled { column: self.header.cell(column).into(), ..Filled::default() };
        let (mut values, mut taken) = (BTreeMap::new(), BTreeMap::new());
        for ((owner, &person), found) in
            owners.iter().zip(&people).zip(match_people(&people, &students))
        {
            let mut leave =
                |why: &str| filled.not_written.push(LeftOut::new(person, Some(why.into())));
            match found {
                Match::Missing => leave("not in the sheet"),
                Match::Ambiguous(why) => leave(&why),
                Match::Found(found) => found.into_iter().for_each(|at| {
                    taken.insert(at, person);
                    match owner.mark {
                        _ if fold(rows[at].cell(column)) == EXCUSED => {
                            leave("excused in the sheet")
                        }
                        Ok(mark) => drop(values.insert(at, mark)),
                        Err(why) => leave(why),
                    }
                }),
            }
        }
        filled.not_written.dedup();
        if let Some(example) = filled.not_written.first().filter(|_| taken.is_empty()) {
            refuse!(
                "no entrant can be found in {}. For example, {example}.\n{}",
                self.name,
                self.encoding_warning().as_deref().unwrap_or(
                    "Export the sheet from the course and assignment that the submissions came from."
                )
            );
        }
        let untaken = (0..students.len()).filter(|at| !taken.contains_key(at));
        filled.without_mark = untaken.map(|at| LeftOut::from(&students[at])).collect();
        let values: Vec<_> = values.into_iter().map(|(at, mark)| (rows[at], mark)).collect();
        let replaces = |(row, mark): &&(&Row, f64)| {
            !["", "-"].contains(&row.cell(column)) && parse_number(row.cell(column)) != Some(*mark)
        };
        (filled.written, filled.replaced) = (values.len(), values.iter().filter(replaces).count());
        filled.warnings.extend(
            self.maximum(column).filter(|most| (most - out_of).abs() > 0.005).map(|most| {
                format!("the sheet's column is out of {most}, and the marks are out of {out_of}")
            }),
        );
        filled.warnings.extend(match_warnings(&taken, &students));
        filled.warnings.extend(self.encoding_warning().filter(|_| !filled.not_written.is_empty()));
        Ok(Filled { bytes: self.with_values(column, &values), ..filled })
    }

    /// The one column that `wanted` names. Canvas heads it `Hex bot (1234)`, and Moodle's gradebook
    /// `Assignment: Hex bot (Real)`.
    fn column_for_marks(&self, wanted: &str) -> Result<usize, Error> {
        let (name, wanted, headings) = (&self.name, wanted.trim(), &self.header.cells);
        let plain =
            |heading: &str| heading.rsplit_once(" (").map_or(heading, |it| it.0).to_lowercase();
        let is_near = |heading: &str| {
            let (heading, wanted) = (plain(heading), wanted.to_lowercase());
            heading == wanted || heading.split_once(": ").is_some_and(|it| it.1 == wanted)
        };
        let tests: [&dyn Fn(&str) -> bool; 3] =
            [&|it| it == wanted, &|it| it.to_lowercase() == wanted.to_lowercase(), &is_near];
        let mut matches = tests.into_iter().map(|test| {
            (0..headings.len()).filter(|&column| test(&headings[column])).collect::<Vec<_>>()
        });
        let list = |columns: &mut dyn Iterator<Item = &String>| {
            excerpt(columns.map(String::as_str).collect::<Vec<_>>().join(", "), 2000)
        };
        match matches.find(|columns| !columns.is_empty() && !wanted.is_empty()).as_deref() {
            None => refuse!(
                "{name} has no column {wanted}. Give --column one of its headings: {}",
                list(&mut headings.iter())
            ),
            Some(&[column])
                if Heading::of(&headings[column]).is_some()
                    || column == 0 && self.is_worksheet() =>
            {
                refuse!("the column {wanted} of {name} is not for marks. Give --column another.")
            }
            Some(&[column])
                if self.points_possible(column).is_some_and(|it| it.starts_with('(')) =>
            {
                refuse!(
                    "Canvas works out the column {wanted} itself. Give --column the assignment's."
                )
            }
            Some(&[column]) => Ok(column),
            Some(columns) => refuse!(
                "{} columns of {name} could be {wanted}: {}\n\
                 Give --column a whole heading that no other column has.",
                columns.len(),
                list(&mut columns.iter().map(|&column| &headings[column]))
            ),
        }
    }

    fn points_possible(&self, column: usize) -> Option<&str> {
        let is_it =
            |row: &&Row| row.cells.iter().any(|cell| POINTS_POSSIBLE.contains(&&*fold(cell)));
        self.rows.iter().take(5).find(is_it).map(|row| row.cell(column))
    }

    /// The most that the sheet allows in a `column`, if it says.
    fn maximum(&self, column: usize) -> Option<f64> {
        if self.header.cell(column).ends_with("(Percentage)") {
            return Some(100.0);
        }
        // In a worksheet of any language, the maximum follows the grade.
        let known =
            self.columns(Heading::Maximum).next().or(self.is_worksheet().then_some(column + 1));
        let of_moodle = || Some(self.rows.first()?.cell(known?));
        parse_number(self.points_possible(column).or_else(of_moodle)?)
    }

    /// Whether the sheet's own numbers have decimal commas. Moodle in English would drop whatever
    /// follows one, however a spreadsheet has saved its file.
    fn takes_decimal_commas(&self) -> bool {
        let count = |sign: char| {
            let cells = self.rows.iter().flat_map(|row| &row.cells);
            cells.filter(|cell| cell.contains(sign) && parse_number(cell).is_some()).count()
        };
        let is_english = |cell: &String| ["identifier", "idnumber"].contains(&&*fold(cell));
        count(',') > count('.') && !self.header.cells.iter().any(is_english)
    }

    /// The file with each value in its row's cell of the `column`. The rows are in order.
    fn with_values(&self, column: usize, values: &[(&Row, f64)]) -> Vec<u8> {
        let (mut bytes, mut copied, has_commas) = (Vec::new(), 0, self.takes_decimal_commas());
        for (row, value) in values {
            let end = row.spans.last().map_or(copied, |last| last.end);
            let span = row.spans.get(column).cloned().unwrap_or(end..end);
            bytes.extend(&self.bytes[copied..span.start]);
            bytes.extend(vec![self.separator; (column + 1).saturating_sub(row.spans.len())]);
            let text = value.to_string().replace('.', if has_commas { "," } else { "." });
            let is_split = text.as_bytes().contains(&self.separator);
            bytes.extend(if is_split { format!("\"{text}\"") } else { text }.as_bytes());
            copied = span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        bytes
    }
}

/// What is worth a look in how the `students` with these indices were `taken` to be these people.
fn match_warnings(taken: &BTreeMap<usize, Person<'_>>, students: &[Student]) -> Vec<String> {
    let names: HashSet<_> = students.iter().flat_map(|student| spellings(&student.name)).collect();
    let (mut warnings, mut by_name) = (Vec::new(), 0);
    for (&at, &Person { name, id, .. }) in taken {
        let (student, Some(id)) = (&students[at], id) else { continue };
        if !student.ids().any(|own| is_same_id(own, id)) {
            by_name += usize::from(student.group.is_empty());
        } else if names.contains(&fold(name)) && !is_same_name(name, &student.name) {
            let (name, student) = (Inert(name), student.label());
            warnings.push(format!(
                "the mark of {name} went by its id to {}, though another row has that name",
                Inert(&student)
            ));
        }
    }
    warnings.extend(
        (by_name > 0).then(|| {
            format!("{by_name} of the marks went by name, since the sheet lacks their ids")
        }),
    );
    warnings
}
