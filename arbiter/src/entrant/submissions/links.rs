//! Links in a submission. None is ever followed or copied, and one that nothing needs is left out.

use std::path::Path;

use super::container::Contents;
use super::tidy::{has_program, is_program, is_report};
use crate::entrant::source::Tree;
use crate::error::{Error, refuse};
use crate::text::excerpt;

pub(super) const IS_LINK: &str = "is a link. Hand in the file itself.";
/// With more links than this, searching the sources for each would take too long.
const MAX_LINKS: usize = 50;
const DOCUMENTS: [&str; 4] = ["README", "LICENSE", "LICENCE", "CHANGELOG"];

/// What to make of the link `name`, which points to `target`.
pub(super) fn link(name: &str, target: &str) -> Contents {
    let leaves = target.is_empty() || target.starts_with(['/', '\\']) || target.contains("..");
    if leaves && !is_document(name.as_ref()) { Contents::Refused(IS_LINK) } else { Contents::Link }
}

fn is_document(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default();
    is_report(file) || DOCUMENTS.iter().any(|it| stem.eq_ignore_ascii_case(it)) && !is_program(file)
}

/// Refuses the work in `tree` if it may need one of the `links` that were left out of it.
pub(super) fn require_unused(links: &[String], tree: &Tree) -> Result<(), Error> {
    let name = |link: &str| link.rsplit('/').next().unwrap_or(link).to_owned();
    let is_needed = |link: &&String| {
        let (mut sources, name) = (tree.files.iter().filter(|file| is_program(file)), name(link));
        is_program(link.as_ref())
            || links.len() > MAX_LINKS
            || !has_program(tree)
            || sources.any(|file| tree.text(file).contains(&name))
    };
    match links.iter().filter(|link| !is_document(link.as_ref())).find(is_needed) {
        Some(link) => refuse!("{} {IS_LINK}", excerpt(link, 200)),
        None => Ok(()),
    }
}
