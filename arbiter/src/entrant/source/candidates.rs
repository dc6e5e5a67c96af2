//! Telling the file that a program begins in from its libraries, helpers and tools.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::choice::is_old;
use super::toolchain::{compiled_language, is_main_file, is_test};
use super::tree::{Tree, has_extension, stem};
use crate::entrant::language::{Language, SHELL};

const NO_PROGRAMS: [&str; 2] = ["setup", "__init__"];
const BUILD_WRAPPERS: [&str; 3] = ["gradle-wrapper", "maven-wrapper", "MavenWrapperDownloader"];
const LIBRARY_FOLDERS: [&str; 3] = ["lib", "libs", "jars"];
#[rustfmt::skip]
const SIGNS_OF_INPUT: [&str; 13] = [
    "stdin", "Stdin", "STDIN", "System.in", "input(", "cin", "scanf", "getchar", "readLine",
    "read-line", "in-lines", "readln", "ReadLine",
];
const SIGNS_OF_LAUNCHING: [&str; 4] = ["subprocess", "system(", "child_process", "ProcessBuilder"];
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

/// What the source files of a folder show of their parts in the program.
pub(super) struct Contents<'a>(Vec<Code<'a>>);

impl<'a> Contents<'a> {
    pub(super) fn read(tree: &'a Tree) -> Self {
        let is_code = |file: &&PathBuf| {
            Language::of_file(file).is_some() && !is_test(file) && !has_extension(file, &["jar"])
        };
        let files: Vec<_> = tree.files.iter().filter(is_code).collect();
        let compared = files.iter().filter(|_| files.len() <= MAX_COMPARED);
        Self(compared.map(|file| Code::read(tree, file)).collect())
    }

    fn of(&self, file: &Path) -> Option<&Code<'a>> {
        self.0.iter().find(|it| it.file == file)
    }

    /// `file` and those that it uses, directly or through one another, apart from the `ignored`.
    fn reached(&self, file: &Path, ignored: impl Fn(&Path) -> bool) -> Vec<&Code<'a>> {
        let others = self.0.iter().filter(|it| !ignored(it.file));
        let (mut reached, mut rest): (Vec<_>, Vec<_>) = others.partition(|it| it.file == file);
        let mut searched = 0;
        while let Some(&code) = reached.get(searched) {
            reached.extend(rest.extract_if(.., |other| code.uses(other)));
            searched += 1;
        }
        reached
    }

    /// Whether `file` reads stdin, itself or through the files that it uses.
    fn leads_to_input(&self, file: &Path) -> bool {
        self.reached(file, |_| false).iter().any(|it| it.reads_input)
    }

    /// Whether `file` reads stdin and answers `start`, with no help from a `rival` or its folder.
    pub(super) fn is_engine(&self, file: &Path, rival: Option<&Path>) -> bool {
        let folder = rival.and_then(Path::parent).filter(|folder| !file.starts_with(folder));
        let reached = self.reached(file, |it| folder.or(rival).is_some_and(|r| it.starts_with(r)));
        reached.iter().any(|it| it.reads_input) && reached.iter().any(|it| it.says_ready)
    }

    /// Whether `file` is a script that starts a match, or that reads no input.
    pub(super) fn is_tool(&self, file: &Path) -> bool {
        // A shell script passes its input on, and compiled files need not name one another.
        let would_show =
            Language::of_file(file) != Some(&SHELL) && compiled_language(file).is_none();
        self.of(file).is_some_and(|it| it.starts_match || would_show && !self.leads_to_input(file))
    }

    /// Whether `file` is one of the modules of the engine that begins in `entry`.
    pub(super) fn is_part_of(&self, file: &Path, entry: &Path) -> bool {
        let stands_alone = is_old(entry) && self.of(file).is_some_and(|it| it.has_main)
            || self.of(entry).is_some_and(|it| it.starts_match);
        !stands_alone && self.reached(entry, |_| false).iter().any(|it| it.file == file)
    }

    /// The one of `files` that their contents point to. Each test in turn keeps those that pass it,
    /// unless none does.
    pub(super) fn narrow<'f>(
        &self,
        mut files: Vec<&'f PathBuf>,
        is_usual: impl Fn(&Path) -> bool,
    ) -> Option<&'f PathBuf> {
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
        keep(&|file, _| self.of(file).is_none_or(|it| !it.starts_match));
        // A module that is imported, and does nothing when it is run, is a library.
        keep(&|file, all| {
            let is_used = |it| all.iter().filter_map(|other| self.of(other)).any(|o| o.uses(it));
            self.of(file).is_none_or(|it| it.has_main || !is_used(it))
        });
        keep(&|file, _| self.leads_to_input(file));
        // A script that trains or tries the engine imports it.
        keep(&|file, all| {
            let mut others = all.iter().filter_map(|other| self.of(other));
            self.of(file).is_some_and(|it| !others.any(|other| it.uses(other)))
        });
        if let [only] = files[..] { Some(only) } else { None }
    }
}

/// What one source file shows.
struct Code<'a> {
    file: &'a Path,
    name: String,
    has_main: bool,
    reads_input: bool,
    /// Whether it has the word that every engine's first reply has.
    says_ready: bool,
    starts_match: bool,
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
        let reads_input = SIGNS_OF_INPUT.iter().any(is_word);
        let starts_programs =
            Language::of_file(file) == Some(&SHELL) || SIGNS_OF_LAUNCHING.iter().any(is_word);
        let names_match = |line: &str| {
            let code = line.split('#').next().unwrap_or(line);
            code.split_once("arbiter").is_some_and(|(_, rest)| {
                let command = rest.split(is_apart).find(|word| !["", "exe"].contains(word));
                command.is_some_and(|it| ["match", "check", "tournament", "play"].contains(&it))
            })
        };
        Self {
            file,
            name: stem(file),
            has_main: is_compiled
                || ["__main__", "require.main"].iter().any(|it| text.contains(it)),
            reads_input,
            says_ready: ["ready", "Ready", "READY"].iter().any(is_word),
            starts_match: !reads_input && starts_programs && text.lines().any(names_match),
            mentions: lines.flat_map(|line| line.split(is_apart)).map(Into::into).collect(),
        }
    }

    fn uses(&self, other: &Self) -> bool {
        self.file != other.file && self.mentions.contains(&other.name)
    }
}
