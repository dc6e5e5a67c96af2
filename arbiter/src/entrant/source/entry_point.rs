//! Working out how to build and run a folder that has no `engine.toml`.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::build::OUTPUT;
use super::candidates::{is_candidate, is_library_jar, narrow};
use super::recipe::{ENGINE_TOML, Launch, Recipe, argument, words};
use super::toolchain::{compile, compiled_language, possible_parts};
use super::tree::{Tree, stem};
use super::{foreign, python_package};
use crate::entrant::language::{C, CPP, GO, JAVASCRIPT, Language, PYTHON, RUST};
use crate::error::{Error, refuse};
use crate::monitor::Monitor;
use crate::text::read_text;

const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];
/// What people call the file that their program begins in.
const USUAL_NAMES: [&str; 9] =
    ["main", "bot", "engine", "player", "agent", "mybot", "index", "__main__", "run"];
const FILES_LISTED: usize = 12;

pub(super) fn guess(tree: &Tree, monitor: &dyn Monitor) -> Result<Recipe, Error> {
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
        let package = argument(choose(tree, mains.collect())?.parent().unwrap_or(Path::new("")));
        let program = argument(&Path::new(OUTPUT).join("engine"));
        let build = ["go", "build", "-buildvcs=false", "-o", &program, &package];
        Ok(recipe(&build, Launch::Words(vec![program.clone()]), &GO))
    } else if let Some(language) = native.filter(|_| MAKEFILES.iter().any(|name| tree.has(name))) {
        // The sources have changed, whatever the Makefile knows of its prerequisites.
        Ok(recipe(&["make", "-B"], Launch::Product(PathBuf::new()), language))
    } else if let Some(recipe) = super::csharp::from_project(tree)? {
        Ok(recipe)
    } else if tree.has("package.json") {
        from_package(tree, &read_text(&tree.root.join("package.json"), monitor)?)
    } else {
        from_files(tree)
    }
}

fn from_package(tree: &Tree, text: &str) -> Result<Recipe, Error> {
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
        None => from_files(tree)?.run,
    };
    Ok(Recipe { build, run, language: Some(&JAVASCRIPT) })
}

fn from_files(tree: &Tree) -> Result<Recipe, Error> {
    let mut candidates: Vec<_> = tree.files.iter().filter(|f| is_candidate(tree, f)).collect();
    if !candidates.iter().all(|file| is_library_jar(file)) {
        candidates.retain(|file| !is_library_jar(file));
    } else if candidates.is_empty() {
        candidates = tree.files.iter().filter(|file| tree.is_binary(file)).collect();
    }
    let entry = choose(tree, candidates);
    // A declared script is the best guess, unless another file is a program as it stands.
    if let Some((file, recipe)) = python_package::declared_script(tree)
        && !entry.as_ref().is_ok_and(|entry| is_program_beside(tree, entry, &file))
    {
        return Ok(recipe);
    }
    let entry = entry?;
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

/// The only one of `candidates`, or else the only one with a usual name that lies highest, or else
/// the one that their contents point to.
pub(super) fn choose<'a>(tree: &Tree, candidates: Vec<&'a PathBuf>) -> Result<&'a Path, Error> {
    let folder = tree.root.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_usual = |file: &Path| {
        let name = stem(file).to_lowercase();
        USUAL_NAMES.contains(&name.as_str()) || name == folder
    };
    let mut usual: Vec<_> = candidates.iter().copied().filter(|file| is_usual(file)).collect();
    let highest = usual.iter().map(|file| file.iter().count()).min();
    usual.retain(|file| Some(file.iter().count()) == highest);
    let closest = if usual.is_empty() { candidates.clone() } else { usual };
    if let [only] = closest[..] {
        return Ok(only);
    } else if let Some(found) = narrow(tree, closest, is_usual) {
        return Ok(found);
    }
    let example = candidates.first().map_or("./PROGRAM".into(), |file| argument(file));
    let found = match candidates[..] {
        [] if tree.files.is_empty() => "no files".into(),
        [] => {
            format!("no main function, known extension or binary in {}", list(tree.files.iter()))
        }
        _ => format!("several that could be the program: {}", list(candidates.into_iter())),
    };
    refuse!(
        "cannot tell which program to run.\n\
         Looked for: {ENGINE_TOML}, Cargo.toml, go.mod, a Makefile for C or C++, package.json, and \
         a source file that is alone or is named after the folder or one of {}.\n\
         Found: {found}.\n\
         Name the file itself, or add an {ENGINE_TOML} with a line such as: run = [{example:?}]",
        USUAL_NAMES.join(", ")
    )
}

fn list<'a>(files: impl ExactSizeIterator<Item = &'a PathBuf>) -> String {
    let more = files.len().saturating_sub(FILES_LISTED);
    let names = files.take(FILES_LISTED).map(|file| file.display().to_string());
    names.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>().join(", ")
}
