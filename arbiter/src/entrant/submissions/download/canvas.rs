//! Canvas's download: one file for each upload, as its `lib/content_zipper.rb` names them.
//!
//! Canvas calls a student's second `bot.py` `bot-1.py`, and from the eighth copy on it adds a UUID
//! instead. But `part-1.py` or `book-11.txt` may be the student's own name for a file. Whichever
//! reading is taken, every file is kept.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::Path;

use super::label::{Label, Place, is_file_name};
use crate::config::Submitter;
use crate::entrant::submissions::tidy::{is_archive, is_program, is_report};

/// Where a file goes that a later one has replaced. Being hidden, it is neither built nor hashed.
const REPLACED: &str = ".replaced";
/// The numbers that Canvas adds to a name.
const COPY_NUMBERS: RangeInclusive<u8> = 1..=7;
const ANONYMOUS_ID_CHARS: usize = 5;
/// The pages that stand for a link and for a text entry.
const PAGES: [&str; 2] = ["link.html", "text.html"];

/// One file that a student uploaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Upload {
    /// Canvas's id for the upload. A later upload has a higher one.
    attachment: u64,
    pub(super) file: String,
}

/// `name[_LATE]_userid_attachmentid_file`.
pub(super) fn upload(child: &str) -> Option<Label> {
    let parts: Vec<&str> = child.split('_').collect();
    let at = (1..parts.len().saturating_sub(2))
        .find(|&at| number(parts[at]).and(number(parts[at + 1])).is_some())?;
    Some(of_user(&parts[..at], parts[at], place(&parts[at + 1..])?))
}

/// `name[_LATE]_userid_link.html`, or the same with `text.html`.
pub(super) fn page(child: &str) -> Option<Label> {
    match &child.split('_').collect::<Vec<_>>()[..] {
        [who @ .., id, page] if !who.is_empty() && number(id).is_some() => {
            Some(of_user(who, id, place(&[page])?)).filter(|_| upload(child).is_none())
        }
        _ => None,
    }
}

/// Under anonymous grading, `[LATE_]anon_id` stands for the name and the user.
pub(super) fn anonymous(child: &str) -> Option<Label> {
    let (on_time, late) = child.strip_prefix("LATE_").map_or((child, false), |rest| (rest, true));
    let (id, rest) = on_time.strip_prefix("anon_")?.split_once('_')?;
    let is_id = id.len() == ANONYMOUS_ID_CHARS && id.chars().all(|c| c.is_ascii_alphanumeric());
    Some(Label {
        key: format!("canvas anonymous {id}"),
        name: format!("anon_{id}"),
        submitter: Some(Submitter::new(id, late)),
        place: place(&rest.split('_').collect::<Vec<_>>()).filter(|_| is_id)?,
    })
}

fn of_user(who: &[&str], id: &str, place: Place) -> Label {
    let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
    let name = who.iter().copied().filter(|part| !is_late(part)).collect::<Vec<_>>().join("_");
    let submitter = Some(Submitter::new(id, who[1..].last().is_some_and(is_late)));
    // What looks like an id may be a year, which the whole class shares.
    Label { key: format!("canvas {id} {name}"), name, submitter, place }
}

/// The place of a file, from the parts of its name that follow the user.
fn place(parts: &[&str]) -> Option<Place> {
    match parts {
        [page] if PAGES.contains(page) => Some(Place::File((*page).into())),
        [attachment, file @ ..] => {
            let file = Some(file.join("_")).filter(|file| is_file_name(file))?;
            Some(Place::Upload(Upload { attachment: number(attachment)?, file }))
        }
        [] => None,
    }
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok()
}

