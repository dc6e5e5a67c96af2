//! The three kinds of sandbox, and what each leaves open.

use serde::{Deserialize, Serialize};

/// What keeps a sandboxed program from other files and processes. Seccomp does the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Walls {
    /// Landlock, which Linux has from 5.13.
    #[default]
    Landlock,
    /// User, mount and process namespaces.
    Namespaces,
    /// A user id for each program, and file permissions. It takes root.
    UserIds,
}

/// Something that one kind of [`Walls`] does not stop, and another does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Gap {
    /// Its identifier, which never changes.
    pub name: &'static str,
    /// What an engine can do, for a person.
    pub title: &'static str,
}

const FILE_METADATA: Gap = Gap {
    name: "file_metadata",
    title: "learn whether a path exists, and a file's size and times",
};
const PUBLIC_FILES: Gap = Gap {
    name: "public_files",
    title: "read, run or write what every user may, but for its rivals and the run",
};
const COMMAND_LINES: Gap =
    Gap { name: "command_lines", title: "read every process's command line, and so a --seed" };

impl Walls {
    /// Every kind, in the order in which they are tried.
    pub(crate) const ALL: [Self; 3] = [Self::Landlock, Self::Namespaces, Self::UserIds];

    /// Their name among a record's protections.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Landlock => "landlock",
            Self::Namespaces => "namespaces",
            Self::UserIds => "user_ids",
        }
    }

    /// What they are, for a person.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Landlock => "Landlock",
            Self::Namespaces => "user and mount namespaces",
            Self::UserIds => "a user id for each engine",
        }
    }

    /// What they do not stop.
    pub const fn gaps(self) -> &'static [Gap] {
        match self {
            Self::Landlock => &[FILE_METADATA],
            Self::Namespaces => &[],
            Self::UserIds => &[FILE_METADATA, PUBLIC_FILES, COMMAND_LINES],
        }
    }
}
