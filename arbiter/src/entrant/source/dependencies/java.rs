//! The libraries in a `pom.xml` or in Gradle's files. Maven or Gradle only fetches the jars: the
//! sources are compiled as any others are, so a project that lists none needs neither tool.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use quick_xml::Reader;
use quick_xml::events::Event;

use super::Missing;
use crate::entrant::confine::expand_wildcard;
use crate::entrant::source::build::{OUTPUT, Project};
use crate::entrant::source::recipe::{argument, words};
use crate::entrant::source::tree::{Tree, has_extension, stem};
use crate::process::os;

const PROVISION: &str = "provide Java libraries once for all: put the jars in a folder, and give \
    CLASSPATH = \"FOLDER/*\" in [env]";
const POM: &str = "pom.xml";
const GRADLE_FILES: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 4] =
    ["settings.gradle", "settings.gradle.kts", "gradle.properties", "libs.versions.toml"];
const GRADLE_CONFIGURATIONS: [&str; 6] =
    ["implementation", "api", "compileOnly", "runtimeOnly", "compile", "runtime"];
const GRADLE_WRAPPER: &str = "gradle/wrapper/gradle-wrapper.jar";
const COPY_DEPENDENCIES: &str =
    "org.apache.maven.plugins:maven-dependency-plugin:copy-dependencies";
/// The script that gives Gradle the task `arbiterJars`.
const GRADLE_SCRIPT: (&str, &str) = ("jars.gradle", include_str!("jars.gradle"));

fn jars_folder() -> PathBuf {
    Path::new(OUTPUT).join("jars")
}

/// The entry of a class path for the jars that will be fetched, if `tree` lists any.
pub(in crate::entrant::source) fn jars_wildcard(tree: &Tree) -> Option<PathBuf> {
    (!listed(tree).is_empty()).then(|| jars_folder().join("*"))
}

/// The `words` of a command in `folder`. For Kotlin's compiler, which knows no wildcard, each jar
/// that has been fetched is named.
pub(in crate::entrant::source) fn with_each_jar(words: Vec<String>, folder: &Path) -> Vec<String> {
    if words[0] != "kotlinc" {
        return words;
    }
    let wildcard = jars_folder().join("*");
    let entry = |path: &Path| format!("{}{}", os::PATH_LIST_SEPARATOR, argument(path));
    let jars = expand_wildcard(folder.join(&wildcard));
    let jars: String =
        jars.iter().filter_map(|jar| jar.strip_prefix(folder).ok()).map(entry).collect();
    words.iter().map(|word| word.replace(&entry(&wildcard), &jars)).collect()
}

pub(super) fn missing(project: &Project<'_>) -> Option<Missing> {
    let tree = &project.tree;
    // A build of the engine's own fetches what it needs.
    let wildcard = argument(&jars_folder().join("*"));
    project.recipe.build.iter().flatten().find(|word| word.contains(&wildcard))?;
    let provided = project.search_path("CLASSPATH").into_iter().flat_map(expand_wildcard);
    let jars = provided.chain(tree.files.clone()).filter(|file| has_extension(file, &["jar"]));
    let jars: Vec<String> = jars.map(|jar| stem(&jar)).collect();
    let mut names = listed(tree);
    names.retain(|name| !jars.iter().any(|jar| is_jar_of(jar, name)));
    let (list, installers) = installers(tree).filter(|_| !names.is_empty())?;
    let settings = [&[POM][..], &GRADLE_FILES, &GRADLE_SETTINGS].concat();
    Some(Missing {
        list: list.display().to_string(),
        names,
        installers,
        script: Some(GRADLE_SCRIPT),
        folder: jars_folder(),
        key: named(tree, &settings).map(|file| tree.text(file)).collect(),
        needs_network: true,
        provision: PROVISION,
    })
}

/// The project's main file, and the commands that may fetch its jars.
fn installers(tree: &Tree) -> Option<(&PathBuf, Vec<Vec<String>>)> {
    let highest = |names| named(tree, names).min_by_key(|file| file.iter().count());
    let jars = tree.root.join(jars_folder());
    let pom = highest(&[POM]).filter(|_| !in_poms(tree).is_empty());
    if let Some(pom) = pom {
        let mut maven = words(["mvn", "--batch-mode", "--quiet", "--file", &argument(pom)]);
        // Modules find each other only once they are packaged.
        let has_modules = tree.text(pom).contains("<module>");
        maven.extend(words(["-Dmaven.test.skip", "package"]).into_iter().filter(|_| has_modules));
        maven.extend([COPY_DEPENDENCIES.into(), format!("-DoutputDirectory={}", jars.display())]);
        return Some((pom, vec![maven]));
    }
    let list = highest(&GRADLE_FILES)?;
    let top = highest(&GRADLE_SETTINGS[..2]).unwrap_or(list).parent()?;
    let script = tree.root.join(OUTPUT).join(GRADLE_SCRIPT.0);
    let task = words([
        "--no-daemon",
        "--quiet",
        "--project-dir",
        &argument(top),
        "--init-script",
        &script.to_string_lossy(),
        &format!("-DarbiterJars={}", jars.display()),
        "arbiterJars",
    ]);
    let mut commands = vec![[words(["gradle"]), task.clone()].concat()];
    // The wrapper downloads the version of Gradle that the project was written for.
    let wrapper = top.join(GRADLE_WRAPPER);
    if tree.files.contains(&wrapper) {
        let main = "org.gradle.wrapper.GradleWrapperMain";
        commands.push([words(["java", "-cp", &argument(&wrapper), main]), task].concat());
    }
    Some((list, commands))
}

