//! Building source files that come with no instructions, in the languages that need building.

use std::collections::BTreeSet;
use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};

use super::build::OUTPUT;
use super::choice::{is_old, is_starter};
use super::dependencies::jars_wildcard;
use super::recipe::{Launch, Recipe, argument, words};
use super::tree::{Tree, has_extension, stem};
use super::{csharp, kotlin};
use crate::entrant::language::{C, CPP, CSHARP, GO, JAVA, KOTLIN, Language, RUST};
use crate::process::os;

const HEADERS: [&str; 3] = ["h", "hpp", "hh"];

/// The language of `file`, if it is a source file that must be compiled.
pub(super) fn compiled_language(file: &Path) -> Option<&'static Language> {
    let language = Language::of_file(file).filter(|_| !has_extension(file, &["jar"]))?;
    [&C, &CPP, &JAVA, &RUST, &GO, &CSHARP, &KOTLIN].contains(&language).then_some(language)
}

/// Whether `text`, in a compiled language, defines where a program begins.
pub(super) fn has_main(text: &str) -> bool {
    let words = names(text);
    words.windows(2).any(|pair| matches!(pair, ["int" | "void" | "fn" | "func" | "fun", "main"]))
}

/// Whether a program begins in `file`, which is in a compiled language.
pub(super) fn is_main_file(tree: &Tree, file: &Path) -> bool {
    match compiled_language(file) == Some(&CSHARP) {
        true => csharp::has_main(&tree.text(file)),
        false => has_main(&tree.text(file)),
    }
}

/// The names and keywords of `text`, leaving out lines that are comments.
pub(super) fn names(text: &str) -> Vec<&str> {
    let is_comment = |line: &&str| ["//", "/*", "* "].iter().any(|mark| line.starts_with(mark));
    let lines = text.lines().map(str::trim_start).filter(|line| !is_comment(line));
    let is_apart = |c: char| !c.is_alphanumeric() && c != '_' && c != '.';
    lines.flat_map(|line| line.split(is_apart)).filter(|word| !word.is_empty()).collect()
}

/// The files in `tree` that could be part of the program that begins in `entry`: those of its
/// language, but for tests and other programs.
pub(super) fn possible_parts(tree: &Tree, entry: &Path) -> Vec<PathBuf> {
    let language = compiled_language(entry);
    let is_source = |file: &Path| {
        compiled_language(file) == language && !is_test(file) && !file.ends_with("module-info.java")
    };
    let is_for_jvm = language == Some(&JAVA) || language == Some(&KOTLIN);
    let is_part = |file: &&PathBuf| match has_extension(file, &HEADERS) {
        true => language == Some(&C) || language == Some(&CPP),
        // A Java class may have a main method for its own tests, and still be needed.
        false if language == Some(&KOTLIN) && has_extension(file, &["java"]) => !is_test(file),
        false => is_source(file) && (is_for_jvm || !is_main_file(tree, file)),
    };
    let parts = tree.files.iter().filter(|file| *file != entry).filter(is_part);
    parts.filter(|file| !is_superseded(tree, file, entry)).cloned().collect()
}

/// Whether `file` is an earlier or a handed-out version of a file in the folder of `entry`.
fn is_superseded(tree: &Tree, file: &Path, entry: &Path) -> bool {
    let is_spare = |file: &Path| is_old(file) || is_starter(file);
    let package = |file: &Path| {
        let text = tree.text(file);
        names(&text).windows(2).find(|pair| pair[0] == "package").map(|pair| pair[1].to_owned())
    };
    let newer = entry.with_file_name(file.file_name().unwrap_or_default());
    is_spare(file)
        && !is_spare(entry)
        && tree.files.binary_search(&newer).is_ok()
        && package(file) == package(&newer)
}

/// The [`possible_parts`] that `entry` mentions by name, directly or through one another.
pub(super) fn mentioned_parts(tree: &Tree, entry: &Path) -> Vec<PathBuf> {
    let mut unmentioned = possible_parts(tree, entry);
    let mut parts = vec![entry.to_owned()];
    let mut searched = 0;
    while let Some(part) = parts.get(searched) {
        let text = tree.text(part);
        let names: Vec<&str> = names(&text).into_iter().flat_map(|name| name.split('.')).collect();
        parts.extend(unmentioned.extract_if(.., |file| names.contains(&stem(file).as_str())));
        searched += 1;
    }
    parts.split_off(1)
}

pub(super) fn is_test(file: &Path) -> bool {
    let is_test_name = |name: &str| {
        let lower = name.to_lowercase();
        ["test", "tests", "conftest"].contains(&lower.as_str())
            || lower.starts_with("test_")
            || ["_test", ".test", "Test", "Tests"].iter().any(|end| name.ends_with(end))
    };
    file.with_extension("").iter().any(|part| is_test_name(&part.to_string_lossy()))
}

