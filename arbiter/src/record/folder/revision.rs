//! Telling that a run has changed, or is being played, without reading it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use super::events::EVENTS;
use super::{Folder, MANIFEST, journal};
use crate::process::os;

impl Folder {
    /// A number that changes when the run at `path` does. It reads no file's contents.
    #[doc(hidden)]
    pub fn revision(path: &Path) -> u64 {
        let mut hasher = DefaultHasher::new();
        for file in
            journal::all_in(path).into_iter().chain([MANIFEST, EVENTS].map(|it| path.join(it)))
        {
            let stamp = fs::metadata(&file).ok().map(|about| (about.len(), about.modified().ok()));
            (file, stamp).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Whether an arbiter is playing in the run at `path`, if the file system can tell.
    #[doc(hidden)]
    pub fn is_live(path: &Path) -> Option<bool> {
        let journals = journal::all_in(path).into_iter().filter(|journal| journal.exists());
        let answers: Vec<_> = journals.map(|journal| os::has_writer(&journal)).collect();
        answers
            .contains(&Some(true))
            .then_some(true)
            .or((!answers.contains(&None)).then_some(false))
    }
}
