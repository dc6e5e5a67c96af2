//! The packages that submissions list, installed from an index on loopback or reported as missing.

mod index;

use std::fs;
use std::process::Command;

use self::index::Index;
use crate::harness::{Lab, Output, assert_has, lacks_sandbox};
use crate::layouts::{PYTHON, helper_jar, java, zip};

/// Where Debian keeps Maven's plugins.
const PLUGINS: &str = "/usr/share/maven-repo";

/// A class that has handed in these files, and its index, which serves the folder `index`.
fn class(files: &[(&str, &str)]) -> (Lab, Index) {
    let lab = Lab::new();
    let index = Index::serve(vec![lab.path("index"), PLUGINS.into()]);
    for (name, text) in files {
        lab.write(&format!("handins/{name}"), text.replace("$INDEX", &index.url));
    }
    (lab, index)
}

/// Admits the class into the folder `out`, with these `settings`. Returns the table and what follows.
fn admit(lab: &Lab, out: &str, settings: &str) -> String {
    let common = "game = 'hex'\nsubmissions = 'handins'\nmove_time = '30s'\nstartup = '60s'";
    let staff = "[[engine]]\nrun = 'builtin:random'\n[[engine]]\nrun = 'builtin:greedy'";
    lab.write("class.toml", format!("{common}\noptions.size = 3\n{settings}\n{staff}"));
    let output = lab.run(&format!("tournament class.toml --out {out} --prepare")).exits(0);
    output.stdout + &output.stderr
}

