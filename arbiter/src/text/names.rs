//! The names of entrants, and of the files that are named after them.

use crate::error::{Error, refuse};

const MAX_NAME_CHARS: usize = 200;

pub(crate) fn check_name(name: &str) -> Result<(), Error> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS {
        refuse!("a name has from 1 to {MAX_NAME_CHARS} characters");
    }
    Ok(())
}

/// The names to try in turn until one is free: `name`, `name-2`, `name-3` and so on.
pub fn numbered(name: &str) -> impl Iterator<Item = String> {
    std::iter::once(name.into()).chain((2..).map(move |number| format!("{name}-{number}")))
}

/// `name` as one short, visible part of a path, on any system.
pub(crate) fn file_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' };
    let name: String = name.chars().take(50).map(plain).collect();
    Some(name.trim_matches([' ', '-'])).filter(|name| !name.is_empty()).unwrap_or("_").into()
}
