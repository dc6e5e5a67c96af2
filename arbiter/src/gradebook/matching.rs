//! Telling which student of a sheet each entrant is: by id where there is one, and never by a name
//! that two people have.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::headings::fold;
use super::students::{Student, label};

/// Somebody to look for in a sheet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Person<'a> {
    /// The name in the run, which for a member of a group is the group's.
    pub(crate) name: &'a str,
    pub(crate) id: Option<&'a str>,
    /// Whether the id is the course system's own. A roster's may be any kind of number.
    is_from_download: bool,
}

/// Somebody who is in only one of a run and a sheet, or whose mark is left out of the sheet.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// Their name in whichever has them.
    pub name: String,
    /// Their id there.
    pub id: Option<String>,
    /// The reason, unless it is only that the other lacks them.
    pub why: Option<String>,
}

impl LeftOut {
    pub(crate) fn new(person: Person<'_>, why: Option<String>) -> Self {
        Self { name: person.name.into(), id: person.id.map(Into::into), why }
    }
}

impl From<&Student> for LeftOut {
    fn from(student: &Student) -> Self {
        Self::new(student.into(), None)
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&label(&self.name, self.id.as_deref()))?;
        self.why.iter().try_for_each(|why| write!(f, ": {why}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Match {
    /// The indices of their students: one, or each member of a group.
    Found(Vec<usize>),
    Missing,
    /// Why there is no telling, and what would settle it.
    Ambiguous(String),
}

/// The students that have each key.
#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn of<K: IntoIterator<Item = String>>(
        students: &[Student],
        keys: impl Fn(&Student) -> K,
    ) -> Self {
        let mut index = Self::default();
        for (at, student) in students.iter().enumerate() {
            for key in keys(student).into_iter().filter(|key| !key.is_empty()) {
                index.0.entry(key).or_default().insert(at);
            }
        }
        index
    }

    fn get(&self, key: &str) -> Vec<usize> {
        self.0.get(key).into_iter().flatten().copied().collect()
    }
}

struct Matcher<'a> {
    students: &'a [Student],
    people: &'a [Person<'a>],
    by_name: Index,
    by_group: Index,
    by_any_id: Index,
}

/// The match of each of the `people`. No student is matched twice.
pub(crate) fn match_people(people: &[Person<'_>], students: &[Student]) -> Vec<Match> {
    let matcher = Matcher {
        students,
        people,
        by_name: Index::of(students, |student| spellings(&student.name)),
        by_group: Index::of(students, |student| [fold(&student.group)]),
        by_any_id: Index::of(students, |student| student.ids().map(id_key).collect::<Vec<_>>()),
    };
    let column = matcher.id_column();
    let mut all: Vec<_> = people.iter().map(|&it| matcher.find(it, column.as_ref())).collect();
    let mut claims = vec![BTreeSet::new(); students.len()];
    for (person, found) in people.iter().zip(&all) {
        let Match::Found(rows) = found else { continue };
        rows.iter().for_each(|&row| _ = claims[row].insert(person.name));
    }
    for found in &mut all {
        if let Match::Found(rows) = found
            && let Some(&row) = rows.iter().find(|&&row| claims[row].len() > 1)
        {
            let names = Vec::from_iter(claims[row].iter().copied()).join(" and ");
            let student = students[row].label();
            *found = Match::Ambiguous(format!("{names} could each be {student}"));
        }
    }
    all
}

impl Matcher<'_> {
    /// The column that has the people's ids, with its place among a student's. Numbers of another
    /// kind can be equal by chance, so a column is passed over if the names mostly contradict it.
    fn id_column(&self) -> Option<(usize, Index)> {
        let columns = self.students.first().map_or(0, |student| student.ids().count());
        let judged = (0..columns).map(|column| {
            let index = Index::of(self.students, |student| student.ids().nth(column).map(id_key));
            let (mut found, mut confirmed, mut contradicted) = (0, 0, 0);
            for person in self.people {
                let Some(&row) = index.get(&id_key(person.id.unwrap_or(""))).first() else {
                    continue;
                };
                let named = self.named(person.name);
                found += 1;
                confirmed += usize::from(named.contains(&row));
                contradicted += usize::from(person.is_contradicted(column, row, &named));
            }
            let is_sound = found > 0 && contradicted <= confirmed;
            is_sound.then_some(((confirmed, found, column == 0), (column, index)))
        });
        judged.flatten().max_by_key(|(merit, _)| *merit).map(|(_, column)| column)
    }

    fn find(&self, person: Person<'_>, column: Option<&(usize, Index)>) -> Match {
        // Moodle gives a group an id of its own, which may equal a participant's.
        let members = self.by_group.get(&fold(person.name));
        if !members.is_empty() && self.named(person.name).is_empty() {
            return Match::Found(members);
        }
        let Some((id, (column, index))) = person.id.zip(column) else {
            return self.by_name(person);
        };
        let cell = |row: usize| self.students[row].ids().nth(*column).unwrap_or("");
        let mut rows = if id.contains('@') { &self.by_any_id } else { index }.get(&id_key(id));
        if rows.iter().any(|&row| cell(row) == id) {
            rows.retain(|&row| cell(row) == id);
        }
        let named = self.named(person.name);
        match rows[..] {
            [] => match self.by_name(person) {
                Match::Found(rows) if !cell(rows[0]).is_empty() => Match::Ambiguous(format!(
                    "its id is {id}, and the student of that name has {}{}",
                    cell(rows[0]),
                    if is_rounded(cell(rows[0])) {
                        ", as a spreadsheet has rounded it"
                    } else {
                        ""
                    }
                )),
                Match::Ambiguous(_) => Match::Missing,
                other => other,
            },
            [row] if person.is_contradicted(*column, row, &named) => {
                let other = self.students[row].label();
                Match::Ambiguous(format!(
                    "its name is one student's, and its id is that of {other}"
                ))
            }
            [row] => Match::Found(vec![row]),
            _ => Match::Ambiguous(format!("{} rows have the id {id}", rows.len())),
        }
    }

    fn by_name(&self, person: Person<'_>) -> Match {
        // A folder may be named after a login or a student number.
        let as_id = Some(self.by_any_id.get(&id_key(person.name))).filter(|rows| !rows.is_empty());
        match &as_id.unwrap_or_else(|| self.named(person.name))[..] {
            [] => Match::Missing,
            &[row] => Match::Found(vec![row]),
            rows => {
                let all: Vec<_> = rows.iter().map(|&row| self.students[row].label()).collect();
                Match::Ambiguous(format!("no id tells it from a namesake: {}", all.join("; ")))
            }
        }
    }

    /// The students called `name`. A run calls the second of two namesakes `NAME-2`.
    fn named(&self, name: &str) -> Vec<usize> {
        let with_any = |name: &str| -> Vec<usize> {
            let exact = Some(self.by_name.get(&fold(name))).filter(|rows| !rows.is_empty());
            let turned = name.split_once(',').map(|(last, first)| fold(first) + &fold(last));
            exact.or(turned.map(|key| self.by_name.get(&key))).unwrap_or_default()
        };
        let first = name.rsplit_once('-').filter(|(first, number)| {
            number.parse::<u32>().is_ok() && self.people.iter().any(|other| other.name == *first)
        });
        match with_any(name) {
            none if none.is_empty() => first.map_or(none, |(first, _)| with_any(first)),
            rows => rows,
        }
    }
}

