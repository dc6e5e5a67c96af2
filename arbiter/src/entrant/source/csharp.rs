//! Building C#: a project file as it is, and loose sources through one that is written for them.

use std::path::{Path, PathBuf};

use super::build::{OUTPUT, Project};
use super::choice::Choice;
use super::recipe::{Launch, Recipe, argument, words};
use super::toolchain::{is_test, names, possible_parts};
use super::tree::{Tree, has_extension};
use crate::entrant::language::{CSHARP, Language};
use crate::error::Error;
use crate::process::on_path;

const PROJECT_FILE: &str = "engine.csproj";
const SETTINGS_FILE: &str = "settings.targets";
/// Read after each project. Any framework but the installed one, and any native code, would have
/// to be downloaded.
const SETTINGS: &str = r#"<Project>
  <PropertyGroup>
    <TargetFramework Condition="'$(TargetFramework)' != 'netstandard2.1'">net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <AssemblyName Condition="'$(OutputType)' == 'Exe'">arbiter-engine</AssemblyName>
    <RuntimeIdentifier /><RuntimeIdentifiers />
    <UseAppHost>false</UseAppHost><SelfContained>false</SelfContained>
    <PublishAot>false</PublishAot><PublishTrimmed>false</PublishTrimmed><PublishSingleFile>false</PublishSingleFile>
  </PropertyGroup>
</Project>
"#;
#[rustfmt::skip]
const DECLARATIONS: [&str; 17] = [
    "namespace", "class", "struct", "record", "interface", "enum", "delegate", "public", "internal",
    "file", "static", "abstract", "sealed", "partial", "readonly", "ref", "unsafe",
];

/// The recipe for a `tree` that has a project file for a program.
pub(super) fn from_project(tree: &Tree, choice: &mut Choice) -> Result<Option<Recipe>, Error> {
    let is_program = |file: &&PathBuf| {
        let text = || tree.text(file).to_lowercase().replace(char::is_whitespace, "");
        has_extension(file, &["csproj"]) && !is_test(file) && {
            // One in the old format is for Windows alone, and its sources are built as loose ones.
            let text = text();
            text.contains("<outputtype>exe<") && text.contains("sdk=")
        }
    };
    let projects: Vec<_> = tree.files.iter().filter(is_program).collect();
    if projects.is_empty() {
        return Ok(None);
    }
    Ok(Some(recipe(choice.among(tree, projects)?, Path::new(OUTPUT))))
}

/// The recipe for loose sources, which [`generated_files`] lists in a project file in `out`.
pub(super) fn compile(out: &Path) -> Recipe {
    recipe(&out.join(PROJECT_FILE), out)
}

fn recipe(project: &Path, out: &Path) -> Recipe {
    let [project, artifacts, programs] =
        [project, &out.join("artifacts"), &out.join("bin")].map(argument);
    let build = ["dotnet", "build", &project, "-c", "Release", "--artifacts-path", &artifacts];
    let build = words(build.into_iter().chain(["-o", &programs, "-v:q", "-clp:ErrorsOnly"]));
    let run = words(["dotnet", &argument(&out.join("bin/arbiter-engine.dll"))]);
    Recipe { build: vec![build], run: Launch::Words(run), language: Some(&CSHARP) }
}

impl Project<'_> {
    /// Whether the build may start the .NET SDK, itself or from a script.
    pub(super) fn uses_dotnet(&self) -> bool {
        let mut own = self.files.as_ref().unwrap_or(&self.tree.files).iter();
        own.any(|file| has_extension(file, &["cs", "csproj", "fsproj"]))
    }

    /// Whether the recipe is one of this file's.
    fn has_inferred_dotnet_build(&self) -> bool {
        let ours = argument(&self.out.join("artifacts"));
        self.recipe.build.iter().flatten().any(|word| *word == ours)
    }

    /// The variable that has MSBuild read the settings in the output folder `out`. It takes no
    /// relative path.
    pub(super) fn dotnet_settings(&self, out: &Path) -> Option<(String, String)> {
        let path = out.join(SETTINGS_FILE).to_string_lossy().into();
        self.has_inferred_dotnet_build()
            .then(|| ("BeforeTargetFrameworkInferenceTargets".into(), path))
    }
}

