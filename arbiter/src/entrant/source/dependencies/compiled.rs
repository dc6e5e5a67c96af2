//! The packages that a build tool fetches by itself, as Cargo and Go do.

use std::path::PathBuf;

use super::{Missing, java};
use crate::entrant::source::build::Project;

const CARGO: &str = "provide crates once for all: run cargo fetch with CARGO_HOME=FOLDER, and give \
    that variable and CARGO_NET_OFFLINE=true in [env]";
const GO: &str = "provide modules once for all: run go mod download with GOMODCACHE=FOLDER, and \
    give that variable in [env] and read=FOLDER";
const MAVEN: &str = "provide Maven's files once for all: build such a project with \
    MAVEN_OPTS=-Dmaven.repo.local=FOLDER, and give that variable in [env] and read=FOLDER";
const GRADLE: &str = "provide jars through CLASSPATH in [env], to an engine with no engine.toml; \
    Gradle itself cannot start without the network";

/// What the build of `project` was fetching, if it printed this `output` for want of the network.
pub(super) fn missing(project: &Project<'_>, output: &str) -> Option<Missing> {
    let says = |signs: &[&str]| signs.iter().any(|sign| output.contains(sign));
    let text = |name: &str| project.tree.text(name.as_ref());
    let (list, names, provision) = if says(&["as a dependency of", "failed to download", "offline"])
    {
        ("Cargo.toml", crates(&text("Cargo.toml")), CARGO)
    } else if says(&["dial tcp", "GOPROXY"]) {
        ("go.mod", modules(&text("go.mod")), GO)
    } else if project.builds_with(&["mvn", "mvnw"]) && says(&["resolve", "transfer", "download"]) {
        ("pom.xml", [java::listed(&project.tree), vec!["Maven's plugins".into()]].concat(), MAVEN)
    } else if project.builds_with(&["gradle", "gradlew"]) {
        let own = vec!["Gradle's own".into()];
        ("the Gradle files", [java::listed(&project.tree), own].concat(), GRADLE)
    } else {
        return None;
    };
    (!names.is_empty()).then(|| Missing {
        list: list.into(),
        names,
        installers: Vec::new(),
        script: None,
        folder: PathBuf::new(),
        key: String::new(),
        needs_network: true,
        provision,
    })
}

/// The crates in a `Cargo.toml` that are not in a folder. Cargo looks up even those for tests.
fn crates(manifest: &str) -> Vec<String> {
    let manifest: toml::Table = manifest.parse().unwrap_or_default();
    let workspace = manifest.get("workspace").and_then(|it| it.get("dependencies"));
    let kinds = ["dependencies", "build-dependencies", "dev-dependencies"];
    let tables = kinds.iter().filter_map(|kind| manifest.get(*kind)).chain(workspace);
    let all = tables.filter_map(toml::Value::as_table).flatten();
    all.filter(|(_, source)| source.get("path").is_none()).map(|(name, _)| name.clone()).collect()
}

/// The modules that a `go.mod` requires.
fn modules(text: &str) -> Vec<String> {
    let module = |line: &str| {
        let line = line.split("//").next()?.trim().trim_start_matches("require ");
        let (name, version) = line.split_once(' ')?;
        (version.starts_with('v') && !version.contains("=>") && name != "module")
            .then(|| name.into())
    };
    text.lines().filter_map(module).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_must_be_downloaded_is_named() {
        let manifest = "[dependencies]\nrand = '0.9'\nboard = { path = 'board' }";
        assert_eq!(crates(manifest), ["rand"]);
        let module = "module vbot\ngo 1.19\nrequire a.test/x v1.0.0\nrequire (\n\tb.test/y v0.1.0 // indirect\n)";
        assert_eq!(modules(module), ["a.test/x", "b.test/y"]);
    }
}
