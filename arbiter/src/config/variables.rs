//! Reading the environment variables that whoever runs a match gives to engines.

use std::env;
use std::path::{Component, Path, PathBuf};

use crate::error::{Error, refuse};
use crate::text::excerpt;

/// Linux starts no program with a variable of 128 KiB.
const MAX_BYTES: usize = 100_000;
const LOCATION_ENDINGS: [&str; 4] = ["PATH", "HOME", "ROOT", "PREFIX"];
#[rustfmt::skip]
const LOCATIONS: [&str; 7] = [
    "VIRTUAL_ENV", "PYTHONUSERBASE", "LD_PRELOAD", "PERL5LIB", "RUBYLIB", "PLTCOLLECTS",
    "NUGET_PACKAGES",
];

/// Whether the variable `name` lists where programs or libraries are, as `PYTHONPATH` does.
pub(crate) fn is_location(name: &str) -> bool {
    // The XDG folders hold the user's own settings and passwords.
    !name.starts_with("XDG_")
        && (LOCATIONS.contains(&name) || LOCATION_ENDINGS.iter().any(|end| name.ends_with(end)))
}

/// The file or folder that one entry of such a list names. In a class path, `lib/*` means the jars
/// in `lib`.
pub(crate) fn without_wildcard(entry: &Path) -> &Path {
    entry.parent().filter(|_| entry.ends_with("*")).unwrap_or(entry)
}

pub(super) fn parse_name(name: &str) -> Result<String, Error> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_plain || !name.starts_with(|first: char| !first.is_ascii_digit()) {
        refuse!(
            "{:?} is not a variable's name, which has only letters, digits and _, as in PYTHONPATH",
            excerpt(name, 100)
        );
    } else if ["HOME", "TMPDIR"].contains(&name) {
        refuse!(
            "{name} is each engine's own scratch folder. To let it read a folder, use read=PATH"
        );
    }
    Ok(name.into())
}

/// Reads `NAME=VALUE`. In a [location](is_location), a path that exists from `dir` is made absolute.
pub(super) fn parse_variable(text: &str, dir: &Path) -> Result<(String, String), Error> {
    let Some((name, value)) = text.split_once('=') else {
        refuse!(
            "give NAME=VALUE, not {:?}. To pass on a variable of your own, use keep_env",
            excerpt(text, 100)
        );
    };
    let name = parse_name(name)?;
    if value.contains('\0') || value.len() > MAX_BYTES {
        refuse!("the value of {name} must have no NUL character, and at most {MAX_BYTES} bytes");
    } else if !is_location(&name) {
        return Ok((name, value.into()));
    }
    // `/opt/bin:$PATH` is a shell's way to add to a list, and here a list is always added to.
    let itself = [format!("${name}"), format!("${{{name}}}")].map(PathBuf::from);
    let entries = env::split_paths(value).filter(|entry| !itself.contains(entry));
    match env::join_paths(entries.map(|entry| absolute(entry, dir))).map(|list| list.into_string())
    {
        Ok(Ok(list)) => Ok((name, list)),
        _ => refuse!("{name} cannot list a path in {}. Move it elsewhere", dir.display()),
    }
}

/// `entry` as seen from `dir`. Otherwise it is left to mean a path in the engine's folder, as `.` does.
fn absolute(entry: PathBuf, dir: &Path) -> PathBuf {
    if let (Ok(rest), Some(home)) = (entry.strip_prefix("~"), env::home_dir()) {
        return home.join(rest);
    }
    let named = without_wildcard(&entry);
    let is_relative = named.is_relative() && named.components().any(|it| it != Component::CurDir);
    match dunce::canonicalize(dir.join(named)) {
        Ok(path) if is_relative && named == entry => path,
        Ok(path) if is_relative => path.join("*"),
        _ => entry,
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_location_that_exists_beside_the_file_is_made_absolute() {
        let dir = tempfile::tempdir().unwrap();
        let root = dir.path().canonicalize().unwrap();
        std::fs::create_dir(root.join("lib")).unwrap();
        let value = |text| parse_variable(text, &root).unwrap().1;
        let lib = root.join("lib").display().to_string();
        assert_eq!(value("CLASSPATH=.:lib/*:out:$CLASSPATH:/x"), format!(".:{lib}/*:out:/x"));
        assert_eq!(value("JAVA_HOME=./lib"), lib);
        assert_eq!(value("MODE=lib"), "lib");
        assert_eq!(value("FLAGS=a=b:$FLAGS"), "a=b:$FLAGS");
        for text in ["PATH", "=1", "1A=1", "A B=1", "HOME=/", "A=\0"] {
            assert!(parse_variable(text, &root).is_err(), "{text}");
        }
    }
}
