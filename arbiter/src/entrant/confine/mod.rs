//! Turning an engine's limits into the `Confinement` under which a keeper runs it, or its build.

mod advice;
mod dotnet;
mod probe;
mod runtime;
mod variables;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};

pub(crate) use self::advice::{build_advice, engine_advice};
pub(crate) use self::dotnet::allow_dotnet_build;
pub(crate) use self::probe::{require_sandbox, start_probe, walls};
use self::runtime::{Runtime, installed_engines, installed_interpreter};
pub(crate) use self::variables::{
    expand_wildcard, grant_variables, granted_program, missing_libraries,
};
use crate::config::Limits;
use crate::entrant::language::Language;
use crate::process::{Confinement, Host, Profile, Program, Quota, Secrets, Walls, on_path};

const ENGINE_QUOTA: Quota = Quota {
    memory_mb: None,
    threads: Some(128),
    processes: Some(1),
    scratch_mb: Some(64),
    scratch_files: Some(1000),
};
const GRANTED_PROCESSES: u64 = 32;
const BUILD_QUOTA: Quota = Quota {
    memory_mb: Some(4096),
    threads: Some(4096),
    processes: Some(512),
    scratch_mb: Some(4096),
    scratch_files: Some(200_000),
};
/// These keep the caches of build tools in the build's own home. A JVM ignores `$HOME`, and Go would
/// make its cache impossible to remove.
const BUILD_VARIABLES: [(&str, &str); 4] = [
    ("GOCACHE", "$SCRATCH/go-build"),
    ("GOFLAGS", "-modcacherw"),
    ("GRADLE_USER_HOME", "$SCRATCH/.gradle"),
    ("JAVA_TOOL_OPTIONS", "-XX:-UsePerfData -Duser.home=$SCRATCH -Djava.io.tmpdir=$SCRATCH"),
];
const BUILD_FILE_MB: u64 = 1024;
/// What a virtual machine needs beside its heap.
const OFF_HEAP_MB: u64 = 96;

/// The files and folders that are an engine's own.
#[derive(Clone, Debug, Default)]
pub(crate) struct EnginePaths {
    /// Its folder, or the files that its command names.
    pub(crate) paths: Vec<PathBuf>,
    /// Whether whoever runs the match named its interpreter, rather than the engine's own files.
    pub(crate) trusted: bool,
    /// For a bridge, the program that it starts. The other fields are then about that too.
    pub(crate) bridged: Option<PathBuf>,
}

/// The program to start for an engine, and its confinement.
pub(crate) fn engine(
    program: &Program,
    own: &EnginePaths,
    limits: &Limits,
    host: &Host,
) -> (Program, Confinement) {
    let (mut program, mut own) = (program.clone(), own.clone());
    let launched = own.bridged.as_ref().unwrap_or(&program.path).clone();
    if Language::of_interpreter(&launched).is_some()
        && let Some(granted) = variables::in_place_of(&launched, limits)
    {
        program.replace(&launched, &granted);
        (own.bridged, own.trusted) = (own.bridged.and(Some(granted)), true);
    }
    let (mut program, mut confinement) = restrict(program, &own, limits, host);
    grant_variables(&mut program, &mut confinement, limits, host);
    (program, confinement)
}

/// As [`engine`], apart from the organiser's variables.
fn restrict(
    mut program: Program,
    own: &EnginePaths,
    limits: &Limits,
    host: &Host,
) -> (Program, Confinement) {
    let mut confinement = Confinement {
        environment: environment(limits),
        cores: limits.cores.map(|count| host.cores(count as usize)).unwrap_or_default(),
        quota: Quota { memory_mb: limits.memory_mb, ..Quota::default() },
        sandbox: None,
    };
    if !limits.sandbox {
        return (program, confinement);
    }
    let mut runtime = Runtime::system();
    let launched = own.bridged.clone().unwrap_or_else(|| program.path.clone());
    if let Some(interpreter) =
        if own.trusted { Some(launched.clone()) } else { installed_interpreter(&launched) }
    {
        let needs = Runtime::of_interpreter(&interpreter);
        // A version manager's script gives way to the real program. A link of the engine's stays.
        if let Some(real) = needs.programs.first().filter(|_| interpreter == launched) {
            program.replace(&launched, real);
        }
        runtime.add(needs);
    }
    if limits.subprocesses {
        runtime.add(Runtime::for_subprocesses());
    }
    let mut readable = host.secrets.readable_of(&runtime.readable, installed_engines());
    // A rival may lie inside its folder. What it needs in order to start is its own all the same,
    // but its command is a stranger's, and naming a file of the run must not win that.
    let needed = LazyCell::new(|| program.files());
    let is_needed = |secret: &&PathBuf| {
        needed.iter().any(|file| file.starts_with(secret))
            && host.run_folder.as_ref() != Some(secret)
    };
    for (paths, are_own) in [(&own.paths, true), (&limits.read, false)] {
        for path in paths {
            if path.is_dir() {
                let hidden =
                    host.secrets.within(path).iter().filter(|it| !(are_own && is_needed(it)));
                readable.add_without(path, &Vec::from_iter(hidden.cloned()));
            } else {
                readable.add(path);
            }
        }
    }
    if own.trusted {
        own.paths.iter().flat_map(|it| dotnet::launch_files(it)).for_each(|it| readable.add(&it));
    }
    let processes = match limits.subprocesses {
        true => GRANTED_PROCESSES,
        false => 1 + u64::from(own.bridged.is_some()),
    };
    confinement.quota =
        Quota { memory_mb: limits.memory_mb, processes: Some(processes), ..ENGINE_QUOTA };
    confinement.environment.extend(sandbox_environment(&runtime));
    confinement.sandbox = Some(Profile {
        readable,
        semaphores: limits.subprocesses,
        forks: processes > 1,
        max_file_mb: ENGINE_QUOTA.scratch_mb.unwrap_or_default(),
        ..base_profile(host)
    });
    (program, confinement)
}

