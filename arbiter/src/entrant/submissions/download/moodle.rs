//! Moodle's download, as its `mod/assign/classes/downloader.php` names the folders.

use std::collections::{BTreeMap, HashSet};

use sha2::{Digest, Sha256};

use super::label::{Label, Place, is_file_name};
use super::{Handin, Reader};
use crate::config::Submitter;

const KEY: &str = "moodle ";
/// Everybody's name under blind marking, in English.
const PARTICIPANT: &str = "Participant";

/// `Full Name_id_assignsubmission_file`, then perhaps `_`, then perhaps a file's name. A group has
/// its own name and id there, and the default group has no id.
pub(super) fn label(child: &str) -> Option<Label> {
    let (who, rest) = child.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').map_or((who, None), |(name, id)| (name, Some(id)));
    let file = rest.split_once('_').map(|(_, file)| file).filter(|file| is_file_name(file));
    Some(Label {
        key: format!("{KEY}{}", id.unwrap_or(who)),
        name: name.into(),
        submitter: id.map(|id| Submitter::new(id, false)),
        place: file.map_or(Place::Top, |file| Place::File(file.into())),
    })
}

/// Under blind marking everybody has one name. This adds their numbers, as Moodle's pages do.
pub(super) fn number_participants(handins: &mut [Handin]) {
    let is_blind = handins.len() > 2 && handins.iter().all(|it| it.name == handins[0].name);
    for handin in handins.iter_mut().filter(|handin| handin.key.starts_with(KEY)) {
        if let Some(Submitter { id, .. }) = &handin.submitter
            && (is_blind || handin.name.rsplit('-').next() == Some(PARTICIPANT))
        {
            handin.name = format!("{} {id}", handin.name);
        }
    }
}

/// Before version 4.1, each member has a copy of the group's files, under `Group-Full Name`. This
/// makes one handin of those, unless the run already has a member's key among the `known`.
pub(super) fn merge_groups(
    handins: Vec<Handin>,
    read: &mut Reader<'_>,
    known: &HashSet<String>,
) -> Vec<Handin> {
    // A name may have a hyphen of its own, but hardly every name in a class.
    if handins.iter().any(|it| !it.key.starts_with(KEY) || group_names(&it.name).next().is_none()) {
        return handins;
    }
    let hashes: Vec<_> = handins.iter().map(|handin| hash(handin, read)).collect();
    let is_group = |group: &&str| {
        let is_member = |&at: &usize| group_names(&handins[at].name).any(|name| name == *group);
        let members: Vec<usize> = (0..handins.len()).filter(is_member).collect();
        members.len() > 1
            && members.iter().all(|&at| hashes[at].is_some() && hashes[at] == hashes[members[0]])
            && members.iter().all(|&at| !known.contains(&handins[at].key))
    };
    let groups: Vec<Option<String>> =
        handins.iter().map(|it| group_names(&it.name).find(is_group).map(Into::into)).collect();
    let mut merged = BTreeMap::<String, Handin>::new();
    let is_shared = |group: &&String| groups.iter().flatten().filter(|it| it == group).count() > 1;
    for (mut handin, group) in handins.into_iter().zip(&groups) {
        if let Some(name) = group.as_ref().filter(is_shared) {
            (handin.key, handin.name) = (format!("{KEY}group {name}"), name.clone());
        }
        match merged.get_mut(&handin.key) {
            Some(group) => {
                let members = group.submitter.iter().chain(&handin.submitter);
                group.submitter = Submitter::of_group(members.map(|member| member.id.as_str()));
            }
            None => drop(merged.insert(handin.key.clone(), handin)),
        }
    }
    merged.into_values().collect()
}

/// What the group may be called, if `name` is a group's and then a person's. The longest is first.
fn group_names(name: &str) -> impl Iterator<Item = &str> {
    let is_person = |text: &str| text == PARTICIPANT || text.trim().contains(' ');
    let splits = name.rmatch_indices('-').map(|(at, _)| (&name[..at], &name[at + 1..]));
    splits.filter(move |(group, person)| !group.is_empty() && is_person(person)).map(|it| it.0)
}

/// A hash of the names and contents of a handin's files, if all can be read.
fn hash(handin: &Handin, read: &mut Reader<'_>) -> Option<Vec<u8>> {
    let mut hash = Sha256::new();
    for item in handin.items.iter().filter(|item| !item.is_folder()) {
        hash.update(item.path.join("/"));
        hash.update(Sha256::digest(read(item).ok()?));
    }
    Some(hash.finalize().to_vec())
}
