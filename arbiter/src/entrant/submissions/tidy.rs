//! Undoing what handing in does to a program: archives, wrappers, line ends and permissions.

use std::fs;
use std::path::{Path, PathBuf};

use super::container::{Container, Extracted};
use super::links;
use crate::entrant::language::{self, Language};
use crate::entrant::source::{Tree, has_extension, public_java_class};
use crate::error::{Error, refuse};
use crate::process::os;
use crate::text::excerpt;

const MAX_NESTED_ARCHIVES: usize = 3;
/// What Canvas and Moodle give for a link or a text that was entered in place of files.
const PAGES: [&str; 3] = ["link.html", "text.html", "onlinetext.html"];
const REPORTS: [&str; 7] = ["pdf", "doc", "docx", "odt", "rtf", "md", "html"];
const PROJECT_FILES: [&str; 5] =
    ["engine.toml", "Cargo.toml", "go.mod", "package.json", "Makefile"];

/// Tidies the files in `folder`, and lists them.
pub(super) fn tidy(folder: &Path, extracted: &mut Extracted) -> Result<Tree, Error> {
    let mut tree = Tree::read(folder)?;
    for _ in 0..MAX_NESTED_ARCHIVES {
        // Beside a program, an archive is its data.
        if has_program(&tree) {
            break;
        }
        for archive in tree.files.iter().filter(|file| is_archive(file)).map(|it| folder.join(it)) {
            let mut container = Container::open_nested(&archive, extracted)?;
            fs::remove_file(&archive).map_err(|e| Error::host("unpack a submission", &e))?;
            let items = container.items()?;
            container.extract(&items, archive.parent().unwrap_or(folder), extracted)?;
        }
        tree = Tree::read(folder)?;
    }
    links::require_unused(&extracted.links, &tree)?;
    if tree.files.is_empty() {
        refuse!("no files were handed in");
    }
    refuse_page(&tree)?;
    let packed = tree
        .files
        .iter()
        .find(|file| has_extension(file, &["zip", "gz", "tgz", "tar", "bz2", "xz", "7z", "rar"]));
    if let Some(archive) = packed.filter(|_| !has_program(&tree)) {
        refuse!(
            "{} cannot be unpacked. Hand in one zip or tar.gz, or the files themselves.",
            archive.display()
        );
    }
    repair_all(&tree)?;
    if let [file] = &tree.files[..] {
        name_after_class(&tree, file).map_err(|error| Error::host("tidy a submission", &error))?;
    }
    Tree::read(folder)
}

/// Mends the line ends and the permissions of scripts and programs.
pub(super) fn repair_all(tree: &Tree) -> Result<(), Error> {
    let repaired = tree.files.iter().try_for_each(|file| repair(tree, file));
    repaired.map_err(|error| Error::host("tidy a submission", &error))
}

/// Refuses a submission that is only a link or a text entry.
fn refuse_page(tree: &Tree) -> Result<(), Error> {
    let [page] = &tree.files[..] else { return Ok(()) };
    if !PAGES.iter().any(|name| page == Path::new(name)) {
        return Ok(());
    }
    let text = tree.text(page);
    let refresh = text.split_once("; url=").and_then(|(_, rest)| rest.split(['"', '\n']).next());
    let body = text.split_once("<body").map_or(&*text, |(_, body)| body);
    let mut words = body.split(|c: char| c.is_whitespace() || "\"'<>".contains(c));
    let link = refresh.or_else(|| words.find(|word| word.contains("://")));
    let what = match link {
        Some(link) => {
            format!("a link, which is not fetched: {}", excerpt(link.replace("&amp;", "&"), 300))
        }
        None => "a text entry, with no files".into(),
    };
    refuse!("it is {what}\nHand in the files themselves, or a zip of them.")
}

/// Whether `file` is named as an archive that can be unpacked.
pub fn is_archive(file: &Path) -> bool {
    // A browser calls a second download `work.tar (1).gz`.
    let is_tar =
        || file.file_stem().is_some_and(|it| it.to_string_lossy().to_lowercase().contains(".tar"));
    has_extension(file, &["zip", "tar", "tgz"]) || has_extension(file, &["gz"]) && is_tar()
}

pub(super) fn is_report(file: &Path) -> bool {
    has_extension(file, &REPORTS)
}

pub(super) fn is_program(file: &Path) -> bool {
    Language::of_file(file).is_some() || PROJECT_FILES.iter().any(|name| file.ends_with(name))
}

pub(super) fn has_program(tree: &Tree) -> bool {
    tree.files.iter().any(|file| is_program(file) || tree.is_binary(file))
}

/// The deepest folder that holds the whole program. A report that lies above it is left behind.
pub(super) fn top(tree: &Tree) -> PathBuf {
    let holds =
        |folder: &&Path, files: &[&PathBuf]| files.iter().all(|file| file.starts_with(folder));
    let all: Vec<_> = tree.files.iter().filter(|file| !is_report(file)).collect();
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
    Ok(())
}

/// A lone file is often named after its author, which Java does not allow.
fn name_after_class(tree: &Tree, file: &Path) -> std::io::Result<()> {
    let (path, text) = (tree.root.join(file), tree.text(file));
    match public_java_class(&text).filter(|_| Language::of_file(file) == Some(&language::JAVA)) {
        Some(class) => fs::rename(&path, path.with_file_name(format!("{class}.java"))),
        None => Ok(()),
    }
}