/// What the `table` says of the entrant `name`.
#[track_caller]
fn row(table: &str, name: &str) -> String {
    let row = table.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    row.unwrap_or_else(|| panic!("no {name} in:\n{table}"))
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn assert_ready(lab: &Lab, out: &str, table: &str, names: &[&str]) {
    for name in names {
        let feedback = lab.read(&format!("{out}/feedback/{name}.txt"));
        assert_eq!(row(table, name), "yes", "{table}\n{feedback}");
    }
}

/// Publishes the Python package `tinylib` in the versions 1 and 2, each with its number as `N`.
fn publish_wheels(lab: &Lab) {
    let mut page = String::new();
    for n in [1, 2] {
        let (name, info) =
            (format!("tinylib-{n}-py3-none-any.whl"), format!("tinylib-{n}.dist-info"));
        let metadata = format!("Metadata-Version: 2.1\nName: tinylib\nVersion: {n}\n");
        let wheel = zip(&[
            ("tinylib.py", format!("N = {n}").as_bytes()),
            (&format!("{info}/METADATA"), metadata.as_bytes()),
            (
                &format!("{info}/WHEEL"),
                b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            ),
            (&format!("{info}/RECORD"), b""),
        ]);
        lab.write(&format!("index/tinylib/{name}"), wheel);
        page += &format!("<a href='{name}'>{name}</a>");
    }
    lab.write("index/tinylib/index.html", format!("<!DOCTYPE html>{page}"));
}

/// A Python engine that needs version `n` of `tinylib`.
fn needing(n: u32) -> String {
    format!("import tinylib\nassert tinylib.N == {n}{PYTHON}")
}

#[test]
#[ignore = "needs python3 and pip"]
fn each_submission_gets_its_own_python_packages() {
    if lacks_sandbox() {
        return;
    }
    let (lab, index) = class(&[
        ("pinned/bot.py", &needing(1)),
        ("pinned/requirements.txt", "# mine\r\n-r more/base.txt\r\n-e .\r\n"),
        ("pinned/more/base.txt", "tinylib==1  # the old one\n-r ../requirements.txt"),
        ("project/bot.py", &needing(2)),
        (
            "project/pyproject.toml",
            "[project]\ndependencies = ['tinylib>=2', 'absent; os_name == \"nt\"']",
        ),
        ("frozen/bot.py", &needing(2)),
        ("own-build/bot.py", &needing(2)),
        ("own-build/requirements.txt", "tinylib"),
        (
            "own-build/engine.toml",
            "build = 'python3 -m pip install -r requirements.txt'\nrun = 'bot.py'",
        ),
        ("misspelt/bot.py", &needing(2)),
        ("misspelt/requirements.txt", "tinylbi"),
    ]);
    // As PowerShell saves the output of pip freeze.
    let frozen = "\u{feff}only-for-windows==306\r\ntinylib==2\r\n".encode_utf16();
    lab.write("handins/frozen/requirements.txt", Vec::from_iter(frozen.flat_map(u16::to_le_bytes)));
    publish_wheels(&lab);
    let settings = format!("build_network = true\nenv.PIP_INDEX_URL = '{}'", index.url);
    let table = admit(&lab, "out", &settings);
    assert_ready(&lab, "out", &table, &["pinned", "project", "frozen", "own-build"]);
    assert_has(
        &row(&table, "misspelt"),
        "NO packages in requirements.txt could not all be installed: tinylbi",
    );
    assert_has(&lab.read("out/feedback/misspelt.txt"), "No matching distribution");

    // A shard builds nothing, and finds the packages all the same.
    index.take_requests();
    lab.run("tournament class.toml --out out --shard 1/1").exits(0);
    assert_eq!(index.take_requests(), [""; 0]);
    let standings = lab.run("tournament class.toml --out out").exits(0).stdout;
    assert!(!standings.contains("crash"), "{standings}");
    assert!(index.take_requests().iter().all(|path| !path.ends_with(".whl")));
}

#[test]
#[ignore = "needs python3 and pip"]
fn missing_python_packages_are_named_only_where_they_matter_and_can_be_provided_once() {
    if lacks_sandbox() {
        return;
    }
    let (lab, _index) = class(&[
        ("needs/bot.py", &needing(2)),
        ("needs/requirements.txt", "tinylib>=2\npip"),
        ("also/bot.py", &needing(2)),
        ("also/pyproject.toml", "[tool.poetry.dependencies]\ntinylib = '^2'"),
        ("unused/bot.py", PYTHON),
        ("unused/requirements.txt", "never-imported"),
        ("buggy/bot.py", "1 / 0"),
        ("buggy/requirements.txt", "never-imported"),
    ]);
    fs::create_dir(lab.path("course")).unwrap();
    let table = admit(&lab, "out", "env.PYTHONPATH = 'course'");
    assert_eq!(
        row(&table, "needs"),
        "NO packages in requirements.txt are not installed: tinylib>=2"
    );
    assert_has(&row(&table, "buggy"), "yes but in a trial it crashed");
    assert_eq!(table.matches("build_network=true").count(), 1, "{table}");
    assert!(table.contains("PYTHONPATH") && !table.contains("never-imported"), "{table}");
    assert_ready(&lab, "out", &table, &["unused"]);

    publish_wheels(&lab);
    let wheel = lab.path("index/tinylib/tinylib-2-py3-none-any.whl");
    zip::ZipArchive::new(fs::File::open(wheel).unwrap())
        .unwrap()
        .extract(lab.path("course"))
        .unwrap();
    let table = admit(&lab, "out", "env.PYTHONPATH = 'course'");
    assert_ready(&lab, "out", &table, &["needs", "also", "unused"]);

    // What is provided is not downloaded, but another version of it is.
    lab.write("handins/also/bot.py", needing(1));
    lab.write("handins/also/pyproject.toml", "project.dependencies = ['tinylib<2']");
    let index = Index::serve(vec![lab.path("index")]);
    let settings = format!(
        "build_network = true\n[env]\nPYTHONPATH = 'course'\nPIP_INDEX_URL = '{}'",
        index.url
    );
    assert_ready(&lab, "net", &admit(&lab, "net", &settings), &["needs", "also", "unused"]);
    assert!(index.take_requests().iter().all(|path| !path.contains("tinylib-2")));
}

#[test]
#[ignore = "needs python3 and pip"]
fn outside_the_sandbox_packages_go_into_the_engines_folder_once() {
    let (lab, index) = class(&[("bot/bot.py", &needing(2)), ("bot/requirements.txt", "tinylib")]);
    publish_wheels(&lab);
    let play = |reason: &str| -> Output {
        let mut command = lab.game_command("handins/bot ./puppet", "");
        command.env("PIP_INDEX_URL", &index.url).env("PIP_CONFIG_FILE", "/dev/null");
        command
            .env("PIP_NO_CACHE_DIR", "1")
            .env_remove("PIP_EXTRA_INDEX_URL")
            .env_remove("PIP_FIND_LINKS");
        let output = lab.start(&mut command).finish().exits(0);
        assert_eq!(lab.records()[0]["reason"], reason, "{}{}", output.stdout, output.stderr);
        output
    };
    assert_has(&play("connected").stderr, "Building");
    assert!(!play("connected").stderr.contains("Building"));
    let imported = Command::new("python3").args(["-c", "import tinylib"]).output().unwrap();
    assert!(!imported.status.success(), "the user's own Python was changed");
    lab.write("handins/bot/requirements.txt", "tinylbi");
    assert_has(&play("crash").stdout, "could not all be installed: tinylbi");
}

const POM: &str = "<project><modelVersion>4.0.0</modelVersion>
    <groupId>student</groupId><artifactId>bot</artifactId><version>1</version>
    <repositories><repository><id>central</id><url>$INDEX</url></repository></repositories>
    <pluginRepositories><pluginRepository><id>central</id><url>$INDEX</url></pluginRepository></pluginRepositories>
    <dependencies><dependency>
      <groupId>course</groupId><artifactId>facade</artifactId><version>1</version>
    </dependency></dependencies></project>";
const GRADLE: &str = r#"plugins { id 'java' }
    repositories { maven { url = uri("$INDEX"); allowInsecureProtocol = true } }
    dependencies { implementation 'course:facade:1' }"#;

/// A class of a Java engine that uses `helper`, and lists `facade`, which brings that in.
fn java_class(list: &str, text: &str) -> (Lab, Index) {
    let (lab, index) = class(&[
        ("uses/src/main/java/Thinker.java", &java("helper.Helper.help();")),
        (&format!("uses/{list}"), text),
    ]);
    let ids = |name| {
        format!("<groupId>course</groupId><artifactId>{name}</artifactId><version>1</version>")
    };
    let on_helper =
        format!("<dependencies><dependency>{}</dependency></dependencies>", ids("helper"));
    for (name, jar, more) in [("facade", zip(&[]), &*on_helper), ("helper", helper_jar(&lab), "")] {
        let pom =
            format!("<project><modelVersion>4.0.0</modelVersion>{}{more}</project>", ids(name));
        lab.write(&format!("index/course/{name}/1/{name}-1.pom"), pom);
        lab.write(&format!("index/course/{name}/1/{name}-1.jar"), &jar);
        lab.write(&format!("jars/{name}-1.jar"), &jar);
    }
    (lab, index)
}

#[test]
#[ignore = "needs javac, mvn and Debian's libmaven-dependency-plugin-java"]
fn maven_fetches_jars_into_the_builds_own_home() {
    if lacks_sandbox() {
        return;
    }
    let (lab, index) = java_class("pom.xml", POM);
    assert_ready(&lab, "out", &admit(&lab, "out", "build_network = true"), &["uses"]);
    index.take_requests();
    assert_ready(&lab, "out", &admit(&lab, "out", "build_network = true"), &["uses"]);
    assert_eq!(index.take_requests(), [""; 0]);
}

#[test]
#[ignore = "needs javac and gradle"]
fn gradle_fetches_jars_into_the_builds_own_home() {
    if lacks_sandbox() {
        return;
    }
    let (lab, _index) = java_class("build.gradle", GRADLE);
    assert_ready(&lab, "out", &admit(&lab, "out", "build_network = true"), &["uses"]);
}

#[test]
#[ignore = "needs javac"]
fn missing_jars_are_named_only_where_they_matter_and_can_be_provided_once() {
    if lacks_sandbox() {
        return;
    }
    let (lab, index) = java_class("pom.xml", POM);
    lab.write("handins/unused/Thinker.java", java(""));
    lab.write("handins/unused/build.gradle", GRADLE);
    let table = admit(&lab, "out", "");
    assert_eq!(row(&table, "uses"), "NO packages in pom.xml are not installed: course:facade");
    assert_has(&table, "CLASSPATH");
    assert_ready(&lab, "out", &table, &["unused"]);
    let table = admit(&lab, "given", "build_network = true\nenv.CLASSPATH = 'jars/*'");
    assert_ready(&lab, "given", &table, &["uses", "unused"]);
    assert_eq!(index.take_requests(), [""; 0]);
}

#[test]
#[ignore = "needs node, npm and tar"]
fn node_packages_are_installed_or_named_or_provided() {
    if lacks_sandbox() {
        return;
    }
    let (lab, index) = class(&[]);
    lab.run("new javascript handins/uses").exits(0);
    lab.write("handins/uses/bot.js", lab.read("handins/uses/bot.js") + "\nimport('tinylib');\n");
    let listed = format!(r#"{{"dependencies":{{"tinylib":"{}/tinylib.tgz"}}}}"#, index.url);
    lab.write("handins/uses/package.json", listed);
    lab.write("index/package/package.json", r#"{"name":"tinylib","version":"1.0.0"}"#);
    lab.write("index/package/index.js", "");
    let mut tar = Command::new("tar");
    assert!(
        tar.args(["czf", "tinylib.tgz", "package"])
            .current_dir(lab.path("index"))
            .status()
            .unwrap()
            .success()
    );

    let table = admit(&lab, "out", "");
    assert_eq!(row(&table, "uses"), "NO packages in package.json are not installed: tinylib");
    let settings = format!("build_network = true\nenv.npm_config_registry = '{}'", index.url);
    assert_ready(&lab, "net", &admit(&lab, "net", &settings), &["uses"]);
    fs::create_dir(lab.path("node_modules")).unwrap();
    fs::rename(lab.path("index/package"), lab.path("node_modules/tinylib")).unwrap();
    assert_ready(&lab, "given", &admit(&lab, "given", "read = ['node_modules']"), &["uses"]);
}

#[test]
#[ignore = "needs go"]
fn crates_and_modules_that_cannot_be_downloaded_are_named() {
    if lacks_sandbox() {
        return;
    }
    let manifest = "[package]\nname = 'bot'\nversion = '0.1.0'\n[dependencies]\ntinylib = '1'";
    let config = "source.crates-io.replace-with = 'own'\nsource.own.registry = 'sparse+$INDEX/'\nnet.retry = 0";
    let sum = "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";
    let (lab, index) = class(&[
        ("rust/Cargo.toml", manifest),
        ("rust/.cargo/config.toml", config),
        ("rust/src/main.rs", "fn main() {}"),
        ("go/go.mod", "module bot\ngo 1.19\nrequire course.test/tinylib v1.0.0\n"),
        (
            "go/go.sum",
            &format!("course.test/tinylib v1.0.0 {sum}\ncourse.test/tinylib v1.0.0/go.mod {sum}\n"),
        ),
        ("go/bot.go", "package main\nimport _ \"course.test/tinylib\"\nfunc main() {}"),
    ]);
    let table = admit(&lab, "out", &format!("env.GOPROXY = '{}'", index.url));
    assert_eq!(row(&table, "rust"), "NO packages in Cargo.toml are not installed: tinylib");
    assert_eq!(row(&table, "go"), "NO packages in go.mod are not installed: course.test/tinylib");
    assert!(table.contains("CARGO_HOME") && table.contains("GOMODCACHE"), "{table}");
}
