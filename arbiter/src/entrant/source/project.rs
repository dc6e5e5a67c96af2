//! An engine that may need building: a folder, or a source file in a compiled language.

use std::path::{Path, PathBuf};

use super::build::{BuildDir, OUTPUT, Project};
use super::choice::Choice;
use super::dependencies::packages_folder;
use super::recipe::{ENGINE_TOML, Launch, Recipe, argument, shown_word};
use super::tree::{Tree, has_extension, stem};
use super::{
    Bundled, CHOICE_NOTE, Source, command_line, entry_point, fingerprint, foreign, toolchain,
};
use crate::config::Limits;
use crate::entrant::confine::EnginePaths;
use crate::entrant::language;
use crate::error::{Error, refuse};
use crate::process::Host;

/// The engine in the folder at `path`, built if need be. It runs there.
pub(super) fn from_folder(
    path: &Path,
    notes: Option<&Path>,
    bundled: &dyn Bundled,
    limits: &Limits,
    host: &Host,
) -> Result<Source, Error> {
    // Few programs can run in a folder that is spelt as Windows would have it.
    let root =
        dunce::canonicalize(path).map_err(|e| Error::User(format!("cannot open it: {e}")))?;
    let tree = Tree::read(&root)?;
    let is_from_first_release = notes.is_some_and(|notes| !notes.join(CHOICE_NOTE).exists());
    let mut choice = Choice { is_from_first_release, ..Choice::default() };
    let mut recipe = match Recipe::find(&tree, &*host.monitor)? {
        Some(recipe) => recipe,
        None => entry_point::guess(&tree, &mut choice, &*host.monitor)?,
    };
    let commonest = language::ALL.into_iter().max_by_key(|l| tree.written_in(l).count());
    recipe.language = recipe.language.or(commonest.filter(|l| tree.written_in(l).count() > 0));
    let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let parent = root.parent().and_then(Path::file_name);
    let long_name = parent.map(|parent| format!("{}/{name}", parent.display()));
    let project = Project { tree, files: None, out: OUTPUT.into(), notes, recipe, limits, host };
    let shortfall = project.install_dependencies()?;
    let source = project
        .make(&choice, bundled)
        .map_err(|error| project.explain(error, shortfall.as_ref()))?;
    let entry_point = choice.file.or(source.entry_point.clone());
    Ok(Source { name, long_name, shortfall, entry_point, ..source })
}

/// The engine that begins in the source file at `path`, with the files beside it that it names.
pub(super) fn from_file(path: &Path, limits: &Limits, host: &Host) -> Result<Source, Error> {
    let tree = Tree::read_flat(path.parent().unwrap_or(path))?;
    let entry = Path::new(path.file_name().unwrap_or_default());
    // In the sandbox, the files beside it may be its rivals'.
    let mut files =
        if limits.sandbox { Vec::new() } else { toolchain::mentioned_parts(&tree, entry) };
    let left_out = toolchain::possible_parts(&tree, entry).len() > files.len();
    let out = Path::new(OUTPUT).join(entry);
    let recipe = toolchain::compile(&tree, entry, &files, &out);
    files.insert(0, entry.into());
    let name = stem(path);
    let long_name = tree.root.file_name().map(|folder| format!("{}/{name}", folder.display()));
    let project = Project { tree, files: Some(files), out, notes: None, recipe, limits, host };
    let source = project.make(&Choice::default(), &()).map_err(|error| match error {
        Error::User(why) if left_out => Error::User(format!(
            "{why}\nIf it needs other files that are beside it, name their folder."
        )),
        other => other,
    })?;
    Ok(Source { name, long_name, inferred: None, ..source })
}

