//! What is known of one file or folder at the top of a download.

use std::path::Path;

use super::canvas::Upload;
use crate::config::Submitter;

/// Whose a child of the download is, and where it goes in their submission.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Label {
    /// Identifies the student, and is the same in every download of the class. Runs store it.
    pub(super) key: String,
    pub(super) name: String,
    pub(super) submitter: Option<Submitter>,
    pub(super) place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// It is a folder, whose contents are the submission's.
    Top,
    /// It is a file, which the student called this.
    File(String),
    /// It is a file from Canvas, which may have renamed it.
    Upload(Upload),
    /// It is the course system's own file, or a part of an earlier attempt.
    LeftOut,
}

impl Label {
    /// The label of a child that no course system has named: it is one entrant, named after it.
    pub(super) fn plain(child: &str, is_folder: bool) -> Self {
        let stem = |name| Path::new(name).file_stem().and_then(|it| it.to_str()).unwrap_or(name);
        let (name, place) = match is_folder {
            true => (child, Place::Top),
            false if stem(child).to_ascii_lowercase().ends_with(".tar") => {
                (stem(stem(child)), Place::File(child.into()))
            }
            false => (stem(child), Place::File(child.into())),
        };
        Self { key: child.into(), name: name.into(), submitter: None, place }
    }
}

/// Whether `text` can be one part of a path.
pub(super) fn is_file_name(text: &str) -> bool {
    !["", ".", ".."].contains(&text) && !text.contains(['/', '\\', '\0'])
}