/// The files that the build of `project` needs in its output folder: each one's name and text.
pub(super) fn generated_files(project: &Project<'_>) -> Vec<(&'static str, String)> {
    let Project { tree, files, out, .. } = project;
    if !project.has_inferred_dotnet_build() {
        return Vec::new();
    }
    let folder = || {
        let mains = tree.written_in(&CSHARP).filter(|it| !is_test(it) && has_main(&tree.text(it)));
        let entry = Choice::default().among(tree, mains.collect()).ok()?;
        Some([vec![entry.into()], possible_parts(tree, entry)].concat())
    };
    let up: PathBuf = out.iter().map(|_| "..").collect();
    let sources = files.clone().or_else(folder).unwrap_or_default();
    let sources = sources.iter().filter(|file| !is_generated(file));
    let items: String = sources
        .map(|file| format!("    <Compile Include=\"{}\" />\n", escape(&up.join(file))))
        .collect();
    let text = format!(
        r#"<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework>
    <EnableDefaultItems>false</EnableDefaultItems>
    <ImplicitUsings>enable</ImplicitUsings>
    <AllowUnsafeBlocks>true</AllowUnsafeBlocks>
  </PropertyGroup>
  <ItemGroup>
{items}  </ItemGroup>
</Project>
"#
    );
    vec![(SETTINGS_FILE, SETTINGS.into()), (PROJECT_FILE, text)]
}

/// Whether `file` is among what an earlier build of .NET left, which would clash with this one's.
pub(super) fn is_generated(file: &Path) -> bool {
    let is_assembly_info = file.file_name().is_some_and(|name| name == "AssemblyInfo.cs");
    Language::of_file(file) == Some(&CSHARP)
        && (is_assembly_info || file.iter().any(|folder| folder == "obj"))
}

/// `path` with every character that means something to MSBuild or to XML as `%` and its code.
fn escape(path: &Path) -> String {
    let escape = |it: char| match it.is_ascii_control() || "%$@'\";?*<>&()".contains(it) {
        true => format!("%{:02X}", u32::from(it)),
        false => it.into(),
    };
    path.to_string_lossy().chars().map(escape).collect()
}

/// The command for `run`, if that names the native launcher of a .NET program in `root`. A
/// sandboxed build makes none, and one that was handed in may be for another system.
pub(super) fn without_launcher(run: &[String], root: &Path) -> Option<Vec<String>> {
    let (launcher, arguments) = run.split_first()?;
    let name = launcher.strip_suffix(".exe").unwrap_or(launcher);
    let has = |end| root.join(format!("{name}.{end}")).is_file();
    let is_launcher = has("dll") && has("runtimeconfig.json") && on_path("dotnet").is_some();
    is_launcher.then(|| [&["dotnet".into(), format!("{name}.dll")], arguments].concat())
}

/// Whether `text` has a `Main` method, or begins with statements, which stand for one.
pub(super) fn has_main(text: &str) -> bool {
    let is_main = |pair: &[&str]| matches!(pair, ["void" | "int" | "Task", "Main"]);
    let text = without_block_comments(text);
    let is_preamble = |line: &&str| {
        let is_import =
            ["using ", "global using ", "extern alias "].iter().any(|it| line.starts_with(it));
        line.is_empty()
            || ["//", "#", "["].iter().any(|mark| line.starts_with(mark))
            || is_import && !line.contains('(')
    };
    let first =
        text.trim_start_matches('\u{feff}').lines().map(str::trim).find(|it| !is_preamble(it));
    let declares_type = |line: &str| {
        let names = names(line);
        // A local function may be static too.
        names.first().is_some_and(|word| DECLARATIONS.contains(word))
            && (!line.contains('(') || names.iter().any(|word| DECLARATIONS[..7].contains(word)))
    };
    names(&text).windows(2).any(is_main) || first.is_some_and(|line| !declares_type(line))
}

fn without_block_comments(text: &str) -> String {
    let mut parts = text.split("/*");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once("*/").map_or(part, |(_, after)| after));
    [first].into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_has_a_main_method_or_begins_with_statements() {
        for text in [
            "namespace A;\nclass P { static async Task<int> Main() {} }",
            "\u{feff}using System;\n\nConsole.WriteLine();",
            "using var input = new StreamReader(s);",
            "static int Best(int a) => a;\nBest(1);",
        ] {
            assert!(has_main(text), "{text}");
        }
        for text in [
            "",
            "global using System;",
            "/* Ann\nand Bob */\n#nullable enable\n[Flags]\nenum A {}",
            "using J = System.Text.Json;\n/// It plays.\npublic record Move(int X);",
            "class A { // static void Other()\n}",
        ] {
            assert!(!has_main(text), "{text}");
        }
    }
}
