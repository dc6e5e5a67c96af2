//! Giving each submission a name of its own, and the same one every time.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::{fs, io};

use super::download::Handin;
use super::is_copy_of;
use crate::error::{Error, refuse};
use crate::text::{numbered, replace_file};

/// Who has been given which name, so that a late namesake renames nobody.
const NAMES: &str = "names.json";

/// The keys of those who have a name in the folder of `copies`. [`assign`] reports a damaged file.
pub(super) fn known_keys(copies: &Path) -> HashSet<String> {
    let json = fs::read(copies.join(NAMES)).unwrap_or_default();
    let names: BTreeMap<String, String> = serde_json::from_slice(&json).unwrap_or_default();
    names.into_keys().collect()
}

/// The name for each handin's key: the one that the folder of `copies` knows it by, or else one
/// that nobody has and that is not `reserved`.
pub(super) fn assign(
    handins: &[Handin],
    copies: &Path,
    reserved: &[String],
) -> Result<BTreeMap<String, String>, Error> {
    let mut names = read(handins, copies)?;
    // One that has been withdrawn leaves its name free for what replaces it.
    names.retain(|key, _| handins.iter().any(|handin| handin.key == *key));
    let mut taken: HashSet<String> = names.values().chain(reserved).cloned().collect();
    for Handin { key, name, .. } in handins {
        let free = || numbered(name).find(|name| taken.insert(name.clone())).unwrap_or_default();
        names.entry(key.clone()).or_insert_with(free);
    }
    let failed = |error| Error::host(format!("create {}", copies.display()), &error);
    fs::create_dir_all(copies).map_err(failed)?;
    replace_file(&copies.join(NAMES), &serde_json::json!(names).to_string()).map(|()| names)
}

/// The names that have been given. Where their file is damaged or gone, namesakes could be swapped,
/// and with them their marks.
fn read(handins: &[Handin], copies: &Path) -> Result<BTreeMap<String, String>, Error> {
    let path = copies.join(NAMES);
    let folders = copies.read_dir().into_iter().flatten().flatten().filter(|it| it.path().is_dir());
    let folders: Vec<_> = folders.filter_map(|it| it.file_name().into_string().ok()).collect();
    let problem = match fs::read(&path).map(|json| serde_json::from_slice(&json)) {
        Ok(Ok(names)) => return Ok(names),
        Ok(Err(error)) => format!("is damaged ({error})"),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            format!("cannot be read ({error})")
        }
        Err(_) if !folders.is_empty() => "is gone".into(),
        Err(_) => return Ok(BTreeMap::new()),
    };
    // A namesake who has since been withdrawn has left a copy under a numbered name.
    let had_namesake = |name: &str| {
        let second = numbered(name).nth(1).unwrap_or_default();
        folders.iter().any(|folder| is_copy_of(folder, &second))
    };
    // Handins are in order of name.
    let shared = handins.chunk_by(|a, b| a.name.eq_ignore_ascii_case(&b.name));
    let shared = shared.filter(|all| all.len() > 1 || had_namesake(&all[0].name));
    let blanks: BTreeMap<_, _> = shared.flatten().map(|handin| (&handin.key, "NAME")).collect();
    if !blanks.is_empty() {
        refuse!(
            "{} {problem}, and only it tells apart the submissions that share a name.\n\
             Put it back, or write it anew with the name that each has in the standings: {}",
            path.display(),
            serde_json::json!(blanks)
        );
    }
    Ok(BTreeMap::new())
}
