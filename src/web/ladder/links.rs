//! Whose each link is, and the list of links that the instructor hands out.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use bot_arbiter_core::internal::{Member, Members, Reader, Secret, replace_private_file};

use crate::export::cell;

/// The reader of each link that is open, by its secret's digest.
pub(super) struct Links(HashMap<String, Reader>);

impl Links {
    pub(super) fn of(all: &Members) -> Self {
        let members = present(all).map(|it| (it.secret.digest(), Reader::Member(it.name.clone())));
        Self(members.chain([(all.staff.digest(), Reader::Staff)]).collect())
    }

    pub(super) fn reader(&self, secret: &str) -> Option<Reader> {
        self.0.get(&Secret::digest_of(secret)).cloned()
    }
}

/// The members whose links are open.
pub(crate) fn present(all: &Members) -> impl Iterator<Item = &Member> + Clone {
    all.members.iter().filter(|member| !member.has_left)
}

/// Writes each member's name, alias and `link` to `path`, and their ids if the roster has any.
pub(crate) fn write_list(
    path: &Path,
    all: &Members,
    link: impl Fn(&Member) -> String,
) -> Result<()> {
    let columns = 3 + usize::from(present(all).any(|member| member.id().is_some()));
    let mut sheet = csv::Writer::from_writer(Vec::new());
    sheet.write_record(&["name", "alias", "link", "id"][..columns])?;
    for member in present(all) {
        let id = cell::id(member.id().unwrap_or_default());
        sheet.write_record(
            &[cell::text(&member.name), member.alias.clone(), link(member), id][..columns],
        )?;
    }
    Ok(replace_private_file(path, &sheet.into_inner()?)?)
}
