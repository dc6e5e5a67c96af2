//! Comparing a class's marks with its roster.

use serde::Serializer;
use serde_json::json;

use super::Marks;
use crate::gradebook::{Match, Person, Student, match_people};

impl Marks {
    /// Gives the roster's id to each mark that has none, and notes who is in only one of the two.
    pub(super) fn compare_with(&mut self, roster: &[Student]) {
        if roster.is_empty() {
            return;
        }
        let members = self.marks.iter().enumerate().flat_map(|(at, mark)| {
            Person::members(&mark.name, mark.id.as_deref()).into_iter().map(move |it| (at, it))
        });
        let (owners, people): (Vec<_>, Vec<_>) = members.unzip();
        let mut has_work = vec![false; roster.len()];
        for (at, found) in owners.into_iter().zip(match_people(&people, roster)) {
            let mark = &mut self.marks[at];
            match found {
                Match::Found(rows) => {
                    rows.iter().for_each(|&row| has_work[row] = true);
                    let ids: Vec<_> =
                        rows.iter().filter_map(|&row| roster[row].first_id()).collect();
                    mark.id = mark.id.take().or((!ids.is_empty()).then(|| ids.join(", ")));
                }
                Match::Missing => self.not_on_roster.push(mark.name.clone()),
                Match::Ambiguous(why) => self.not_on_roster.push(format!("{}: {why}", mark.name)),
            }
        }
        self.not_on_roster.dedup();
        let idle = roster.iter().zip(has_work).filter(|(_, has_work)| !has_work);
        self.without_work = idle.map(|(student, _)| student.clone()).collect();
    }
}

pub(super) fn names_and_ids<S: Serializer>(students: &[Student], to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(students.iter().map(|it| json!({"name": it.name, "id": it.first_id()})))
}
