//! Grouping the files of a class's download by the student who handed them in.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::canvas::{self, Upload};
use super::container::{Contents, Item};
use crate::text::excerpt;

const MAX_NAME_BYTES: usize = 100;

/// One student's files, with paths relative to their submission.
pub(super) struct Handin {
    /// Identifies the student, and is the same in every download of the class.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) items: Vec<Item>,
}

/// What the name of a top-level file or folder in a download says.
#[derive(Debug, PartialEq, Eq)]
struct ParsedName {
    key: String,
    name: String,
    /// The student's own name for the file, if the course system has kept it.
    file: Option<String>,
    /// Replaces `file` for a file from Canvas, which may have renamed it.
    upload: Option<Upload>,
}

/// Groups `items` by student, in order of name.
pub(super) fn group(mut items: Vec<Item>) -> Vec<Handin> {
    items.retain(|item| {
        item.path.first().is_some_and(|child| child == ".." || !child.starts_with('.'))
    });
    while is_wrapped(&items) {
        items.iter_mut().for_each(|item| drop(item.path.remove(0)));
        items.retain(|item| !item.path.is_empty());
    }
    let parse = |item: Item| (ParsedName::of(&item.path[0], is_in_folder(&item)), item);
    let parsed: Vec<_> = items.into_iter().map(parse).collect();
    let mut uploads = BTreeMap::<String, BTreeSet<Upload>>::new();
    for (ParsedName { key, upload, .. }, _) in &parsed {
        uploads.entry(key.clone()).or_default().extend(upload.clone());
    }
    let paths: BTreeMap<_, _> =
        uploads.iter().map(|(key, own)| (key, canvas::paths(own))).collect();
    let mut handins = BTreeMap::new();
    for (ParsedName { key, name, file, upload }, mut item) in parsed {
        let top = upload.map_or(Vec::from_iter(file), |upload| paths[&key][&upload].clone());
        item.path.splice(..1, top);
        let name = excerpt(name.trim(), MAX_NAME_BYTES);
        let name = if name.is_empty() { "unnamed".into() } else { name };
        handins
            .entry(key.clone())
            .or_insert(Handin { key, name, items: Vec::new() })
            .items
            .push(item);
    }
    let mut handins: Vec<Handin> = handins.into_values().collect();
    handins.sort_by_cached_key(|handin| handin.name.to_lowercase());
    handins
}

fn is_in_folder(item: &Item) -> bool {
    item.path.len() > 1 || matches!(item.contents, Contents::Folder)
}

/// Whether everything is in one folder that holds the class, rather than one student's work.
fn is_wrapped(items: &[Item]) -> bool {
    let Some(top) = items.first().map(|item| &item.path[0]) else { return false };
    let inside = || items.iter().filter(|item| item.path.len() > 1);
    let is_handin = |item: &Item| {
        let child = &item.path[1];
        item.path.len() > 2 && child != "src"
            || child.ends_with(".zip")
            || ParsedName::of_course_system(child).is_some()
    };
    let is_named_for_a_class =
        ["handin", "submission", "class"].iter().any(|word| top.to_lowercase().contains(word));
    items.iter().all(|item| item.path[0] == *top && is_in_folder(item))
        && ParsedName::of_course_system(top).is_none()
        && inside().all(|item| item.path[1] != "engine.toml")
        && (is_named_for_a_class || inside().any(is_handin))
}

impl ParsedName {
    fn of(child: &str, is_folder: bool) -> Self {
        Self::of_course_system(child).unwrap_or_else(|| {
            let stem =
                Path::new(child).file_stem().filter(|_| !is_folder).and_then(|stem| stem.to_str());
            let file = (!is_folder).then(|| child.into());
            Self { key: child.into(), name: stem.unwrap_or(child).into(), file, upload: None }
        })
    }

    fn of_course_system(child: &str) -> Option<Self> {
        Self::of_moodle(child).or_else(|| Self::of_canvas(child))
    }

    /// `Full Name_id_assignsubmission_file`, then perhaps `_`, then perhaps a file's name.
    fn of_moodle(child: &str) -> Option<Self> {
        let (who, rest) = child.split_once("_assignsubmission_")?;
        let (name, id) = who.rsplit_once('_').unwrap_or((who, who));
        let file = rest.split_once('_').map(|(_, file)| file).filter(|file| is_file_name(file));
        Some(Self {
            key: format!("moodle {id}"),
            name: name.into(),
            file: file.map(Into::into),
            upload: None,
        })
    }