/// The path of each of one student's `uploads`, which come with their text if they are source.
///
/// A suffix is taken for Canvas's if an earlier upload has the name without it, or if no other name
/// differs from this one in its suffix alone. It never is if another file uses the whole name.
pub(super) fn paths(uploads: &BTreeMap<Upload, String>) -> BTreeMap<Upload, Vec<String>> {
    let mut spellings = BTreeMap::<String, BTreeSet<&str>>::new();
    for Upload { file, .. } in uploads.keys() {
        let plain = Suffixed::of(file).map_or(file.clone(), |name| name.plain());
        spellings.entry(plain).or_default().insert(file);
    }
    let mut latest = BTreeMap::<String, &Upload>::new();
    let mut paths = BTreeMap::new();
    for upload in uploads.keys() {
        let is_renamed = |name: &Suffixed<'_>| {
            let plain = name.plain();
            name.may_be_renamed()
                && (is_uuid(name.suffix)
                    || latest.contains_key(&plain)
                    || spellings[&plain].len() == 1)
                && !uploads.iter().any(|(other, text)| other != upload && name.is_used_in(text))
        };
        let renamed = Suffixed::of(&upload.file).filter(is_renamed);
        let name = renamed.map_or(upload.file.clone(), |name| name.plain());
        paths.insert(upload.clone(), vec![name.clone()]);
        if let Some(old) = latest.insert(name, upload) {
            let kept_as = format!("{}_{}", old.attachment, old.file);
            paths.insert(old.clone(), vec![REPLACED.into(), kept_as]);
        }
    }
    paths
}

/// A name of the form `STEM-SUFFIX.EXTENSION`, whose suffix is a small number or a UUID.
struct Suffixed<'a> {
    stem: &'a str,
    suffix: &'a str,
    /// With its dot. It may be compound, as `.json.gz` is, or empty.
    extension: &'a str,
}

impl<'a> Suffixed<'a> {
    fn of(file: &'a str) -> Option<Self> {
        let is_extension = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphabetic())
                && part.chars().all(|c| c.is_ascii_alphanumeric())
        };
        let mut end = file.rfind('.').unwrap_or(file.len());
        while let Some(dot) = file[..end].rfind('.').filter(|dot| is_extension(&file[dot + 1..end]))
        {
            end = dot;
        }
        let (front, extension) = file.split_at(end);
        let uuid_at = front.rmatch_indices('-').nth(4).filter(|(at, _)| is_uuid(&front[at + 1..]));
        let at = uuid_at.map(|(at, _)| at).or(front.rfind('-'))?;
        let name = Self { stem: &front[..at], suffix: &front[at + 1..], extension };
        let is_suffix =
            name.suffix.len() <= 2 && number(name.suffix).is_some() || is_uuid(name.suffix);
        // What is left must be neither hidden nor empty.
        (!name.stem.trim_matches('.').is_empty() && is_suffix).then_some(name)
    }

    /// An older Canvas counts on past 7. Only in a data file's name is that likelier the student's.
    fn may_be_renamed(&self) -> bool {
        let plain = self.plain();
        let is_data = ![is_program, is_report, is_archive].iter().any(|is| is(Path::new(&plain)));
        let is_counted = |count| COPY_NUMBERS.contains(&count) && self.suffix.len() == 1;
        !is_data || is_uuid(self.suffix) || self.suffix.parse().is_ok_and(is_counted)
    }

    fn plain(&self) -> String {
        [self.stem, self.extension].concat()
    }

    /// Whether source `text` has this name, or puts it together, as `f"book-{size}.txt"` does.
    fn is_used_in(&self, text: &str) -> bool {
        text.match_indices(&format!("{}-", self.stem)).any(|(at, front)| {
            let (before, rest) = (&text[..at], &text[at + front.len()..]);
            let is_whole = |rest: &str| {
                rest.starts_with(['"', '\''])
                    || !self.extension.is_empty() && rest.starts_with(self.extension)
            };
            let line = rest.lines().next().unwrap_or_default();
            let is_put_together = rest.starts_with(['{', '%', '$', '"', '\''])
                && !self.extension.is_empty()
                && line.contains(self.extension);
            !before.ends_with(char::is_alphanumeric)
                && (is_put_together || rest.strip_prefix(self.suffix).is_some_and(is_whole))
        })
    }
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}
