//! The packages in a `requirements.txt` or a `pyproject.toml`.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use toml::{Table, Value};

use super::Missing;
use crate::entrant::language::{Language, PYTHON};
use crate::entrant::source::build::{BuildDir, OUTPUT, Project};
use crate::entrant::source::recipe::{argument, words};
use crate::entrant::source::tree::Tree;
use crate::entrant::source::{build_step, command_line, foreign};
use crate::error::Error;
use crate::process::on_path;
use crate::text::read_text;

const SCRIPT: &str = include_str!("packages.py");
const PYPROJECT: &str = "pyproject.toml";
const PROVISION: &str = "provide Python packages once for all: run python3 -m pip install PACKAGE with the \
    Python on their PATH, or add --target FOLDER and give PYTHONPATH = \"FOLDER\" in [env]";
/// How deep `-r` may lead, which bounds the recursion.
const MAX_LISTS: usize = 32;

/// Where an engine's own packages are installed, from its folder.
pub(in crate::entrant::source) fn packages_folder() -> PathBuf {
    Path::new(OUTPUT).join("python")
}

/// Asks the engine's Python, under the limits of a build, which of the listed packages it lacks.
pub(super) fn missing(project: &Project<'_>) -> Result<Option<Missing>, Error> {
    let (list, lines) = listed(&project.tree);
    let python = interpreter(project);
    let command = |action: &[&str]| {
        [words([&python, "-c", SCRIPT]), words(action.to_vec()), lines.clone()].concat()
    };
    let asked = (!lines.is_empty()).then(|| build_step::ask(&command(&["missing"]), project));
    let answer = match asked.transpose() {
        // A Python that cannot say may still be able to play.
        Err(Error::User(_)) => return Ok(None),
        answer => answer?.unwrap_or_default(),
    };
    let names = answer.iter().filter_map(|line| line.strip_prefix("missing "));
    let names: Vec<String> = names.map(Into::into).collect();
    if names.is_empty() {
        // What was once installed would hide what is wanted now.
        if project.tree.root.join(packages_folder()).exists() {
            let opened = BuildDir::open(project, true);
            opened.iter().for_each(|it| it.uninstall(project, &packages_folder()));
        }
        return Ok(None);
    }
    let is_local = |name: &String| name.starts_with('.') || project.tree.has(name);
    let needs_network = !names.iter().all(is_local);
    Ok(Some(Missing {
        list,
        names,
        installers: vec![command(&["install", &argument(&packages_folder())])],
        script: None,
        folder: packages_folder(),
        key: [answer, lines].concat().join("\n"),
        needs_network,
        provision: PROVISION,
    }))
}

/// The word for the Python that will run the engine.
fn interpreter(project: &Project<'_>) -> String {
    let (root, limits) = (&project.tree.root, project.limits);
    let first =
        project.recipe.run.program().map(|word| foreign::localize(&[word.into()], root, limits));
    let path = first.and_then(|words| command_line::resolve_under(limits, &words, root).ok());
    let path = path.map(|command| command.program.path);
    let Some(path) = path.filter(|path| Language::of_interpreter(path) == Some(&PYTHON)) else {
        return PYTHON.interpreter[0].into();
    };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if on_path(&name).as_ref() == Some(&path) { name.into() } else { path.to_string_lossy().into() }
}

/// The name of the list, and its lines as a requirements file has them. A `requirements.txt` is
/// often made from the `pyproject.toml`, and then repeats its packages with versions, which pip allows.
fn listed(tree: &Tree) -> (String, Vec<String>) {
    let is_list = |file: &&PathBuf| {
        file.file_name().is_some_and(|name| name.eq_ignore_ascii_case("requirements.txt"))
            && !file
                .iter()
                .any(|part| ["docs", "doc", "tests", "test"].iter().any(|it| part == *it))
    };
    let (mut names, mut lines) = (Vec::new(), Vec::new());
    if let Some(file) = tree.files.iter().filter(is_list).min_by_key(|file| file.iter().count()) {
        add_requirements(tree, file, &mut HashSet::new(), &mut lines);
        names.extend((!lines.is_empty()).then(|| file.display().to_string()));
    }
    let more = in_pyproject(&read_pyproject(tree));
    names.extend((!more.is_empty()).then(|| PYPROJECT.into()));
    lines.extend(more);
    (names.join(" and "), lines)
}