/// The confinement for one step of a build, which `program` is changed to suit.
pub(crate) fn build(
    program: &mut Program,
    sources: &[PathBuf],
    output: &Path,
    limits: &Limits,
    host: &Host,
) -> Confinement {
    if !limits.sandbox {
        return Confinement::default();
    }
    let runtime = Runtime::for_builds(limits.build_network);
    // The user's PATH may lead to a version manager, which keeps its state out of reach.
    if let Some(name) = program.path.file_name().filter(|_| !program.path.starts_with(&program.dir))
        && (!program.path.starts_with("/usr/bin")
            || name.to_str().and_then(on_path).as_ref() == Some(&program.path))
        && let Some(real) = runtime.path().iter().map(|dir| dir.join(name)).find(|p| p.is_file())
    {
        program.path = real;
    }
    let mut readable = Secrets::default().readable_of(&runtime.readable, installed_engines());
    sources.iter().for_each(|path| readable.add(path));
    limits.read.iter().for_each(|path| readable.add_without(path, host.secrets.within(path)));
    let mut environment = sandbox_environment(&runtime);
    environment.extend(BUILD_VARIABLES.map(|(name, value)| (name.into(), value.into())));
    let profile = Profile {
        readable,
        writable: vec![output.into()],
        forks: true,
        semaphores: false,
        network: limits.build_network,
        builds: true,
        max_file_mb: BUILD_FILE_MB,
        ..base_profile(host)
    };
    Confinement { environment, cores: Vec::new(), quota: BUILD_QUOTA, sandbox: Some(profile) }
}

/// A profile that allows nothing, behind this machine's walls.
fn base_profile(host: &Host) -> Profile {
    let mut profile = Profile { walls: walls(), ..Profile::default() };
    if profile.walls == Walls::UserIds {
        let secrets = installed_engines().iter().chain(host.secrets.all());
        // A name that is not UTF-8 cannot be sent to a keeper.
        profile.hidden = secrets.filter(|path| path.to_str().is_some()).cloned().collect();
    }
    profile
}

/// Suits Python's pipes to the protocol, and tells virtual machines of the limits, which they would
/// otherwise size themselves far beyond.
pub(crate) fn environment(limits: &Limits) -> Vec<(String, String)> {
    let mut variables = vec![("PYTHONUNBUFFERED", "1".to_owned())];
    // There Python would use the machine's code page for its pipes.
    variables.extend(cfg!(windows).then(|| ("PYTHONUTF8", "1".to_owned())));
    // A JVM prints its warnings on stdout unless told not to.
    let mut java = "-Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr".to_owned();
    if let Some(limit) = limits.memory_mb {
        let heap = limit.saturating_sub(OFF_HEAP_MB).max(limit / 2).max(16);
        // This makes the small serial collector the default. Naming it would clash with an engine's
        // own choice. Unless tiered compilation is asked for, it also turns off the best compiler.
        java += " -XX:+NeverActAsServerClassMachine -XX:+TieredCompilation";
        java += &format!(" -Xms16m -Xmx{heap}m");
        variables.push(("NODE_OPTIONS", format!("--max-old-space-size={heap}")));
        variables.push(("GOMEMLIMIT", format!("{heap}MiB")));
        variables.push(("DOTNET_GCHeapHardLimit", format!("{:#x}", heap << 20)));
        variables.push(("DOTNET_gcServer", "0".into()));
    }
    if limits.sandbox {
        java += " -XX:-UsePerfData -Djava.io.tmpdir=$SCRATCH";
    }
    if limits.sandbox || limits.memory_mb.is_some() {
        // Java 8 knows no -Xlog.
        variables.push(("JAVA_TOOL_OPTIONS", format!("-XX:+IgnoreUnrecognizedVMOptions {java}")));
    }
    variables.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn sandbox_environment(runtime: &Runtime) -> Vec<(String, String)> {
    let path = std::env::join_paths(runtime.path()).unwrap_or_default();
    let path = path.to_string_lossy();
    let fixed = [("PATH", &*path), ("LANG", "C.UTF-8"), ("PYTHONDONTWRITEBYTECODE", "1")]
        .into_iter()
        .chain(dotnet::SANDBOX_VARIABLES)
        .map(|(name, value)| (name.into(), value.into()));
    runtime.environment.iter().cloned().chain(fixed).collect()
}
