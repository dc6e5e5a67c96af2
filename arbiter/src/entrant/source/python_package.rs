//! Starting a Python program that is part of a package, and so cannot be run as a script.

use std::path::{Path, PathBuf};

use super::dependencies::read_pyproject;
use super::recipe::{Launch, Recipe, words};
use super::tree::{Tree, stem};
use crate::entrant::language::PYTHON;

const RUN_MODULE: &str = include_str!("run_module.py");

/// How to start `entry` as a module, if it imports its own package. Any other runs as a script.
pub(super) fn as_module(tree: &Tree, entry: &Path) -> Option<Recipe> {
    let text = tree.text(entry);
    // Such a script looks after its own imports.
    if ["sys.path", "except ImportError", "__package__"].iter().any(|sign| text.contains(sign)) {
        return None;
    }
    let imports = imports(&text);
    let folders: Vec<&Path> = entry.ancestors().skip(1).collect();
    let is_named = |folder: &&Path| imports.iter().any(|it| is_within(tree, folder, entry, it));
    if let Some(package) = folders.iter().copied().rfind(is_named) {
        return Some(recipe(tree, package, entry, None));
    }
    let dots = imports.iter().map(|it| it.len() - it.trim_start_matches('.').len()).max()?;
    let marked = folders.iter().take_while(|it| has(tree, &it.join("__init__.py"))).count();
    let package = folders.get(dots.checked_sub(1)?.max(marked.saturating_sub(1)))?;
    Some(recipe(tree, package, entry, None))
}

/// The only command that `pyproject.toml` declares: its file, and how to call its function.
pub(super) fn declared_script(tree: &Tree) -> Option<(PathBuf, Recipe)> {
    let file = read_pyproject(tree);
    let poetrys = || file.get("tool")?.get("poetry")?.get("scripts");
    let scripts = file.get("project").and_then(|it| it.get("scripts")).or_else(poetrys)?;
    let only = scripts.as_table().filter(|all| all.len() == 1)?.values().next()?;
    let (module, function) = only.as_str()?.split_once(':')?;
    let path = module.replace('.', "/");
    ["", "src"].into_iter().map(Path::new).find_map(|base| {
        let files = [format!("{path}.py"), format!("{path}/__init__.py")];
        let entry = files.into_iter().map(|it| base.join(it)).find(|it| has(tree, it))?;
        let package = base.join(module.split('.').next()?);
        let module = base.join(&path).with_extension("py");
        Some((entry, recipe(tree, &package, &module, Some(function))))
    })
}

/// Runs `entry`, or calls its `function`, as a module of the top-level `package`.
fn recipe(tree: &Tree, package: &Path, entry: &Path, function: Option<&str>) -> Recipe {
    let base = package.parent();
    let own_name = base.is_none().then(|| name_of(tree, package));
    let within = entry.strip_prefix(base.unwrap_or(package)).unwrap_or(entry).with_extension("");
    let parts = within.iter().map(|part| part.to_string_lossy().into_owned());
    let module = own_name.clone().into_iter().chain(parts).collect::<Vec<_>>().join(".");
    let python = PYTHON.interpreter[0];
    let run = match (function, &own_name) {
        (None, None) => words([python, "-m", module.strip_suffix(".__main__").unwrap_or(&module)]),
        _ => {
            let target = function.map_or(module.clone(), |function| format!("{module}:{function}"));
            words([python, "-c", RUN_MODULE, &target, &own_name.unwrap_or_default()])
        }
    };
    let run = match base.filter(|base| *base != Path::new("")) {
        Some(base) => Launch::Module { words: run, base: base.into() },
        None => Launch::Words(run),
    };
    Recipe { build: Vec::new(), run, language: Some(&PYTHON) }
}

/// The name by which `folder` is imported.
fn name_of(tree: &Tree, folder: &Path) -> String {
    let folder = tree.root.join(folder);
    folder.file_name().unwrap_or_default().to_string_lossy().replace('.', "_")
}

fn has(tree: &Tree, file: &Path) -> bool {
    tree.files.iter().any(|it| it == file)
}

/// Whether `import`, in `entry`, names `folder` or a module in it, and nothing beside `entry`.
fn is_within(tree: &Tree, folder: &Path, entry: &Path, import: &str) -> bool {
    let mut parts = import.split('.');
    if parts.next() != Some(&name_of(tree, folder)) {
        return false;
    }
    let holds = |folder: &Path, name: &str| {
        let path = folder.join(name);
        tree.files.iter().any(|it| it.starts_with(&path) || *it == path.with_extension("py"))
    };
    let is_marked = holds(folder, "__init__") || holds(folder, "__main__");
    let has_member = parts.next().is_some_and(|member| holds(folder, member));
    let beside = entry.with_file_name(name_of(tree, folder));
    // A folder `chess` with an `engine.py` is not what `import chess.engine` means.
    if tree.files.iter().any(|it| it.starts_with(&beside)) {
        false
    } else if has(tree, &beside.with_extension("py")) && beside != entry.with_extension("") {
        has_member && is_marked
    } else if folder == Path::new("") {
        is_marked && (has_member || stem(entry) == "__main__")
    } else {
        is_marked || has_member
    }
}

/// The dotted names that `text` imports: `a.b` for `import a.b` and for `from a import b`.
fn imports(text: &str) -> Vec<String> {
    let import = |line: &str| {
        let words: Vec<_> = line.split([' ', '\t', ',', '(']).filter(|it| !it.is_empty()).collect();
        match words[..] {
            ["import", module, ..] => Some(module.to_owned()),
            ["from", module, "import", name, ..] if !module.ends_with('.') => {
                Some(format!("{module}.{name}"))
            }
            ["from", module, "import", ..] => Some(module.to_owned()),
            _ => None,
        }
    };
    text.trim_start_matches('\u{feff}').lines().filter_map(import).collect()
}
