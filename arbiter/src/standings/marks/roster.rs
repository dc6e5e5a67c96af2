//! Comparing a class's marks with its roster.

use super::{Mark, Marks};
use crate::gradebook::{LeftOut, Match, Person, Student, match_people};

/// What is known of whose a mark is.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Owner {
    /// Whether the work came with an id.
    pub(super) has_id: bool,
    /// Its students on the roster.
    pub(super) listed: Vec<Student>,
    /// Why there is no telling who on the roster it is.
    pub(super) ambiguity: Option<String>,
}

impl Marks {
    /// Finds each mark's students on the `roster`, and returns those who are left.
    pub(super) fn compare_with<'a>(&mut self, roster: &'a [Student]) -> Vec<&'a Student> {
        if roster.is_empty() {
            return Vec::new();
        }
        let members = self.marks.iter().enumerate().flat_map(|(at, mark)| {
            Person::members(&mark.name, mark.id.as_deref()).into_iter().map(move |it| (at, it))
        });
        let (owners, people): (Vec<_>, Vec<_>) = members.unzip();
        let found = match_people(&people, roster);
        for (&person, found) in people.iter().zip(&found) {
            self.not_on_roster.extend(match found {
                Match::Found(_) => None,
                Match::Missing => Some(LeftOut::new(person, None)),
                Match::Ambiguous(why) => Some(LeftOut::new(person, Some(why.clone()))),
            });
        }
        let mut has_work = vec![false; roster.len()];
        for (at, found) in owners.into_iter().zip(found) {
            match found {
                Match::Found(rows) => rows.into_iter().for_each(|row| {
                    has_work[row] = true;
                    self.marks[at].add_student(&roster[row]);
                }),
                Match::Missing => {}
                Match::Ambiguous(why) => self.marks[at].owner.ambiguity = Some(why),
            }
        }
        roster.iter().zip(has_work).filter(|(_, has_work)| !has_work).map(|it| it.0).collect()
    }
}

impl Mark {
    /// Makes it the mark of this `student` too, whose id it takes if the work came with none.
    pub(super) fn add_student(&mut self, student: &Student) {
        self.owner.listed.push(student.clone());
        let ids: Vec<_> = self.owner.listed.iter().filter_map(Student::first_id).collect();
        if !self.owner.has_id && !ids.is_empty() {
            self.id = Some(ids.join(", "));
        }
    }
}
