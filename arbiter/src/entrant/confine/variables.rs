//! Applying `env` and `keep_env`: the variables, and the programs and libraries that they point to.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::runtime::{Runtime, installed_engines};
use crate::config::{Limits, is_location, without_wildcard};
use crate::entrant::language;
use crate::process::{Confinement, Host, Program, is_executable, on_path, os};

/// Lists of options in which a later one wins, so that the organiser's can follow the arbiter's.
const OPTION_LISTS: [&str; 2] = ["JAVA_TOOL_OPTIONS", "NODE_OPTIONS"];
/// Being on the PATH does not open these, of which an engine gets only what it needs.
const SYSTEM_PREFIXES: [&str; 3] = ["/", "/usr", "/usr/local"];
/// What the programs in a `bin` need from beside it.
const BESIDE_BIN: [&str; 5] = ["lib", "lib64", "libexec", "include", "share"];
const CLASS_PATH_USERS: [&str; 4] = ["java", "javac", "kotlin", "kotlinc"];
const CLASS_PATH_FLAGS: [&str; 3] = ["-cp", "-classpath", "--class-path"];

/// The program that `word` names in the `PATH` or `JAVA_HOME` that `limits` set, if any.
pub(crate) fn granted_program(word: &str, limits: &Limits) -> Option<PathBuf> {
    let name = Some(word).filter(|word| !word.contains(std::path::is_separator))?;
    os::candidates(name, &program_folders(limits)).into_iter().find(|path| is_executable(path))
}

/// The granted namesake of `path`, if that was found on the arbiter's own PATH or is itself granted.
pub(super) fn in_place_of(path: &Path, limits: &Limits) -> Option<PathBuf> {
    let name = path.file_name()?.to_str()?;
    granted_program(name, limits).filter(|it| it == path || on_path(name).as_deref() == Some(path))
}

/// The folders that are searched before any other. A kept `PATH` is the arbiter's, and needs none.
fn program_folders(limits: &Limits) -> Vec<PathBuf> {
    let path = limits.env.get("PATH").into_iter().flat_map(env::split_paths);
    let java = values(limits).remove("JAVA_HOME").map(|home| Path::new(&home).join("bin"));
    path.chain(java).filter(|folder| folder.is_absolute()).collect()
}

fn values(limits: &Limits) -> BTreeMap<String, String> {
    let kept = limits.keep_env.iter().filter_map(|name| Some((name.clone(), env::var(name).ok()?)));
    kept.chain(limits.env.clone()).collect()
}

/// A sentence for each place in `env` that an engine in `dir` would look for libraries in vain.
pub(crate) fn missing_libraries(limits: &Limits, dir: &Path) -> Vec<String> {
    let lists = limits.env.iter().filter(|(name, _)| is_location(name) && *name != "PATH");
    let entries = lists.flat_map(|(name, list)| env::split_paths(list).map(move |it| (name, it)));
    let sentence = |(name, entry): (&String, PathBuf)| {
        let path = without_wildcard(&entry);
        let place = if path.is_relative() { "beside the tournament file" } else { "there" };
        (!dir.join(path).exists()).then(|| {
            let path = path.display();
            format!("{name} names {path}, which is missing. If it is a course's library, put it {place}.")
        })
    };
    entries.filter_map(sentence).collect()
}

/// Gives `program`, an engine or a step of a build, the variables that `limits` grant.
pub(crate) fn grant_variables(
    program: &mut Program,
    confinement: &mut Confinement,
    limits: &Limits,
    host: &Host,
) {
    let mut values = values(limits);
    if values.is_empty() {
        return;
    }
    if let Some(profile) = &mut confinement.sandbox {
        let secrets = [installed_engines(), host.secrets.all()].concat();
        for path in locations(&values, limits).iter().filter_map(|path| path.canonicalize().ok()) {
            if may_open(&path, &secrets) {
                profile.readable.add_without(&path, &secrets);
            }
        }
    }
    if let Some(libraries) = values.get_mut("CLASSPATH") {
        extend_class_path(program, libraries);
        // Java looks in the current folder only while it has no CLASSPATH.
        *libraries += &format!("{}.", os::PATH_LIST_SEPARATOR);
    }
    let environment = &mut confinement.environment;
    let mut take = |name: &str| environment.extract_if(.., |(own, _)| own == name).last();
    let usual = take("PATH").map(|(_, path)| path.into()).or_else(|| env::var_os("PATH"));
    let path = search_path(&usual.unwrap_or_default(), values.remove("PATH"), limits);
    for (name, value) in &mut values {
        if let Some((_, own)) = take(name).filter(|_| OPTION_LISTS.contains(&name.as_str())) {
            *value = format!("{own} {value}");
        }
    }
    environment.extend(values.into_iter().chain([("PATH".into(), path)]));
}

