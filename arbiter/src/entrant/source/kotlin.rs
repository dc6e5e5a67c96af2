//! Building Kotlin sources, and any Java beside them, for the JVM.

use std::path::{Path, PathBuf};

use super::recipe::{Launch, Recipe, argument, words};
use super::toolchain::{libraries, names};
use super::tree::{Tree, has_extension, stem};
use crate::entrant::language::KOTLIN;
use crate::process::os;

/// Compiles `entry` with its `parts` into the folder `out`.
pub(super) fn compile(tree: &Tree, entry: &Path, parts: &[PathBuf], out: &Path) -> Recipe {
    let [jar, classes] = ["engine.jar", "classes"].map(|name| argument(&out.join(name)));
    let libraries = libraries(tree, out);
    let class_path = |first: &[&String]| {
        let all: Vec<&str> = first.iter().copied().chain(&libraries).map(String::as_str).collect();
        all.join(os::PATH_LIST_SEPARATOR)
    };
    // With the runtime in the jar, only Java is needed to play. A class path is always given, for a
    // course's libraries to join.
    let mut kotlinc = words(["kotlinc", "-nowarn", "-include-runtime", "-d", &jar]);
    kotlinc.extend(["-cp".into(), class_path(&[&argument(out)]), argument(entry)]);
    kotlinc.extend(parts.iter().map(|file| argument(file)));
    let mut build = vec![kotlinc];
    let java: Vec<_> = parts.iter().filter(|file| has_extension(file, &["java"])).collect();
    if !java.is_empty() {
        let javac =
            words(["javac", "-encoding", "UTF-8", "-d", &classes, "-cp", &class_path(&[&jar])]);
        build.push(javac.into_iter().chain(java.into_iter().map(|file| argument(file))).collect());
    }
    let main = main_class(&tree.text(entry), entry);
    let run = words(["java", "-cp", &class_path(&[&jar, &classes]), &main]);
    Recipe { build, run: Launch::Words(run), language: Some(&KOTLIN) }
}

/// The full name of the class that the compiler puts the `main` of this file in.
fn main_class(text: &str, file: &Path) -> String {
    let names = names(text);
    let main = names.windows(2).position(|pair| pair == ["fun", "main"]).unwrap_or_default();
    let before = &names[..main];
    let after = |keywords: &[&str]| {
        let pairs = before.windows(2).filter(|pair| keywords.contains(&pair[0]));
        pairs.map(|pair| pair[1]).collect::<Vec<_>>()
    };
    let is_static = before.iter().rev().take(3).any(|word| *word == "JvmStatic");
    let is_companion = before
        .iter()
        .rposition(|word| *word == "object")
        .is_some_and(|at| before[..at].ends_with(&["companion"]));
    let owner = after(&[if is_companion { "class" } else { "object" }]).pop().filter(|_| is_static);
    let renamed = before.windows(3).find(|it| it[..2] == ["file", "JvmName"]).map(|it| it[2]);
    let class = owner.or(renamed).map_or_else(|| file_class(&stem(file)), Into::into);
    match after(&["package"]).first() {
        Some(package) => format!("{package}.{class}"),
        None => class,
    }
}

/// The class for the functions of a file, such as `My_botKt` for `my-bot`.
fn file_class(stem: &str) -> String {
    let mut letters = stem.chars().map(|it| if it.is_alphanumeric() { it } else { '_' });
    let first = match letters.next() {
        Some(letter) if letter.is_alphabetic() => letter.to_ascii_uppercase().to_string(),
        other => format!("_{}", other.map(String::from).unwrap_or_default()),
    };
    format!("{first}{}Kt", letters.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_named_as_the_compiler_names_it() {
        for (file, text, class) in [
            ("my-bot.kt", "class Node\nfun main() {}", "My_botKt"),
            ("2.kt", "package a.b\nfun main() {}", "a.b._2Kt"),
            ("a.kt", "@file:JvmName(\"Start\")\nfun main() {}", "Start"),
            ("a.kt", "object Bot { @JvmStatic fun main(a: Array<String>) {} }", "Bot"),
            ("a.kt", "class Bot { companion object {\n@JvmStatic\nfun main() {} } }", "Bot"),
        ] {
            assert_eq!(main_class(text, file.as_ref()), class);
        }
    }
}
