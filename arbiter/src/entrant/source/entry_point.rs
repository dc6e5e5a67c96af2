//! Working out how to build and run a folder that has no `engine.toml`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::build::OUTPUT;
use super::candidates::{is_candidate, is_library_jar};
use super::choice::{Choice, require_code};
use super::recipe::{Launch, Recipe, argument, words};
use super::toolchain::{compile, compiled_language, possible_parts};
use super::tree::{Tree, stem};
use super::{foreign, python_package};
use crate::entrant::language::{C, CPP, GO, JAVASCRIPT, Language, PYTHON, RUST};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::read_text;

const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

pub(super) fn guess(
    tree: &Tree,
    choice: &mut Choice,
    monitor: &dyn Monitor,
) -> Result<Recipe, Error> {
    let recipe = |build: &[&str], run, language| Recipe {
        build: vec![words(build.iter().copied())],
        run,
        language: Some(language),
    };
    // Beside other languages, a Makefile is as likely to run tests as to build.
    let native = [&CPP, &C].into_iter().find(|language| tree.written_in(language).next().is_some());
    if tree.has("Cargo.toml") {
        let build = ["cargo", "build", "--release", "--target-dir", "target"];
        Ok(recipe(&build, Launch::Product("target/release".into()), &RUST))
    } else if tree.has("go.mod") {
        let mains = tree.written_in(&GO).filter(|file| is_candidate(tree, file));
        let package =
            argument(choice.among(tree, mains.collect())?.parent().unwrap_or(Path::new("")));
        let program = argument(&Path::new(OUTPUT).join("engine"));
        let build = ["go", "build", "-buildvcs=false", "-o", &program, &package];
        Ok(recipe(&build, Launch::Words(vec![program.clone()]), &GO))
    } else if let Some(language) = native.filter(|_| MAKEFILES.iter().any(|name| tree.has(name))) {
        // The sources have changed, whatever the Makefile knows of its prerequisites.
        Ok(recipe(&["make", "-B"], Launch::Product(PathBuf::new()), language))
    } else if let Some(recipe) = super::csharp::from_project(tree, choice)? {
        Ok(recipe)
    } else if tree.has("package.json") {
        from_package(tree, choice, &read_text(&tree.root.join("package.json"), monitor)?)
    } else {
        from_files(tree, choice)
    }
}

fn from_package(tree: &Tree, choice: &mut Choice, text: &str) -> Result<Recipe, Error> {
    let package: Value = match serde_json::from_str(text) {
        Ok(package) => package,
        Err(error) => refuse!("package.json is not valid JSON: {error}"),
    };
    let builds = package["scripts"]["build"].is_string();
    let build = Vec::from_iter(builds.then(|| words(["npm", "run", "build"])));
    // `npm start` itself would print on stdout, and be a second process.
    let start = package["scripts"]["start"].as_str();
    let start = start.and_then(|line| shlex::split(&foreign::line_with_slashes(line, &tree.root)));
    let start = start.filter(|words| words.first().is_some_and(|program| program == "node"));
    let main = package["main"].as_str().filter(|main| builds || tree.root.join(main).is_file());
    let run = match start.or(main.map(|main| words(["node", &argument(Path::new(main))]))) {
        Some(run) => Launch::Words(run),
        None => from_files(tree, choice)?.run,
    };
    Ok(Recipe { build, run, language: Some(&JAVASCRIPT) })
}

fn from_files(tree: &Tree, choice: &mut Choice) -> Result<Recipe, Error> {
    let mut candidates: Vec<_> = tree.files.iter().filter(|f| is_candidate(tree, f)).collect();
    if !candidates.iter().all(|file| is_library_jar(file)) {
        candidates.retain(|file| !is_library_jar(file));
    } else if candidates.is_empty() {
        candidates = tree.files.iter().filter(|file| tree.is_binary(file)).collect();
    }
    let entry = choice.among(tree, candidates);
    // A declared script is the best guess, unless another file is a program as it stands.
    if let Some((file, recipe)) = python_package::declared_script(tree)
        && !entry.as_ref().is_ok_and(|entry| is_program_beside(tree, entry, &file))
    {
        *choice = Choice::default();
        return Ok(recipe);
    }
    let entry = entry?;
    if !choice.is_from_first_release {
        require_code(tree, entry)?;
    }
    let is_python = Language::of_file(entry) == Some(&PYTHON);
    if let Some(recipe) = is_python.then(|| python_package::as_module(tree, entry)).flatten() {
        return Ok(recipe);
    }
    Ok(match compiled_language(entry) {
        Some(_) => compile(tree, entry, &possible_parts(tree, entry), Path::new(OUTPUT)),
        None => Recipe {
            build: Vec::new(),
            run: Launch::Words(vec![argument(entry)]),
            language: Language::of_file(entry),
        },
    })
}

/// Whether `entry` does something when it is run, where the `declared` script may only define things.
fn is_program_beside(tree: &Tree, entry: &Path, declared: &Path) -> bool {
    let is_in_its_package = entry == declared
        || declared.parent().is_some_and(|it| it != Path::new("") && entry.starts_with(it));
    !is_in_its_package || stem(entry) == "__main__" || tree.text(entry).contains("__main__")
}
