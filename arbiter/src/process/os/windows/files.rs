//! Locks and the names of programs. Windows has no execute permission.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::windows::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_CANT_RESOLVE_FILENAME, ERROR_EXE_MACHINE_TYPE_MISMATCH,
    ERROR_READ_FAULT, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_DELETE, FILE_SHARE_READ};

pub(crate) const PATH_LIST_SEPARATOR: &str = ";";
pub(crate) const NOT_A_PROGRAM: &[i32] =
    &[ERROR_BAD_EXE_FORMAT.cast_signed(), ERROR_EXE_MACHINE_TYPE_MISMATCH.cast_signed()];
pub(crate) const LINK_LOOP: i32 = ERROR_CANT_RESOLVE_FILENAME.cast_signed();
/// The error of a file that cannot be read to the end.
pub(crate) const READ_FAILURE: i32 = ERROR_READ_FAULT.cast_signed();

const EXTENSIONS: [&str; 3] = ["exe", "cmd", "bat"];
/// What Windows' installers call the commands that an `engine.toml` from Unix names.
const SYNONYMS: [(&str, &[&str]); 3] =
    [("python3", &["python", "py"]), ("cc", &["gcc", "clang"]), ("c++", &["g++", "clang++"])];

pub(crate) fn is_executable(path: &Path) -> bool {
    path.is_file()
}

pub(crate) fn is_batch_file(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["cmd", "bat"].iter().any(|e| end.eq_ignore_ascii_case(e)))
}

pub(crate) fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn candidates(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    let synonyms = SYNONYMS.iter().filter(|(unix, _)| *unix == name).flat_map(|(_, all)| *all);
    let mut found = Vec::new();
    for name in [&name].into_iter().chain(synonyms) {
        let lower = name.to_ascii_lowercase();
        let names = match EXTENSIONS.iter().any(|known| lower.ends_with(&format!(".{known}"))) {
            true => vec![(*name).to_owned()],
            false => EXTENSIONS.map(|extension| format!("{name}.{extension}")).into(),
        };
        found.extend(folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))));
    }
    // Windows keeps a python3 there that may only advertise the real one.
    found.sort_by_key(|path| path.parent().is_some_and(|folder| folder.ends_with("WindowsApps")));
    found
}

/// Outside quotes, a backslash is part of a path here, and escapes nothing.
pub(crate) fn in_posix_quoting(line: &str) -> Cow<'_, str> {
    let (mut written, mut quote, mut escaped) = (String::new(), None, false);
    for letter in line.chars() {
        match (quote, letter) {
            _ if std::mem::take(&mut escaped) => {}
            (None, '\\') => written.push('\\'),
            (None, '"' | '\'') => quote = Some(letter),
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) if letter == open => quote = None,
            _ => {}
        }
        written.push(letter);
    }
    written.into()
}

/// Uses a share mode, since a lock would keep readers out too. Seeks to the end, since a file that
/// is opened to append cannot be truncated.
pub(crate) fn open_as_sole_writer(path: &Path) -> io::Result<Option<File>> {
    let mut options = File::options();
    options.write(true).create(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
    match options.open(path) {
        Ok(mut file) => file.seek(SeekFrom::End(0)).map(|_| Some(file)),
        Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed()) => {
            Ok(None)
        }
        Err(error) => Err(error),
    }
}

pub(crate) fn has_writer(path: &Path) -> Option<bool> {
    match File::options().read(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
        Ok(_) => Some(false),
        Err(e) => (e.raw_os_error() == Some(ERROR_SHARING_VIOLATION.cast_signed())).then_some(true),
    }
}

/// A folder cannot be locked here, so a file in it stands for it.
pub(crate) fn open_lock_of(folder: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(folder.join(".lock"))
}

/// Does nothing, since only a sandbox asks for it.
pub(crate) fn make_new_files_private() {}

pub(crate) fn disk_space(_: &Path) -> Option<[u64; 2]> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_in_a_path_stays_and_quoted_words_come_back_whole() {
        let split = |line: &str| shlex::split(&in_posix_quoting(line)).unwrap();
        assert_eq!(split(r#"py .\a\b.py "C:\my bots\x""#), ["py", r".\a\b.py", r"C:\my bots\x"]);
        let words = [r"C:\a\", r#"say "it's" \"#, r"\\host\share"];
        assert_eq!(split(&shlex::try_join(words).unwrap()), words);
    }

    #[test]
    fn a_real_python_is_preferred_to_the_stores_advertisement() {
        let found = candidates("python3", &[r"C:\WindowsApps".into(), r"C:\Python".into()]);
        let place = |path: &str| found.iter().position(|file| file == Path::new(path)).unwrap();
        assert!(place(r"C:\Python\python.exe") < place(r"C:\WindowsApps\python3.exe"));
    }
}
