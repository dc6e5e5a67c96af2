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

/// `name` as one short, visible part of a path. Stored runs find their files by it, so it cannot
/// change.
pub(crate) fn file_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || " -_".contains(c) { c } else { '_' };
    let name: String = name.chars().take(50).map(plain).collect();
    Some(name.trim_matches([' ', '-'])).filter(|name| !name.is_empty()).unwrap_or("_").into()
}

/// As [`file_name`], and never a name that Windows keeps for a device, whatever its extension.
pub(crate) fn portable_file_name(name: &str) -> String {
    let name = file_name(name);
    let upper = name.to_ascii_uppercase();
    let port = upper.strip_prefix("COM").or(upper.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL"].contains(&upper.as_str())
        || port.is_some_and(|port| port.chars().count() == 1 && "0123456789¹²³".contains(port));
    if is_device { name + "_" } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_names_of_windows_devices_are_changed() {
        let names = ["con", " Nul ", "COM1", "lpt²", "com", "com12", "conrad", "aux.c"];
        let wanted = ["con_", "Nul_", "COM1_", "lpt²_", "com", "com12", "conrad", "aux_c"];
        assert_eq!(names.map(portable_file_name), wanted);
    }
}
