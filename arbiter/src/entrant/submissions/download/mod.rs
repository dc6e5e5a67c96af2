//! Grouping the files of a class's download by the student who handed them in.

mod blackboard;
mod canvas;
mod gradescope;
mod label;
mod moodle;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use self::canvas::Upload;
use self::label::{Label, Place};
use super::container::Item;
use super::tidy::{is_archive, is_program};
use crate::config::Submitter;
use crate::error::Error;
use crate::text::excerpt;

const MAX_NAME_BYTES: usize = 100;
/// How much of one student's source is searched for the names of their other files.
const MAX_SEARCHED_BYTES: usize = 1 << 20;

/// Gives the contents of one of the download's files.
type Reader<'a> = dyn FnMut(&Item) -> Result<Vec<u8>, Error> + 'a;
/// Each file or folder at the top of the download, by name, with its first item.
type Children = BTreeMap<String, Item>;

/// One student's files, with paths relative to their submission.
pub(super) struct Handin {
    /// Identifies the student, and is the same in every download of the class.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) submitter: Option<Submitter>,
    pub(super) items: Vec<Item>,
}

impl Handin {
    pub(super) fn new(key: &str, name: &str, items: Vec<Item>) -> Self {
        let name = excerpt(name.trim(), MAX_NAME_BYTES);
        let name = if name.is_empty() { "unnamed".into() } else { name };
        Self { key: key.into(), name, submitter: None, items }
    }
}

/// Groups `items` by student, in order of name, for a run that has the `known` keys already.
pub(super) fn group(
    mut items: Vec<Item>,
    read: &mut Reader<'_>,
    known: &HashSet<String>,
) -> Result<Vec<Handin>, Error> {
    items.retain(|item| {
        item.path.first().is_some_and(|child| child == ".." || !child.starts_with('.'))
    });
    while is_wrapped(&items) {
        items.iter_mut().for_each(|item| drop(item.path.remove(0)));
        items.retain(|item| !item.path.is_empty());
    }
    let mut children = Children::new();
    for item in &items {
        children.entry(item.path[0].clone()).or_insert_with(|| item.clone());
    }
    let labels = labels(&children, read, known)?;
    let uploads = upload_paths(&children, &labels, read);
    let mut handins = BTreeMap::new();
    for mut item in items {
        let Some(Label { key, name, submitter, place }) = labels.get(&item.path[0]) else {
            continue;
        };
        let handin = handins.entry(key).or_insert_with(|| Handin::new(key, name, Vec::new()));
        if !handin.submitter.as_ref().is_some_and(|submitter| submitter.late) {
            handin.submitter.clone_from(submitter);
        }
        let top = match place {
            Place::Top => Vec::new(),
            Place::File(file) => vec![file.clone()],
            Place::Upload(upload) => uploads[&**key][upload].clone(),
            Place::LeftOut => continue,
        };
        item.path.splice(..1, top);
        handin.items.push(item);
    }
    let mut handins = moodle::merge_groups(handins.into_values().collect(), read, known);
    moodle::number_participants(&mut handins);
    handins.sort_by_cached_key(|handin| handin.name.to_lowercase());
    Ok(handins)
}

/// The label of each child that is a student's.
fn labels(
    children: &Children,
    read: &mut Reader<'_>,
    known: &HashSet<String>,
) -> Result<BTreeMap<String, Label>, Error> {
    let mut described = gradescope::labels(children, read)?;
    described.extend(blackboard::labels(children, read));
    let label = |(child, item): (&String, &Item)| {
        // The first release read only these names. A run that it began keeps its entrants.
        let basic = moodle::label(child).or_else(|| canvas::upload(child));
        let basic = basic.unwrap_or_else(|| Label::plain(child, item.is_in_folder()));
        let full = described.remove(child).or_else(|| canvas::anonymous(child));
        let label = match full.or_else(|| canvas::page(child)) {
            Some(full) if !known.contains(&basic.key) => full,
            Some(full) => Label { submitter: full.submitter, ..basic },
            None => basic,
        };
        (child.clone(), label)
    };
    Ok(children.iter().filter(|(child, _)| *child != gradescope::METADATA).map(label).collect())
}

/// By student's key, the path of each file from Canvas.
fn upload_paths<'a>(
    children: &Children,
    labels: &'a BTreeMap<String, Label>,
    read: &mut Reader<'_>,
) -> BTreeMap<&'a str, BTreeMap<Upload, Vec<String>>> {
    let mut students = BTreeMap::<&str, Vec<_>>::new();
    for (child, label) in labels {
        if let Place::Upload(upload) = &label.place {
            students.entry(&label.key).or_default().push((upload, &children[child]));
        }
    }
    let mut paths = |own: Vec<(&Upload, &Item)>| {
        let mut left = if own.len() > 1 { MAX_SEARCHED_BYTES } else { 0 };
        let with_text = |(upload, item): (&Upload, &Item)| {
            let is_source = is_program(upload.file.as_ref()) || upload.file.ends_with(".toml");
            // A file that cannot be read is reported when it is copied.
            let source = (is_source && left > 0).then(|| read(item).ok()).flatten();
            let source = source.as_deref().map_or(&[][..], |all| &all[..all.len().min(left)]);
            left -= source.len();
            (upload.clone(), String::from_utf8_lossy(source).into_owned())
        };
        canvas::paths(&own.into_iter().map(with_text).collect())
    };
    students.into_iter().map(|(key, own)| (key, paths(own))).collect()
}

/// Whether everything is in one folder that holds the class, rather than one student's work.
fn is_wrapped(items: &[Item]) -> bool {
    let Some(top) = items.first().map(|item| &item.path[0]) else { return false };
    let inside = || items.iter().filter(|item| item.path.len() > 1);
    let is_handin = |item: &Item| {
        let child = &item.path[1];
        item.path.len() > 2 && child != "src"
            || is_archive(Path::new(child))
            || is_from_course_system(child)
    };
    let is_named_for_a_class =
        ["handin", "submission", "class"].iter().any(|word| top.to_lowercase().contains(word));
    items.iter().all(|item| item.path[0] == *top && item.is_in_folder())
        && !is_from_course_system(top)
        && inside().all(|item| item.path[1] != "engine.toml")
        && (is_named_for_a_class || inside().any(is_handin))
}

fn is_from_course_system(child: &str) -> bool {
    let patterns = [moodle::label, canvas::upload, canvas::anonymous, canvas::page];
    patterns.iter().any(|label| label(child).is_some())
        || blackboard::is_attempt(child)
        || child == gradescope::METADATA
}
