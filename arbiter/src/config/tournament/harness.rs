//! The keys `harness` and `student_file`.

use std::path::{Component, Path, PathBuf};

use crate::error::{Error, refuse};

/// Where the staff's files are, and what they need of each student.
pub(crate) struct HarnessPaths {
    pub(crate) folder: PathBuf,
    /// The path that the student's file has among the staff's, if the tournament file says.
    pub(crate) student_file: Option<PathBuf>,
}

impl HarnessPaths {
    /// The harness in `folder`, which every student gets, and so may not hold the `submissions`.
    pub(super) fn new(folder: PathBuf, submissions: Option<&Path>) -> Result<Self, Error> {
        let shown = folder.display();
        let real = |path: &Path| path.canonicalize().ok();
        let both = real(&folder).zip(submissions.and_then(real));
        if !folder.is_dir() {
            refuse!("there is no folder {shown}. A harness is a folder, with an engine.toml.");
        } else if !folder.join("engine.toml").is_file() {
            refuse!(
                "{shown} has no engine.toml, which says how each submission is built and run.\n\
                 Add one, with a line such as: run = \"python3 main.py\""
            );
        } else if both.is_some_and(|(a, b)| a.starts_with(&b) || b.starts_with(&a)) {
            refuse!(
                "the harness and the submissions are one inside the other. Put them side by side."
            );
        }
        Ok(Self { folder, student_file: None })
    }

    pub(super) fn set_student_file(&mut self, text: &Path) -> Result<(), Error> {
        let file: PathBuf = text.components().filter(|part| *part != Component::CurDir).collect();
        let is_inside = file.components().all(|part| matches!(part, Component::Normal(_)));
        if !is_inside || file.file_name().is_none() {
            refuse!("give a path within the submission, such as \"player.py\"");
        } else if self.folder.join(&file).exists() {
            refuse!(
                "the harness has a {} of its own, which would replace every student's. Move it out.",
                file.display()
            );
        }
        self.student_file = Some(file);
        Ok(())
    }
}
