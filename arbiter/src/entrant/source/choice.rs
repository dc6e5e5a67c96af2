//! Choosing among the files that a program could begin in, and remembering that there was a choice.

use std::path::{Path, PathBuf};

use super::candidates::Contents;
use super::recipe::{ENGINE_TOML, argument};
use super::tree::{Tree, stem};
use crate::error::{Error, refuse};

/// What people call the file that their program begins in.
const USUAL_NAMES: [&str; 9] =
    ["main", "bot", "engine", "player", "agent", "mybot", "index", "__main__", "run"];
/// Words in the name of a folder of earlier versions.
const OLD_FOLDERS: [&str; 8] =
    ["old", "older", "backup", "backups", "bak", "archive", "previous", "deprecated"];
/// Words in the name of a folder that a course handed out.
const STARTER_FOLDERS: [&str; 4] = ["starter", "template", "skeleton", "examples"];
const FILES_LISTED: usize = 12;

/// The choice of an engine's entry point.
#[derive(Default)]
pub(super) struct Choice {
    /// Whether the first release chose for this copy of a submission. It went by names alone, and
    /// the games that are still to come must be the same program's.
    pub(super) is_from_first_release: bool,
    /// The file that was chosen, if there were several.
    pub(super) file: Option<PathBuf>,
    /// Whether that was chosen over the file that names alone point to.
    pub(super) overrules_name: bool,
}

impl Choice {
    /// The one of `candidates` to run: the one with a usual name, unless contents point elsewhere.
    pub(super) fn among<'a>(
        &mut self,
        tree: &Tree,
        candidates: Vec<&'a PathBuf>,
    ) -> Result<&'a Path, Error> {
        let named = by_name(tree, &candidates);
        let chosen = match named[..] {
            [only] if candidates.len() == 1 || self.is_from_first_release => only,
            _ => by_contents(tree, &candidates).map_err(|rivals| undecided(tree, &rivals))?,
        };
        self.file = (candidates.len() > 1).then(|| chosen.clone());
        self.overrules_name = matches!(named[..], [only] if only != chosen);
        Ok(chosen)
    }
}

/// The highest of the `files` that have a usual name, or all of them if none has.
fn by_name<'a>(tree: &Tree, files: &[&'a PathBuf]) -> Vec<&'a PathBuf> {
    let usual: Vec<_> = files.iter().copied().filter(|file| is_usual(tree, file)).collect();
    if usual.is_empty() { files.to_vec() } else { least(usual, |file| file.iter().count()) }
}

/// The one of `candidates` to run, or else those that cannot be told apart.
fn by_contents<'a>(
    tree: &Tree,
    candidates: &[&'a PathBuf],
) -> Result<&'a PathBuf, Vec<&'a PathBuf>> {
    let contents = Contents::read(tree);
    let likeliest = |files: &[&'a PathBuf]| {
        contents.narrow(by_name(tree, files), |folder| is_usual(tree, folder))
    };
    let best_placed = |test: &dyn Fn(&Path) -> bool| {
        least(candidates.iter().copied().filter(|it| test(it)).collect(), |it| place(tree, it))
    };
    let Some(first) = likeliest(candidates) else {
        let engines = best_placed(&|file| contents.is_engine(file, None));
        let rivals = if engines.len() > 1 { engines.clone() } else { candidates.to_vec() };
        return likeliest(&engines).ok_or(rivals);
    };
    let is_tool = contents.is_tool(first);
    let rivals = best_placed(&|file| {
        let [own, firsts] = [file, first].map(|it| place(tree, it));
        (own < firsts || own == firsts && is_tool)
            && contents.is_engine(file, Some(first))
            && !contents.is_part_of(file, first)
    });
    match likeliest(&rivals) {
        Some(rival) => Ok(rival),
        None if !rivals.is_empty() && (is_tool || is_old(first) || is_starter(first)) => {
            Err(rivals)
        }
        None => Ok(first),
    }
}

/// Those of `files` with the least `key`.
fn least<K: Ord>(mut files: Vec<&PathBuf>, key: impl Fn(&Path) -> K) -> Vec<&PathBuf> {
    let least = files.iter().map(|file| key(file)).min();
    files.retain(|file| Some(key(file)) == least);
    files
}

/// How far `file` lies from where a program is expected. `src` and `agent` count as the top.
fn place(tree: &Tree, file: &Path) -> (bool, usize, bool) {
    let top = Path::new(file.iter().next().unwrap_or_default());
    let is_at_home = top == Path::new("src") || is_usual(tree, top);
    (is_old(file), if is_at_home { 1 } else { file.iter().count() }, is_starter(file))
}

fn is_usual(tree: &Tree, file: &Path) -> bool {
    let folder = tree.root.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = stem(file).to_lowercase();
    USUAL_NAMES.contains(&name.as_str()) || name == folder
}

/// Whether `file` is in a folder of earlier versions, such as `old` or `backup-2`.
pub(crate) fn is_old(file: &Path) -> bool {
    is_in_folder_called(file, &OLD_FOLDERS)
}

pub(super) fn is_starter(file: &Path) -> bool {
    is_in_folder_called(file, &STARTER_FOLDERS)
}

fn is_in_folder_called(file: &Path, words: &[&str]) -> bool {
    let folders = file.parent().unwrap_or(file).to_string_lossy().to_lowercase();
    folders.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
}

fn undecided(tree: &Tree, candidates: &[&PathBuf]) -> Error {
    let example = candidates.iter().min_by_key(|file| place(tree, file));
    let example = example.map_or("./PROGRAM".into(), |file| argument(file));
    let found = match candidates {
        [] if tree.files.is_empty() => "no files".into(),
        [] => {
            format!("no main function, known extension or binary in {}", list(tree.files.iter()))
        }
        _ => format!("several that could be the program: {}", list(candidates.iter().copied())),
    };
    Error::User(format!(
        "cannot tell which program to run.\n\
         Looked for: {ENGINE_TOML}, Cargo.toml, go.mod, a Makefile for C or C++, package.json, and \
         a source file that is alone or is named after the folder or one of {}.\n\
         Found: {found}.\n\
         Name the file itself, or add an {ENGINE_TOML} with a line such as: run = [{example:?}]",
        USUAL_NAMES.join(", ")
    ))
}

/// Refuses a `file` that is to be run, and has nothing in it.
pub(crate) fn require_code(tree: &Tree, file: &Path) -> Result<(), Error> {
    if tree.text(file).trim_start_matches('\u{feff}').trim().is_empty() {
        refuse!("{} is empty. Check that it was saved.", file.display());
    }
    Ok(())
}

fn list<'a>(files: impl ExactSizeIterator<Item = &'a PathBuf>) -> String {
    let more = files.len().saturating_sub(FILES_LISTED);
    let names = files.take(FILES_LISTED).map(|file| file.display().to_string());
    names.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>().join(", ")
}