    /// `name[_LATE]_userid_attachmentid_file`.
    fn of_canvas(child: &str) -> Option<Self> {
        let parts: Vec<&str> = child.split('_').collect();
        let number = |part: &str| part.parse::<u64>().ok();
        let at = (1..parts.len().saturating_sub(2))
            .find(|&at| number(parts[at]).and(number(parts[at + 1])).is_some())?;
        let name = parts[..at].iter().filter(|part| !part.eq_ignore_ascii_case("late"));
        let file = Some(parts[at + 2..].join("_")).filter(|file| is_file_name(file))?;
        let name = name.copied().collect::<Vec<_>>().join("_");
        Some(Self {
            // What looks like an id may be a year, which the whole class shares.
            key: format!("canvas {} {name}", parts[at]),
            name,
            file: None,
            upload: Some(Upload { attachment: number(parts[at + 1])?, file }),
        })
    }
}

fn is_file_name(text: &str) -> bool {
    !["", ".", ".."].contains(&text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(paths: &[&str]) -> Vec<String> {
        let item = |path: &&str| Item {
            path: path.split('/').map(Into::into).collect(),
            contents: Contents::ZipEntry(0),
        };
        let files = |handin: &Handin| {
            handin.items.iter().map(|item| item.path.join("/")).collect::<Vec<_>>()
        };
        group(paths.iter().map(item).collect())
            .iter()
            .map(|h| format!("{}: {}", h.name, files(h).join(" ")))
            .collect()
    }

    #[test]
    fn canvas_files_are_grouped_by_user_and_get_their_names_back() {
        let paths = [
            "doejo_LATE_17_902_Bot-1.java",
            "doejo_17_900_my_json.java",
            "doejo_18_901_Makefile-2",
        ];
        assert_eq!(grouped(&paths), ["doejo: Bot.java my_json.java", "doejo: Makefile"]);
    }

    #[test]
    fn canvas_files_that_a_student_numbered_keep_their_numbers() {
        let parts = ["a_1_10_main.py", "a_1_11_part-1.py", "a_1_12_part-2.py"];
        assert_eq!(grouped(&parts), ["a: main.py part-1.py part-2.py"]);
        let plain_comes_later = ["a_1_10_map-1.txt", "a_1_11_map.txt"];
        assert_eq!(grouped(&plain_comes_later), ["a: map-1.txt map.txt"]);
    }

    #[test]
    fn the_latest_canvas_file_of_a_name_counts_and_the_rest_are_kept_aside() {
        let paths = ["a_1_100_bot-2.py", "a_1_98_bot.py", "a_1_99_bot-1.py"];
        assert_eq!(grouped(&paths), ["a: bot.py .replaced/98_bot.py .replaced/99_bot-1.py"]);
    }

    #[test]
    fn a_date_in_two_names_does_not_make_them_one_student() {
        assert_eq!(grouped(&["a_2026_10_bot.py", "b_2026_10_bot.py"]), ["a: bot.py", "b: bot.py"]);
    }

    #[test]
    fn moodle_has_folders_or_flat_files() {
        let paths = [
            "Ann Ö_1_assignsubmission_file/bot.py",
            "Bo_B_2_assignsubmission_file_/a/bot.py",
            "Cy_3_assignsubmission_file_my_bot.py",
        ];
        assert_eq!(grouped(&paths), ["Ann Ö: bot.py", "Bo_B: a/bot.py", "Cy: my_bot.py"]);
    }

    #[test]
    fn a_wrapper_is_told_from_a_class_of_one() {
        assert_eq!(
            grouped(&["hw3/a/bot.py", "hw3/b.zip", "hw3/c.py"]),
            ["a: bot.py", "b: b.zip", "c: c.py"]
        );
        assert_eq!(grouped(&["a/bot.py", "a/src/board.py"]), ["a: bot.py src/board.py"]);
    }

    #[test]
    fn a_course_systems_name_cannot_lead_out_of_the_folder() {
        assert_eq!(
            grouped(&["a_1_2_../x", "b_3_assignsubmission_file_../x"]),
            ["a_1_2_..: x", "b: x"]
        );
    }
}
