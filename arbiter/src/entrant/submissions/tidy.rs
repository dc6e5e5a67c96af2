//! Undoing what handing in does to a program: archives, wrappers, line ends and permissions.

use std::fs;
use std::path::{Path, PathBuf};

use super::container::{Container, Extracted};
use crate::entrant::language::{self, Language};
use crate::entrant::source::{Tree, has_extension, public_java_class};
use crate::error::{Error, refuse};
use crate::process::os;

const MAX_NESTED_ZIPS: usize = 3;
const REPORTS: [&str; 7] = ["pdf", "doc", "docx", "odt", "rtf", "md", "html"];
const PROJECT_FILES: [&str; 5] =
    ["engine.toml", "Cargo.toml", "go.mod", "package.json", "Makefile"];

/// Tidies the copy in `folder`, and returns the folder in it that is the engine's own.
pub(super) fn tidy(folder: &Path, extracted: &mut Extracted) -> Result<PathBuf, Error> {
    let mut tree = Tree::read(folder)?;
    for _ in 0..MAX_NESTED_ZIPS {
        // Beside a program, a zip is its data.
        let zips =
            tree.files.iter().filter(|file| has_extension(file, &["zip"]) && !has_program(&tree));
        for zip in zips.map(|zip| folder.join(zip)).collect::<Vec<_>>() {
            let mut container = Container::open(&zip)?;
            fs::remove_file(&zip).map_err(|error| Error::host("unpack a submission", &error))?;
            let items = container.items()?;
            container.extract(&items, zip.parent().unwrap_or(folder), extracted)?;
        }
        tree = Tree::read(folder)?;
    }
    let packed = tree
        .files
        .iter()
        .find(|file| has_extension(file, &["zip", "gz", "tgz", "tar", "7z", "rar"]));
    if let Some(archive) = packed.filter(|_| !has_program(&tree)) {
        refuse!(
            "{} cannot be unpacked. Hand in one zip, or the files themselves.",
            archive.display()
        );
    }
    let repaired = tree.files.iter().try_for_each(|file| repair(&tree, file));
    repaired.map_err(|error| Error::host("tidy a submission", &error))?;
    Ok(folder.join(top(&tree)))
}

fn is_program(file: &Path) -> bool {
    Language::of_file(file).is_some() || PROJECT_FILES.iter().any(|name| file.ends_with(name))
}

fn has_program(tree: &Tree) -> bool {
    tree.files.iter().any(|file| is_program(file) || tree.is_binary(file))
}

/// The deepest folder that holds the whole program. A report that lies above it is left behind.
fn top(tree: &Tree) -> PathBuf {
    let holds =
        |folder: &&Path, files: &[&PathBuf]| files.iter().all(|file| file.starts_with(folder));
    let all: Vec<_> = tree.files.iter().filter(|file| !has_extension(file, &REPORTS)).collect();
    let program: Vec<&PathBuf> = tree.files.iter().filter(|file| is_program(file)).collect();
    let common = |files: &[&PathBuf]| -> Option<PathBuf> {
        files.first()?.ancestors().skip(1).find(|folder| holds(folder, files)).map(Into::into)
    };
    // Without a project file, what lies beside a `src` may be the program's data.
    let is_project =
        |folder: &PathBuf| PROJECT_FILES.iter().any(|name| tree.files.contains(&folder.join(name)));
    common(&program).filter(is_project).or_else(|| common(&all)).unwrap_or_default()
}

fn repair(tree: &Tree, file: &Path) -> std::io::Result<()> {
    let (path, text) = (tree.root.join(file), tree.text(file));
    let language = Language::of_file(file);
    let is_script = text.starts_with("#!") || language == Some(&language::SHELL);
    if (is_script || file.ends_with("Makefile")) && text.contains("\r\n") {
        let bytes = fs::read(&path)?;
        let lines: Vec<&[u8]> =
            bytes.split(|&b| b == b'\n').map(|l| l.strip_suffix(b"\r").unwrap_or(l)).collect();
        fs::write(&path, lines.join(&b'\n'))?;
    }
    if is_script || tree.is_binary(file) {
        os::make_executable(&path)?;
    }
    // A lone file is often named after its author, which Java does not allow.
    match public_java_class(&text)
        .filter(|_| language == Some(&language::JAVA) && tree.files.len() == 1)
    {
        Some(class) => fs::rename(&path, path.with_file_name(format!("{class}.java"))),
        None => Ok(()),
    }
}
