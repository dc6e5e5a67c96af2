//! `members.json`: each student's alias and the secret of their link, and the secret of the staff's.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::aliases::draw_alias;
use super::secret::Secret;
use super::{Folder, upload_path};
use crate::config::Submitter;
use crate::error::{Error, refuse};
use crate::gradebook::{Student, is_same_id};
use crate::text::{excerpt, numbered, replace_private_file};

const MEMBERS: &str = "members.json";
/// Within what a submission's name may be, with room for a number.
const MAX_NAME_BYTES: usize = 90;

/// Who is who in a run's pages.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Members {
    /// The secret of the staff's link.
    pub staff: Secret,
    /// What is mixed into the ids that the pages give games.
    salt: Secret,
    /// The port that the run was last served on, which links that were handed out may have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// Everybody who is not staff, and ever was a member.
    pub members: Vec<Member>,
}

/// A student, or an entrant that is not staff.
#[derive(Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// The name of their entrants.
    pub name: String,
    /// What others know them as. It has only small ASCII letters, digits and hyphens.
    pub alias: String,
    /// The secret of their link.
    pub secret: Secret,
    /// Their row of the roster, if they came from one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student: Option<Student>,
    /// Whether the roster no longer has them, so that their link is shut.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_left: bool,
}

impl Folder {
    /// The run's members. Each entrant that is not staff is made one, if it is none yet.
    #[doc(hidden)]
    pub fn members(&self) -> Result<Members, Error> {
        let (mut members, run) = (Members::of_ladder(&self.path)?, self.manifest());
        let players = run.entrants.iter().filter(|entry| !entry.staff).map(|entry| &*entry.name);
        if members.admit(players.chain(run.set_aside.iter().map(|aside| &*aside.name))) {
            members.write(&self.path)?;
        }
        Ok(members)
    }
}

impl Members {
    fn new() -> Self {
        Self { staff: Secret::draw(), salt: Secret::draw(), port: None, members: Vec::new() }
    }

    /// The same members and aliases for another run, where no link of this one opens anything.
    pub(crate) fn with_new_secrets(self) -> Self {
        let renew = |member| Member { secret: Secret::draw(), ..member };
        Self { members: self.members.into_iter().map(renew).collect(), ..Self::new() }
    }

    pub(crate) fn salt(&self) -> String {
        self.salt.to_string()
    }