impl Project<'_> {
    fn make(&self, choice: &Choice, bundled: &dyn Bundled) -> Result<Source, Error> {
        let Self { tree, files, recipe, limits, host, .. } = self;
        let may_build = host.build_limit.is_some();
        let mut build_dir =
            (!recipe.build.is_empty()).then(|| BuildDir::open(self, may_build)).transpose()?;
        let is_source = |file: &&PathBuf| match &build_dir {
            Some(build_dir) => !tree.is_generated(file) && !build_dir.created(tree, file),
            None => !has_extension(file, &["log", "pyc"]),
        };
        // A submission's copy has the version that was handed in, whatever has been done to it since.
        let all = files.as_ref().unwrap_or(&tree.files).iter().filter(|_| self.notes.is_none());
        let sources: Vec<&PathBuf> = all.filter(is_source).collect();
        let mut version = fingerprint::of_tree(&tree.root, sources.iter().copied())?;
        // The first release ran another program from these files, and its games are not this one's.
        if let Some(file) = choice.file.as_ref().filter(|_| choice.overrules_name) {
            version = fingerprint::version_of_text(&format!("{version} {}", file.display()));
        }
        let source = || {
            let hashed = sources.iter().map(|file| tree.root.join(file)).collect();
            Ok(Source { hashed, ..self.source(version.clone(), bundled)? })
        };
        let Some(build_dir) = build_dir.as_mut().filter(|_| may_build) else { return source() };
        if build_dir.has_built(tree, &version)
            && let Ok(source) = source()
        {
            return Ok(source);
        }
        build_dir.build(self, &version)?;
        if let (true, Launch::Words(words)) = (limits.sandbox, &recipe.run) {
            tree.restore_execute_permission(Path::new(&words[0]));
        }
        source()
    }

    /// The folders in which Python is to find the engine's own package, and those installed for it.
    pub(super) fn python_path(&self) -> Vec<PathBuf> {
        let base =
            if let Launch::Module { base, .. } = &self.recipe.run { Some(base) } else { None };
        let folders = base.cloned().into_iter().chain(self.files.is_none().then(packages_folder));
        folders.map(|folder| self.tree.root.join(folder)).filter(|it| it.is_dir()).collect()
    }

    fn source(&self, version: String, bundled: &dyn Bundled) -> Result<Source, Error> {
        let root = &self.tree.root;
        let mut choice = Choice::default();
        let words = match &self.recipe.run {
            Launch::Words(words) | Launch::Module { words, .. } => {
                foreign::localize(words, root, self.limits)
            }
            Launch::Product(folder) => {
                vec![argument(&folder.join(executable(root, folder, &mut choice)?))]
            }
        };
        let words = super::csharp::without_launcher(&words, root).unwrap_or(words);
        if let Some(found) = bundled.find(&words) {
            if self.limits.sandbox {
                refuse!("in the sandbox, {ENGINE_TOML} can name only a command, not {}", words[0]);
            }
            let mut source = found?.into_source(|words| Source::from_words(words, root))?;
            source.program.dir.clone_from(root);
            return Ok(Source { version: format!("{version} {}", source.version), ..source });
        }
        let mut command = command_line::resolve_under(self.limits, &words, root)?;
        command.program.python_path = self.python_path();
        // A wrapper script, or the JVM under Kotlin, is not what its author needs advice in.
        let is_kotlin = self.recipe.language == Some(&language::KOTLIN);
        let runs_another =
            |l: &language::Language| *l == language::SHELL || is_kotlin && *l == language::JAVA;
        let language = command.language.filter(|l| !runs_another(l)).or(self.recipe.language);
        let inferred =
            Some(words.iter().map(|word| shown_word(word)).collect::<Vec<_>>().join(" "));
        let paths = match &self.files {
            Some(files) => files.iter().chain([&self.out]).map(|file| root.join(file)).collect(),
            None => vec![root.clone()],
        };
        let own = EnginePaths { paths, ..EnginePaths::default() };
        let source = Source::versioned(command.program, "", &version);
        Ok(Source { language, inferred, entry_point: choice.file, own, ..source })
    }
}

/// The program that a build has left in `folder`.
fn executable(root: &Path, folder: &Path, choice: &mut Choice) -> Result<PathBuf, Error> {
    let built = match folder.as_os_str().is_empty() {
        true => Tree::read(root)?,
        false => Tree::read_flat(&root.join(folder))?,
    };
    let programs = built.files.iter().filter(|f| built.is_binary(f) && !toolchain::is_test(f));
    let named_after = Tree { root: root.into(), files: built.files.clone() };
    let chosen = choice.among(&named_after, programs.collect());
    chosen.map(Into::into).map_err(|error| error.about("after the build"))
}
