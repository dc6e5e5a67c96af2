//! Where languages keep what their programs need, so that a sandbox can leave just that readable.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};

use crate::entrant::language::{self, Language};
use crate::process::on_path;
use crate::sync::lock;

/// Libraries, their data and settings, and what tells a program about the machine.
#[rustfmt::skip]
const SYSTEM: [&str; 25] = [
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/share", "/usr/local/lib", "/usr/local/share",
    "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/etc/racket", "/etc/perl",
    "/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/cgroups", "/proc/filesystems",
    "/proc/sys/vm", "/sys/devices/system/cpu", "/sys/devices/system/node", "/sys/fs/cgroup",
    "/sys/kernel/mm",
];
/// What a wrapper script calls.
#[rustfmt::skip]
const SHELL_TOOLS: [&str; 22] = [
    "bash", "env", "cat", "dirname", "basename", "readlink", "realpath", "sleep", "sed", "grep",
    "awk", "tr", "cut", "head", "tail", "tee", "mkdir", "cp", "mv", "rm", "stdbuf", "uname",
];
const BUILD_SYSTEM: [&str; 10] = [
    "/usr",
    "/bin",
    "/etc/passwd",
    "/etc/group",
    "/etc/nsswitch.conf",
    "/etc/os-release",
    "/etc/debian_version",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/maven",
];
const NETWORK: [&str; 6] = [
    "/etc/pip.conf",
    "/etc/resolv.conf",
    "/etc/hosts",
    "/etc/gai.conf",
    "/etc/ssl/certs",
    "/etc/pki/ca-trust",
];
const BUILD_TOOLS: [&str; 11] =
    ["rustc", "go", "javac", "cc", "c++", "make", "cmake", "python3", "node", "racket", "kotlinc"];
/// Where systems install engines, and the names of some that may be anywhere.
const ENGINE_FOLDERS: [&str; 4] =
    ["/usr/games", "/usr/local/games", "/usr/lib/games", "/usr/share/games"];
const ENGINES: [&str; 8] =
    ["arbiter", "stockfish", "fairy-stockfish", "lc0", "gnuchess", "crafty", "mohex", "wolve"];

/// The files, programs and variables that a language or a tool needs in the sandbox.
#[derive(Clone, Debug, Default)]
pub(super) struct Runtime {
    pub(super) readable: Vec<PathBuf>,
    /// The real executables, whose folders make up the PATH.
    pub(super) programs: Vec<PathBuf>,
    pub(super) environment: Vec<(String, String)>,
}