/// Adds the lines of `file`, and of the engine's other files that it includes.
fn add_requirements(
    tree: &Tree,
    file: &Path,
    seen: &mut HashSet<PathBuf>,
    lines: &mut Vec<String>,
) {
    if !tree.files.iter().any(|it| it == file)
        || seen.len() >= MAX_LISTS
        || !seen.insert(file.into())
    {
        return;
    }
    let text = read_text(&tree.root.join(file), &()).unwrap_or_default();
    for line in text.replace("\\\n", " ").replace('\t', " ").lines() {
        let line = line.split(" #").next().unwrap_or_default().trim();
        let after = |flags: [&str; 2]| {
            flags
                .iter()
                .find_map(|flag| line.strip_prefix(flag))
                .map(|rest| rest.trim_matches([' ', '=']))
        };
        if let Some(other) = after(["--requirement", "-r"]) {
            add_requirements(tree, &beside(file, other), seen, lines);
        } else if let Some(line) = requirement(after(["--editable", "-e"]).unwrap_or(line)) {
            lines.push(line.into());
        }
    }
}

/// What is to be installed for `line`. The engine itself is not, nor a file on its author's machine.
fn requirement(line: &str) -> Option<&str> {
    let is_itself = [".", "./"].contains(&line.split('[').next()?);
    let name = line.split_once(" @ file:").map_or(line, |(name, _)| name);
    (!line.is_empty() && !line.starts_with('#') && !is_itself).then_some(name)
}

/// The path that `name` stands for in `file`.
fn beside(file: &Path, name: &str) -> PathBuf {
    let mut path = file.with_file_name("");
    for part in Path::new(&name.replace('\\', "/")).components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(path.pop()),
            part => path.push(part),
        }
    }
    path
}

/// The `pyproject.toml` in `tree`, which is empty if there is none that can be read.
pub(in crate::entrant::source) fn read_pyproject(tree: &Tree) -> Value {
    let text = tree.has(PYPROJECT).then(|| read_text(&tree.root.join(PYPROJECT), &()).ok());
    Value::Table(text.flatten().and_then(|text| text.parse::<Table>().ok()).unwrap_or_default())
}

fn in_pyproject(file: &Value) -> Vec<String> {
    let standard = || file.get("project")?.get("dependencies")?.as_array();
    let poetrys = || file.get("tool")?.get("poetry")?.get("dependencies")?.as_table();
    match standard() {
        Some(lines) => lines.iter().filter_map(Value::as_str).map(Into::into).collect(),
        None => {
            poetrys().into_iter().flatten().filter_map(|(name, it)| from_poetry(name, it)).collect()
        }
    }
}

/// One of Poetry's dependencies, as pip writes it.
fn from_poetry(name: &str, wanted: &Value) -> Option<String> {
    if name == "python" || wanted.get("optional").and_then(Value::as_bool) == Some(true) {
        return None;
    }
    let version = wanted.get("version").unwrap_or(wanted).as_str().unwrap_or("*").trim();
    let rest = version.get(1..).unwrap_or_default();
    let parts: Vec<&str> = rest.split('.').collect();
    let within =
        |fixed: usize| format!(">={rest},=={}.*", parts[..fixed.min(parts.len())].join("."));
    let range = match version.chars().next() {
        _ if version.contains('|') => String::new(),
        Some('^') => within(1 + parts.iter().take_while(|part| **part == "0").count()),
        Some('~') if !rest.starts_with('=') => within(2),
        Some('0'..='9') => format!("=={version}"),
        Some('*') | None => String::new(),
        Some(_) => version.into(),
    };
    Some(format!("{name}{range}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn poetrys_ranges_are_written_as_pips() {
        let file = "[tool.poetry.dependencies]\npython = '^3.9'\na = '^1.2'\nb = '^0.3.1'\n\
            c = { version = '~2.1.4' }\nd = '*'\ne = '1.0'\nf = '>=2'\ng = { optional = true }";
        assert_eq!(
            in_pyproject(&Value::Table(file.parse().unwrap())),
            ["a>=1.2,==1.*", "b>=0.3.1,==0.3.*", "c>=2.1.4,==2.1.*", "d", "e==1.0", "f>=2"]
        );
    }
}