    /// The members of the run in `folder`, which may have none yet.
    pub(crate) fn read(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(MEMBERS);
        let found = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice::<Self>(&bytes).map_err(|why| why.to_string()),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::new()),
            Err(error) => Err(error.to_string()),
        };
        found
            .and_then(Self::checked)
            .or_else(|why| refuse!("cannot read {}: {why}", path.display()))
    }

    /// As [`read`](Self::read), but refuses a ladder that has uploads and has lost its members.
    pub(crate) fn of_ladder(folder: &Path) -> Result<Self, Error> {
        if !Self::exist_in(folder) && upload_path(folder, 1).exists() {
            refuse!(
                "{} is missing, and only it says whose each upload is. Restore it from a backup.",
                folder.join(MEMBERS).display()
            );
        }
        Self::read(folder)
    }

    /// An alias becomes a part of links and of files' names, and the file may have been edited.
    fn checked(self) -> Result<Self, String> {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
        let mut seen = HashSet::new();
        let mut aliases = self.members.iter().map(|member| member.alias.as_str());
        match aliases.find(|it| it.is_empty() || !it.chars().all(is_plain) || !seen.insert(*it)) {
            Some(alias) => {
                Err(format!("the alias {alias:?} is repeated, or has more than a-z, 0-9 and -"))
            }
            None => Ok(self),
        }
    }

    pub(crate) fn write(&self, folder: &Path) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(self).unwrap_or_default() + "\n";
        replace_private_file(&folder.join(MEMBERS), json.as_bytes())
    }

    /// Whether the run in `folder` has its members yet.
    pub(crate) fn exist_in(folder: &Path) -> bool {
        folder.join(MEMBERS).exists()
    }

    /// The member whose entrants have this `name`.
    pub fn called(&self, name: &str) -> Option<&Member> {
        self.members.iter().find(|member| member.name == name)
    }

    /// Makes members of those of the `names` that are none. Returns whether there were any.
    pub(crate) fn admit<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> bool {
        let before = self.members.len();
        let mut known: HashSet<String> = self.members.iter().map(|it| it.name.clone()).collect();
        names
            .filter(|name| known.insert((*name).into()))
            .for_each(|name| _ = self.add(name.into()));
        self.members.len() > before
    }

    /// Makes the members those of the `roster`, and returns the name of each of its students. A
    /// student stays the same member for as long as their id stays, or with no id, their name. No
    /// newcomer gets one of the `reserved` names.
    pub(crate) fn enrol(&mut self, roster: &[Student], reserved: &[&str]) -> Vec<String> {
        let mut claimed = HashSet::new();
        let mut found = vec![None; roster.len()];
        for is_same in [Member::has_id_of, Member::has_name_of] {
            for (student, found) in roster.iter().zip(&mut found).filter(|it| it.1.is_none()) {
                let mut free = (0..self.members.len()).filter(|at| !claimed.contains(at));
                *found = free.find(|&at| is_same(&self.members[at], student));
                claimed.extend(*found);
            }
        }
        self.members.iter_mut().for_each(|member| member.has_left = member.student.is_some());
        let enrol = |(student, found): (&Student, Option<usize>)| {
            let at = found.unwrap_or_else(|| {
                let wanted =
                    if student.name.is_empty() { student.label() } else { student.name.clone() };
                let wanted = excerpt(wanted, MAX_NAME_BYTES);
                let is_free =
                    |name: &String| self.called(name).is_none() && !reserved.contains(&&**name);
                let name = numbered(&wanted).find(is_free);
                self.add(name.unwrap_or_default())
            });
            let member = &mut self.members[at];
            (member.student, member.has_left) = (Some(student.clone()), false);
            member.name.clone()
        };
        roster.iter().zip(found).map(enrol).collect()
    }

    fn add(&mut self, name: String) -> usize {
        let alias = draw_alias(|alias| self.members.iter().all(|member| member.alias != alias));
        let secret = Secret::draw();
        self.members.push(Member { name, alias, secret, student: None, has_left: false });
        self.members.len() - 1
    }

    /// What the uploads of the member called `name` are to say of who handed them in. A roster's
    /// number is left for the marks to find by name, unless it is the course system's own, or their
    /// name is shared or has changed.
    pub(crate) fn submitter(&self, name: &str) -> Option<Submitter> {
        let student = self.called(name)?.student.as_ref()?;
        let students = self.members.iter().filter_map(|member| member.student.as_ref());
        let has_namesake = students.filter(|other| other.name == student.name).count() > 1;
        let needs_id = has_namesake || student.name != name || !student.id.is_empty();
        let id = student.first_id().filter(|_| needs_id)?;
        Some(Submitter::new(id, false))
    }
}

impl Member {
    /// Their id on the roster.
    pub fn id(&self) -> Option<&str> {
        self.student.as_ref()?.first_id()
    }

    fn has_id_of(&self, student: &Student) -> bool {
        let Some(own) = &self.student else { return false };
        let same = |a: Option<&str>, b: Option<&str>| {
            a.zip(b).is_some_and(|(a, b)| a == b || is_same_id(a, b))
        };
        // Numbers of another kind can be equal by chance, as when a roster is exported another way.
        own.id.is_empty() == student.id.is_empty() && same(own.first_id(), student.first_id())
    }

    /// Whether they have the student's name, and no id of the same kind that differs.
    fn has_name_of(&self, student: &Student) -> bool {
        let Some(own) = &self.student else { return self.name == student.name };
        let have_ids = own.first_id().and(student.first_id()).is_some();
        own.name == student.name && !(have_ids && own.id.is_empty() == student.id.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn student(name: &str, id: &str) -> Student {
        Student { name: name.into(), id: id.into(), ..Student::default() }
    }

    #[test]
    fn a_student_keeps_their_name_and_link_through_changes_to_the_roster() {
        let mut all = Members::new();
        let first =
            [student("Ann", "1"), student("Ann", "2"), student("Bob", ""), student("easy", "4")];
        assert_eq!(all.enrol(&first, &["easy"]), ["Ann", "Ann-2", "Bob", "easy-2"]);
        let link = all.members[1].secret.to_string();
        let later = [student("Ann", "9"), student("Bob", "3"), student("Ann Lee", "002")];
        assert_eq!(all.enrol(&later, &["easy"]), ["Ann-3", "Bob", "Ann-2"]);
        assert_eq!(all.members[1].secret.to_string(), link);
        assert!(all.members.iter().map(|it| it.has_left).eq([true, false, false, true, false]));
    }
}