impl Runtime {
    /// What any program needs.
    pub(super) fn system() -> Self {
        static READABLE: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
            let settings = fs::read_dir("/etc").into_iter().flatten().flatten();
            let by_version = settings.filter(|entry| {
                ["java", "python"]
                    .iter()
                    .any(|l| entry.file_name().to_string_lossy().starts_with(l))
            });
            SYSTEM.map(PathBuf::from).into_iter().chain(by_version.map(|e| e.path())).collect()
        });
        Self { readable: READABLE.clone(), ..Self::default() }
    }

    /// What the interpreter at `path` needs. That may be run to find out, so it must be trusted.
    pub(super) fn of_interpreter(path: &Path) -> Self {
        static KNOWN: LazyLock<Mutex<HashMap<PathBuf, Runtime>>> = LazyLock::new(Mutex::default);
        let mut known = lock(&KNOWN);
        known.entry(path.into()).or_insert_with(|| Self::inspect(path)).clone()
    }

    /// Asks an interpreter for its real paths: the PATH may lead to a version manager's script.
    fn inspect(path: &Path) -> Self {
        const PYTHON: &str = "import site, sys\n\
            for path in sys.executable, sys.prefix, sys.base_prefix, site.getuserbase(): print(path)";
        let printed = match Language::of_interpreter(path) {
            Some(found) if *found == language::PYTHON => query(path, &["-E", "-c", PYTHON]),
            Some(found) if *found == language::JAVASCRIPT => {
                query(path, &["-p", "process.execPath"])
            }
            Some(found) if *found == language::CSHARP => return Self::of_dotnet(path),
            _ if path.ends_with("kotlinc") => real_kotlinc(path).into_iter().collect(),
            _ => Vec::new(),
        };
        let program = printed.first().cloned().unwrap_or_else(|| path.into());
        let mut runtime = Self { readable: vec![program.clone()], ..Self::default() };
        for prefix in prefix(&program).iter().chain(printed.iter().skip(1)) {
            // Only Java and Racket have a whole folder to themselves. A `bin` may hold anything.
            let is_private = ["release", "collects"].iter().any(|mark| prefix.join(mark).exists());
            let parts: &[&str] = if is_private {
                &[""]
            } else {
                &["lib", "lib64", "pyvenv.cfg", "share/racket", "etc/racket"]
            };
            runtime.readable.extend(parts.iter().map(|part| prefix.join(part)));
        }
        if let Some(user_base) = printed.get(3).and_then(|path| path.to_str()) {
            runtime.environment.push(("PYTHONUSERBASE".into(), user_base.into()));
        }
        Self { programs: vec![program], ..runtime }
    }

    /// What an engine that may start processes needs: every interpreter, and a few small tools.
    pub(super) fn for_subprocesses() -> Self {
        let mut runtime = Self::default();
        runtime.readable.extend(SHELL_TOOLS.into_iter().filter_map(on_path));
        let interpreters =
            language::ALL.into_iter().filter_map(|l| on_path(l.interpreter.first()?));
        interpreters.for_each(|path| runtime.add(Self::of_interpreter(&path)));
        runtime
    }

    /// The system's programs, and each toolchain that is installed elsewhere.
    pub(super) fn for_builds(network: bool) -> Self {
        let mut runtime = Self::system();
        let system = BUILD_SYSTEM.iter().chain(NETWORK.iter().filter(|_| network));
        runtime.readable.extend(system.map(PathBuf::from));
        static TOOLS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
            let real = |tool| match (tool, on_path(tool)?) {
                ("rustc", path) => {
                    Some(query(&path, &["--print", "sysroot"]).first()?.join("bin/rustc"))
                }
                ("go", path) => Some(query(&path, &["env", "GOROOT"]).first()?.join("bin/go")),
                (_, path) => Runtime::of_interpreter(&path).programs.pop(),
            };
            // The folder of a link to one of these may hold another Java than the engine's.
            let launchers = ["mvn", "gradle"].into_iter().filter_map(on_path);
            let launchers = launchers.filter_map(|path| path.canonicalize().ok());
            BUILD_TOOLS.into_iter().filter_map(real).chain(launchers).collect()
        });
        let home = std::env::home_dir().unwrap_or_default().join(".local");
        for tool in TOOLS.iter() {
            let Some(prefix) = prefix(tool) else { continue };
            let parts: &[&str] = if home.starts_with(&prefix) { &["bin", "lib"] } else { &[""] };
            runtime.readable.extend(parts.iter().map(|part| prefix.join(part)));
            runtime.programs.push(tool.clone());
        }
        // A build sees the packages that the engine will: those of a virtual environment, and the user's.
        if let Some(python) = on_path("python3") {
            runtime.add(Self { programs: Vec::new(), ..Self::of_interpreter(&python) });
        }
        runtime
    }

    pub(super) fn add(&mut self, more: Self) {
        self.readable.extend(more.readable);
        self.programs.extend(more.programs);
        self.environment.extend(more.environment);
    }

    /// The folders to look for commands in: the system's come last.
    pub(super) fn path(&self) -> Vec<&Path> {
        let system = ["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new);
        let own = self.programs.iter().filter_map(|program| program.parent());
        own.filter(|folder| !system.contains(folder)).chain(system).collect()
    }
}

/// The interpreter that a stranger's `path` stands for, if it is one that the user has installed.
pub(super) fn installed_interpreter(path: &Path) -> Option<PathBuf> {
    let (language, real) = (Language::of_interpreter(path)?, path.canonicalize().ok()?);
    let users = on_path(path.file_name()?.to_str()?);
    let is_systems = real.starts_with("/usr") && Language::of_interpreter(&real) == Some(language);
    users
        .filter(|users| users.canonicalize().is_ok_and(|p| p == real))
        .or(is_systems.then_some(real))
}

/// The arbiter's own executable and other engines, which are no part of any runtime.
pub(super) fn installed_engines() -> &'static [PathBuf] {
    static FOUND: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let named = ENGINES.into_iter().filter_map(on_path).chain(std::env::current_exe());
        named
            .chain(ENGINE_FOLDERS.map(PathBuf::from))
            .filter_map(|p| p.canonicalize().ok())
            .collect()
    });
    &FOUND
}

/// Kotlin's own script, in a folder with no other Java. Conda's stand-in works only once activated.
fn real_kotlinc(path: &Path) -> Option<PathBuf> {
    let inner = prefix(path).map(|prefix| prefix.join("libexec/kotlin/bin/kotlinc"));
    let real = inner.filter(|inner| inner.is_file()).or_else(|| path.canonicalize().ok());
    real.filter(|real| real.ends_with("kotlinc"))
}

/// The folder that a program was installed into: the one above its `bin`.
fn prefix(program: &Path) -> Option<PathBuf> {
    let real = program.canonicalize().ok()?;
    Some(real.parent().filter(|folder| folder.ends_with("bin"))?.parent()?.into())
}

/// The paths that one of the user's own tools prints.
fn query(tool: &Path, arguments: &[&str]) -> Vec<PathBuf> {
    let paths = query_lines(tool, arguments).into_iter().map(PathBuf::from);
    paths.filter(|path| path.is_absolute()).collect()
}

/// The lines that one of the user's own tools prints. It runs where no stranger's file can steer it.
pub(super) fn query_lines(tool: &Path, arguments: &[&str]) -> Vec<String> {
    let output = Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output();
    let stdout = output.ok().filter(|output| output.status.success()).map(|output| output.stdout);
    let lines = String::from_utf8(stdout.unwrap_or_default()).unwrap_or_default();
    lines.lines().map(Into::into).collect()
}
