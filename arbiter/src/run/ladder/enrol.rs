//! Matching a ladder's roster, its members and the work in a download to one another.

use std::collections::HashSet;

use crate::config::Submitter;
use crate::entrant::Entrant;
use crate::error::{Error, refuse};
use crate::gradebook::{Match, Person, match_people};
use crate::record::{Members, SetAside};
use crate::run::Plan;
use crate::text::Inert;

impl Plan {
    /// Makes members of the roster's students, and gives a download's work the name of the member
    /// whose it is, so that it is one player with their uploads.
    pub(super) fn enrol(&mut self, members: &mut Members) -> Result<(), Error> {
        let mut seen = HashSet::new();
        let mut without_id = self.roster.iter().filter(|student| student.first_id().is_none());
        if let Some(student) = without_id.find(|student| !seen.insert(&student.name)) {
            refuse!(
                "the roster has {} twice, so their links could be mixed up. Give it an id column.",
                Inert(&student.name)
            );
        }
        let handed_in = self.entrants.iter().map(|it| &it.entry).filter(|entry| entry.submission);
        let works = handed_in.map(|entry| (&entry.name, entry.submitter.as_ref()));
        let works = works.chain(self.set_aside.iter().map(|it| (&it.name, it.submitter.as_ref())));
        // A group goes by its first member.
        let people =
            works.map(|(name, submitter)| Person::members(name, submitter.map(|it| &*it.id))[0]);
        let people: Vec<_> = people.collect();
        let found = match_people(&people, &self.roster);
        for (person, found) in people.iter().zip(&found) {
            let earlier = members
                .members
                .iter_mut()
                .find(|it| it.name == person.name && it.student.is_none());
            if let (Some(member), Match::Found(rows)) = (earlier, found) {
                member.student = Some(self.roster[rows[0]].clone());
            }
        }
        let listed = self.entrants.iter().map(|it| &it.entry).filter(|entry| !entry.submission);
        let names =
            members.enrol(&self.roster, &Vec::from_iter(listed.clone().map(|it| &*it.name)));
        if let Some(entry) = listed.clone().find(|entry| names.contains(&entry.name)) {
            refuse!(
                "a student of the ladder is called {}. Give the engine another name.",
                entry.name
            );
        }

        let mut found = found.into_iter();
        let mut rename = |name: &mut String, submitter: &mut Option<Submitter>| match found.next() {
            Some(Match::Found(rows)) => {
                // A group that was known by its name is known by its members' ids from here on.
                if let (Some(submitter), 2..) = (submitter, rows.len()) {
                    let ids = rows.iter().filter_map(|&row| self.roster[row].first_id());
                    submitter.id = Submitter::of_group(ids).map(|it| it.id).unwrap_or_default();
                }
                name.clone_from(&names[rows[0]]);
                Ok(())
            }
            Some(Match::Ambiguous(why)) => {
                Err(format!("the roster cannot tell whose it is: {why}"))
            }
            _ => Ok(()),
        };
        let mut unclaimed = Vec::new();
        self.entrants.retain_mut(|Entrant { entry, .. }| {
            let Some(Err(why)) =
                entry.submission.then(|| rename(&mut entry.name, &mut entry.submitter))
            else {
                return true;
            };
            unclaimed.push(SetAside {
                name: entry.name.clone(),
                why,
                submitter: entry.submitter.clone(),
            });
            false
        });
        self.set_aside
            .iter_mut()
            .for_each(|aside| drop(rename(&mut aside.name, &mut aside.submitter)));
        self.set_aside.extend(unclaimed);
        Ok(())
    }
}
