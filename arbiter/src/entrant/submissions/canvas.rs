//! Telling a number that Canvas added to a file's name from one that the student gave it.
//!
//! Canvas calls a second `bot.py` `bot-1.py`, but `part-1.py` and `part-2.py` may be two files of
//! one program. Whichever reading is taken, every file is kept.

use std::collections::{BTreeMap, BTreeSet};

/// Where a file goes that a later one has replaced. Being hidden, it is neither built nor hashed.
const REPLACED: &str = ".replaced";

/// One file that a student uploaded.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Upload {
    /// Canvas's id for the upload. A later upload has a higher one.
    pub(super) attachment: u64,
    pub(super) file: String,
}

/// The path of each of one student's `uploads` in the submission.
///
/// A number is taken for Canvas's if an earlier upload has the name without it, or if no other
/// name differs from this one in its number alone.
pub(super) fn paths(uploads: &BTreeSet<Upload>) -> BTreeMap<Upload, Vec<String>> {
    let mut spellings = BTreeMap::<String, BTreeSet<&str>>::new();
    for Upload { file, .. } in uploads {
        spellings.entry(without_number(file)).or_default().insert(file);
    }
    let mut latest = BTreeMap::<String, &Upload>::new();
    let mut paths = BTreeMap::new();
    for upload in uploads {
        let plain = without_number(&upload.file);
        let is_renamed = latest.contains_key(&plain) || spellings[&plain].len() == 1;
        let name = if is_renamed { plain } else { upload.file.clone() };
        paths.insert(upload.clone(), vec![name.clone()]);
        if let Some(old) = latest.insert(name, upload) {
            let kept_as = format!("{}_{}", old.attachment, old.file);
            paths.insert(old.clone(), vec![REPLACED.into(), kept_as]);
        }
    }
    paths
}

/// `bot.py` for `bot-1.py`, unless what is left would be hidden or no name at all.
fn without_number(file: &str) -> String {
    let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
    let is_count = |text: &str| text.len() <= 2 && text.parse::<u8>().is_ok();
    match stem.rsplit_once('-') {
        Some((plain, count)) if is_count(count) && !plain.trim_matches('.').is_empty() => {
            format!("{plain}{extension}")
        }
        _ => file.into(),
    }
}
