//! Telling the file that a program begins in from its libraries, helpers and tools.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::toolchain::{compiled_language, is_main_file, is_test};
use super::tree::{Tree, has_extension, stem};
use crate::entrant::language::Language;

const NO_PROGRAMS: [&str; 2] = ["setup", "__init__"];
const BUILD_WRAPPERS: [&str; 3] = ["gradle-wrapper", "maven-wrapper", "MavenWrapperDownloader"];
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "libs", "jars"];
#[rustfmt::skip]
const SIGNS_OF_INPUT: [&str; 13] = [
    "stdin", "Stdin", "STDIN", "System.in", "input(", "cin", "scanf", "getchar", "readLine",
    "read-line", "in-lines", "readln", "ReadLine",
];
/// With more files than this, comparing each with every other would take too long.
const MAX_COMPARED: usize = 200;
const MANIFEST_BYTES: u64 = 1 << 20;

/// Whether a program could begin in `file`.
pub(super) fn is_candidate(tree: &Tree, file: &Path) -> bool {
    let could = match compiled_language(file) {
        Some(_) => is_main_file(tree, file),
        None if has_extension(file, &["jar"]) => has_main_class(&tree.root.join(file)),
        None => Language::of_file(file).is_some() && !NO_PROGRAMS.contains(&&*stem(file)),
    };
    could && !is_test(file) && !BUILD_WRAPPERS.contains(&&*stem(file))
}

/// Whether `java -jar` can start this `jar`. Java is left to explain one that cannot be opened.
fn has_main_class(jar: &Path) -> bool {
    let Some(mut jar) = File::open(jar).ok().and_then(|it| zip::ZipArchive::new(it).ok()) else {
        return true;
    };
    let mut manifest = Vec::new();
    let _ = jar
        .by_name("META-INF/MANIFEST.MF")
        .map(|it| it.take(MANIFEST_BYTES).read_to_end(&mut manifest));
    String::from_utf8_lossy(&manifest).to_lowercase().contains("main-class:")
}

/// Whether `file` is a jar that lies where libraries do. Some of those have a main class too.
pub(super) fn is_library_jar(file: &Path) -> bool {
    let folder = file.iter().next().unwrap_or_default();
    has_extension(file, &["jar"]) && LIBRARY_FOLDERS.iter().any(|name| folder == *name)
}

/// The one of `files` that their contents point to. Each test in turn keeps those that pass it,
/// unless none does.
pub(super) fn narrow<'a>(
    tree: &Tree,
    mut files: Vec<&'a PathBuf>,
    is_usual: impl Fn(&Path) -> bool,
) -> Option<&'a Path> {
    let is_code = |file: &&PathBuf| Language::of_file(file).is_some() && !is_test(file);
    let code = tree.files.iter().filter(is_code).filter(|file| !has_extension(file, &["jar"]));
    let code: Vec<Code<'_>> = code.take(MAX_COMPARED + 1).map(|it| Code::read(tree, it)).collect();
    let of =
        |file: &Path| code.iter().find(|it| it.file == file).filter(|_| code.len() <= MAX_COMPARED);
    let is_package = |file: &Path| stem(file) == "__main__";
    let mut keep = |test: &dyn Fn(&Path, &[&PathBuf]) -> bool| {
        let kept: Vec<_> = files.iter().copied().filter(|file| test(file, &files)).collect();
        if !kept.is_empty() {
            files = kept;
        }
    };
    // A jar beside its source was built from it, perhaps long ago.
    keep(&|file, _| !has_extension(file, &["jar"]));
    keep(&|file, _| is_package(file));
    keep(&|file, _| is_package(file) && file.parent().is_some_and(&is_usual));
    // A module that is imported, and does nothing when it is run, is a library.
    keep(&|file, all| {
        let is_used = |it| all.iter().filter_map(|other| of(other)).any(|other| other.uses(it));
        of(file).is_none_or(|it| it.has_main || !is_used(it))
    });
    keep(&|file, _| of(file).is_some_and(|it| it.leads_to_input(&code)));
    // A script that trains or tries the engine imports it.
    keep(&|file, all| {
        let mut others = all.iter().filter_map(|other| of(other));
        of(file).is_some_and(|it| !others.any(|other| it.uses(other)))
    });
    if let [only] = files[..] { Some(only) } else { None }
}

/// What a source file shows of its part in the program.
struct Code<'a> {
    file: &'a Path,
    name: String,
    has_main: bool,
    reads_input: bool,
    /// The words that may be other files' names: in a script, only those of its imports.
    mentions: std::collections::HashSet<String>,
}

impl<'a> Code<'a> {
    fn read(tree: &Tree, file: &'a Path) -> Self {
        let (text, is_compiled) = (tree.text(file), compiled_language(file).is_some());
        let is_apart = |c: char| !c.is_alphanumeric() && c != '_';
        let imports = |line: &&str| ["import", "require"].iter().any(|word| line.contains(word));
        let lines = text.lines().filter(|line| is_compiled || imports(line));
        let is_word = |sign: &&str| {
            text.match_indices(sign)
                .any(|(at, _)| text[..at].chars().next_back().is_none_or(is_apart))
        };
        Self {
            file,
            name: stem(file),
            has_main: is_compiled
                || ["__main__", "require.main"].iter().any(|it| text.contains(it)),
            reads_input: SIGNS_OF_INPUT.iter().any(is_word),
            mentions: lines.flat_map(|line| line.split(is_apart)).map(Into::into).collect(),
        }
    }

    fn uses(&self, other: &Self) -> bool {
        self.file != other.file && self.mentions.contains(&other.name)
    }

    /// Whether it reads stdin, itself or through the files of `all` that it uses.
    fn leads_to_input(&self, all: &[Self]) -> bool {
        let (mut reached, mut rest) = (vec![self], all.iter().collect::<Vec<_>>());
        while let Some(code) = reached.pop() {
            if code.reads_input {
                return true;
            }
            reached.extend(rest.extract_if(.., |other| code.uses(other)));
        }
        false
    }
}