/// Compiles `entry` with its `parts` into the folder `out`.
pub(super) fn compile(tree: &Tree, entry: &Path, parts: &[PathBuf], out: &Path) -> Recipe {
    let language = compiled_language(entry);
    if language == Some(&CSHARP) {
        return csharp::compile(out);
    } else if language == Some(&KOTLIN) {
        return kotlin::compile(tree, entry, parts, out);
    }
    let (headers, sources): (Vec<_>, Vec<_>) =
        parts.iter().partition(|p| has_extension(p, &HEADERS));
    let sources = [entry].into_iter().chain(sources.into_iter().map(PathBuf::as_path));
    let program = argument(&out.join(format!("engine{EXE_SUFFIX}")));
    let mut run = vec![program.clone()];
    let mut build;
    if language == Some(&JAVA) {
        let classes = out.join("classes");
        let path = [vec![argument(&classes)], libraries(tree, out)].concat();
        let path = path.join(os::PATH_LIST_SEPARATOR);
        build = words(["javac", "-encoding", "UTF-8", "-d", &argument(&classes), "-cp", &path]);
        build.extend(sources.map(argument));
        run = words(["java", "-cp", &path, &main_class(&tree.text(entry), entry)]);
    } else if language == Some(&RUST) {
        build =
            words(["rustc", "-O", "--edition", "2021", "--crate-name", "engine", "-o", &program]);
        build.push(argument(entry));
    } else if language == Some(&GO) {
        build = words(["go", "build", "-o", &program]);
        build.extend(sources.filter(|file| file.parent() == entry.parent()).map(argument));
    } else {
        build = words(if language == Some(&C) { vec!["cc"] } else { vec!["c++", "-std=gnu++2a"] });
        build.extend(words(["-O2", "-pthread", "-o", &program]));
        let mut included: Vec<&Path> = headers.iter().filter_map(|h| h.parent()).collect();
        included.dedup();
        build.extend(included.into_iter().flat_map(|dir| ["-iquote".into(), argument(dir)]));
        build.extend(sources.map(argument).chain(["-lm".into()]));
    }
    Recipe { build: vec![build], run: Launch::Words(run), language }
}

/// What a program for the JVM has on its class path after its own classes: the resources of a Maven
/// or Gradle project, the jars in its folder, and those that are fetched for it into `out`.
pub(super) fn libraries(tree: &Tree, out: &Path) -> Vec<String> {
    let folders = tree.files.iter().flat_map(|file| file.ancestors().skip(1));
    let resources: BTreeSet<&Path> = folders.filter(|it| it.ends_with("main/resources")).collect();
    let jars = tree.files.iter().filter(|file| has_extension(file, &["jar"]));
    let fetched = jars_wildcard(tree).filter(|_| out == Path::new(OUTPUT));
    let all = resources.into_iter().chain(jars.map(PathBuf::as_path)).chain(fetched.as_deref());
    all.map(argument).collect()
}

/// The first public class in `text`, which Java wants its file named after.
pub(crate) fn public_java_class(text: &str) -> Option<&str> {
    let names: Vec<&str> = names(text).into_iter().filter(|word| *word != "final").collect();
    names.windows(3).find(|three| three[..2] == ["public", "class"]).map(|three| three[2])
}

/// The full name of the class to start: the one named after the file, else the last before `main`.
fn main_class(text: &str, file: &Path) -> String {
    let (names, stem) = (names(text), stem(file));
    let after = |keyword: &'static str| names.windows(2).filter(move |pair| pair[0] == keyword);
    let before_main = names.windows(2).take_while(|pair| *pair != ["void", "main"]);
    let last = before_main.filter(|pair| pair[0] == "class").last().map(|pair| pair[1]);
    let class = last.filter(|_| after("class").all(|pair| pair[1] != stem)).unwrap_or(&stem);
    match after("package").next() {
        Some(pair) => format!("{}.{class}", pair[1]),
        None => class.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_function_is_found_in_each_language_but_not_in_a_comment() {
        for text in ["int\nmain(void)", "static void main(String[] a)", "fn main()", "func main()"]
        {
            assert!(has_main(text), "{text}");
        }
        for text in ["// int main()", "int main_line;", "package main", " * int main()"] {
            assert!(!has_main(text), "{text}");
        }
    }

    #[test]
    fn the_main_class_has_its_package() {
        let class = |text| main_class(text, Path::new("src/Bot.java"));
        assert_eq!(class("package a.b;\nclass Bot { class Node {} void main() {} }"), "a.b.Bot");
        assert_eq!(class("class Node {}\nclass Main { static void main() {} }"), "Main");
    }
}