/// `name` folded, beginning at each of its words. Canvas makes `leeann` of Ann Lee.
pub(super) fn spellings(name: &str) -> Vec<String> {
    let words = name.split([' ', ',', '\u{a0}']).map(fold).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    (0..words.len().min(16)).map(|at| words[at..].concat() + &words[..at].concat()).collect()
}

/// Whether two names differ only in case, accents, punctuation and which part comes first.
pub(crate) fn is_same_name(a: &str, b: &str) -> bool {
    spellings(a).contains(&fold(b)) || spellings(b).contains(&fold(a))
}

/// An id without what a spreadsheet adds to it or takes from it.
fn id_key(id: &str) -> String {
    let id = id.trim().trim_start_matches(['\'', '=']).trim_matches('"');
    let whole = id.strip_suffix(".0").unwrap_or(id);
    match !whole.is_empty() && whole.bytes().all(|byte| byte.is_ascii_digit()) {
        true => format!("0{}", whole.trim_start_matches('0')),
        false => id.to_lowercase(),
    }
}

pub(crate) fn is_same_id(a: &str, b: &str) -> bool {
    id_key(a) == id_key(b)
}

/// The ids in a submitter's, which has one for each member of a group.
pub(crate) fn ids_in(id: &str) -> impl Iterator<Item = &str> {
    id.split(", ")
}

/// Whether `id` is like `1.23E+11`.
fn is_rounded(id: &str) -> bool {
    id.to_lowercase().contains("e+")
}

impl<'a> Person<'a> {
    /// One person for each id in a submitter's `id`, or else one without any.
    pub(crate) fn members(name: &'a str, id: Option<&'a str>) -> Vec<Self> {
        let with = |id| Self { name, id, is_from_download: true };
        id.map_or_else(|| vec![with(None)], |all| ids_in(all).map(Some).map(with).collect())
    }

    /// Whether the `row` that has their id in this `column` cannot be theirs, since their name is
    /// in other rows. The course system's own id, in its own column, outweighs any name.
    fn is_contradicted(self, column: usize, row: usize, named: &[usize]) -> bool {
        !(named.is_empty() || named.contains(&row) || self.is_from_download && column == 0)
    }
}

impl<'a> From<&'a Student> for Person<'a> {
    fn from(student: &'a Student) -> Self {
        Self { name: &student.name, id: student.first_id(), is_from_download: false }
    }
}