/// The folders that are set come first. Those that are `kept` may hold a version manager's scripts,
/// so they follow the real programs in the `usual` PATH, and precede only the system's.
fn search_path(usual: &OsString, kept: Option<String>, limits: &Limits) -> String {
    let (system, real): (Vec<_>, Vec<_>) =
        env::split_paths(usual).partition(|folder| limits.sandbox && is_systems(folder));
    let kept = kept.iter().flat_map(env::split_paths).collect();
    let all = [program_folders(limits), real, kept, system].concat();
    let distinct: indexmap::IndexSet<PathBuf> = all.into_iter().collect();
    env::join_paths(distinct).unwrap_or_default().to_string_lossy().into_owned()
}

fn is_systems(folder: &Path) -> bool {
    let is_in = |prefix| ["bin", "sbin"].iter().any(|bin| folder == Path::new(prefix).join(bin));
    SYSTEM_PREFIXES.into_iter().any(is_in)
}

/// The files and folders that the variables point to, and what the programs there need.
fn locations(values: &BTreeMap<String, String>, limits: &Limits) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let personal = env::home_dir().unwrap_or_default().join(".local");
    for (name, list) in values.iter().filter(|(name, _)| is_location(name)) {
        for entry in env::split_paths(list).filter(|it| it.is_absolute() && !is_systems(it)) {
            let prefix = entry.parent().filter(|_| name == "PATH" && entry.ends_with("bin"));
            if let Some(prefix) = prefix {
                let parts = if personal.starts_with(prefix) { &["lib"][..] } else { &BESIDE_BIN };
                found.extend(parts.iter().map(|part| prefix.join(part)));
            }
            found.push(without_wildcard(&entry).into());
        }
    }
    let interpreters = language::ALL.into_iter().filter_map(|it| it.interpreter.first());
    for path in interpreters.filter_map(|name| granted_program(name, limits)) {
        found.extend(Runtime::of_interpreter(&path).readable);
    }
    found
}

/// Whether a variable may open the canonical `path`. None opens a rival or the run, the user's whole
/// home, the folder of every engine's scratch folder, or other processes.
fn may_open(path: &Path, secrets: &[PathBuf]) -> bool {
    let shared = env::home_dir().into_iter().chain([env::temp_dir()]);
    let holds_shared =
        shared.filter_map(|it| it.canonicalize().ok()).any(|it| it.starts_with(path));
    // A library's jar is no secret just because the command of a staff engine names it too.
    let is_secret = |secret: &PathBuf| {
        path.starts_with(secret) && (secret.is_dir() || installed_engines().contains(secret))
    };
    !holds_shared
        && !secrets.iter().any(is_secret)
        && !["/proc", "/dev"].iter().any(|folder| path.starts_with(folder))
}

/// Adds the `libraries` to a class path on the command line, which would otherwise replace them.
fn extend_class_path(program: &mut Program, libraries: &str) {
    let name = program.path.file_stem().unwrap_or_default();
    let flag = program.args.iter().position(|word| CLASS_PATH_FLAGS.iter().any(|it| word == it));
    let flag = flag.filter(|_| CLASS_PATH_USERS.iter().any(|user| name == *user));
    let Some(class_path) = flag.and_then(|flag| program.args.get_mut(flag + 1)) else { return };
    for entry in env::split_paths(libraries).flat_map(expand_wildcard) {
        class_path.push(os::PATH_LIST_SEPARATOR);
        class_path.push(entry);
    }
}

/// The jars that `lib/*` stands for, since Kotlin's compiler knows no wildcard.
pub(crate) fn expand_wildcard(entry: PathBuf) -> Vec<PathBuf> {
    if entry.is_relative() || !entry.ends_with("*") {
        return vec![entry];
    }
    let files = fs::read_dir(without_wildcard(&entry)).into_iter().flatten().flatten();
    let is_jar = |file: &PathBuf| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("jar"));
    let mut jars: Vec<PathBuf> = files.map(|file| file.path()).filter(is_jar).collect();
    jars.sort();
    jars
}