/// The libraries that the program in `tree` needs, apart from those for its tests.
pub(super) fn listed(tree: &Tree) -> Vec<String> {
    let in_gradle = named(tree, &GRADLE_FILES).flat_map(|file| in_gradle(&tree.text(file)));
    let all: indexmap::IndexSet<String> = in_poms(tree).into_iter().chain(in_gradle).collect();
    // Kotlin's compiler brings its own.
    all.into_iter().filter(|name| !name.replace(':', "-").contains("kotlin-stdlib")).collect()
}

fn named<'a>(tree: &'a Tree, names: &[&str]) -> impl Iterator<Item = &'a PathBuf> {
    // Maven leaves a copy of the pom among its products.
    let is_product = |file: &Path| file.iter().any(|part| part == "META-INF");
    tree.files
        .iter()
        .filter(move |file| names.iter().any(|n| file.ends_with(n)) && !is_product(file))
}

/// The dependencies of all the poms, apart from those on each other.
fn in_poms(tree: &Tree) -> Vec<String> {
    let poms: Vec<Pom> = named(tree, &[POM]).map(|file| Pom::parse(&tree.text(file))).collect();
    let field = |fields: &Fields, name: &str| fields.get(name).cloned().unwrap_or_default();
    let is_needed = |fields: &&Fields| {
        field(fields, "scope") != "test"
            && poms.iter().all(|pom| pom.artifact != field(fields, "artifactId"))
    };
    let all = poms.iter().flat_map(|pom| &pom.dependencies).filter(is_needed);
    all.map(|it| format!("{}:{}", field(it, "groupId"), field(it, "artifactId"))).collect()
}

type Fields = BTreeMap<String, String>;

#[derive(Default)]
struct Pom {
    artifact: String,
    dependencies: Vec<Fields>,
}

impl Pom {
    /// Reads as much of `text` as is well formed.
    fn parse(text: &str) -> Self {
        let (mut reader, mut pom) = (Reader::from_str(text), Self::default());
        let mut open: Vec<String> = Vec::new();
        loop {
            match reader.read_event() {
                Ok(Event::Start(tag)) => {
                    open.push(String::from_utf8_lossy(tag.local_name().as_ref()).into());
                    if open == ["project", "dependencies", "dependency"] {
                        pom.dependencies.push(Fields::new());
                    }
                }
                Ok(Event::End(_)) => drop(open.pop()),
                Ok(Event::Text(text)) => {
                    let text = String::from_utf8_lossy(&text).trim().to_owned();
                    match (&open[..], pom.dependencies.last_mut()) {
                        _ if text.is_empty() => {}
                        ([_, name], _) if name == "artifactId" => pom.artifact = text,
                        ([_, list, _, name], Some(fields)) if list == "dependencies" => {
                            fields.insert(name.clone(), text);
                        }
                        _ => {}
                    }
                }
                Ok(Event::Eof) | Err(_) => return pom,
                Ok(_) => {}
            }
        }
    }
}

/// The libraries that a Gradle script names in the usual ways. Only Gradle can tell for certain.
fn in_gradle(script: &str) -> Vec<String> {
    let library = |statement: &str| {
        let (configuration, rest) = statement.trim().split_once([' ', '\t', '(', '"', '\''])?;
        let is_local = ["project", "files", "fileTree"].iter().any(|word| {
            rest.trim_start_matches([' ', '('])
                .strip_prefix(word)
                .is_some_and(|r| r.starts_with([' ', '(']))
        });
        if !GRADLE_CONFIGURATIONS.contains(&configuration) || is_local {
            return None;
        }
        let parts = rest.split([' ', '\t', '(', ')', '"', '\'', ':', ',', '=']);
        let parts = parts.filter(|part| !["", "group", "name"].contains(part));
        let parts: Vec<&str> = parts.take_while(|part| !part.starts_with("//")).take(2).collect();
        (!parts.is_empty()).then(|| parts.join(":"))
    };
    let lines = script.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.flat_map(|line| line.split(['{', '}', ';'])).filter_map(library).collect()
}

/// Whether a jar with this `stem` holds some version of the library `group:artifact`.
fn is_jar_of(stem: &str, library: &str) -> bool {
    let artifact = library.split_once(':').map_or(library.trim_start_matches("libs."), |it| it.1);
    let is_version = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let rest = stem.strip_prefix(artifact);
    rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('-').is_some_and(is_version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradle_script_names_its_libraries_in_several_ways() {
        let script = "dependencies { implementation 'a.b:one:1.0' }
            api(\"a.b:two:$version\") // why
            compile group: 'a.b', name: 'three', version: '3'
            implementation(libs.four)
            // implementation 'a.b:old:1'
            testImplementation 'junit:junit:4.13'
            implementation project(':core')
            implementation(fileTree('lib'))";
        assert_eq!(in_gradle(script), ["a.b:one", "a.b:two", "a.b:three", "libs.four"]);
    }

    #[test]
    fn a_pom_gives_its_own_dependencies_and_not_its_plugins_or_exclusions() {
        let pom = Pom::parse(
            "<project xmlns='x'><artifactId>bot</artifactId><dependencies><!-- <dependency> -->
             <dependency><artifactId> one </artifactId><exclusions><exclusion><artifactId>no\
             </artifactId></exclusion></exclusions></dependency></dependencies>
             <build><plugins><plugin><dependencies><dependency><artifactId>no</artifactId>",
        );
        assert_eq!(pom.artifact, "bot");
        assert_eq!(pom.dependencies, [Fields::from([("artifactId".into(), "one".into())])]);
    }

    #[test]
    fn a_jar_is_known_in_any_version() {
        assert!(is_jar_of("gson-2.10", "com.google:gson") && is_jar_of("gson", "libs.gson"));
        assert!(!is_jar_of("gson-extras-1.0", "com.google:gson"));
    }
}
