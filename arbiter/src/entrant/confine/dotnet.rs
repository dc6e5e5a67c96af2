//! What .NET needs in the sandbox, for its programs and for its builds.

use std::path::{Path, PathBuf};

use super::runtime::{Runtime, installed_engines, query_lines};
use super::variables::granted_program;
use crate::config::Limits;
use crate::process::{Confinement, Program, on_path};

/// Each of these features needs a Unix socket or shared memory, which an engine is refused.
pub(super) const SANDBOX_VARIABLES: [(&str, &str); 2] =
    [("DOTNET_EnableDiagnostics", "0"), ("DOTNET_EnableWriteXorExecute", "0")];
/// A build is to leave no server running, and to use the network only for packages.
const BUILD_VARIABLES: [(&str, &str); 9] = [
    ("DOTNET_NOLOGO", "1"),
    ("DOTNET_CLI_TELEMETRY_OPTOUT", "1"),
    ("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "true"),
    ("DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK", "true"),
    ("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"),
    ("DOTNET_CLI_USE_MSBUILD_SERVER", "0"),
    ("MSBUILDDISABLENODEREUSE", "1"),
    ("UseSharedCompilation", "false"),
    ("NuGetAudit", "false"),
];
/// Making a native launcher takes shared memory, and MSBuild talks to its helpers over Unix sockets.
const SANDBOXED_BUILD_VARIABLES: [(&str, &str); 2] =
    [("UseAppHost", "false"), ("DOTNET_PROCESSOR_COUNT", "1")];
/// In a new home, NuGet takes a lock in /tmp, whatever $TMPDIR says, unless this file is there.
const PRELUDE: &str =
    r#"d=$HOME/.local/share/NuGet/Migrations; mkdir -p "$d" && : >"$d/1" && exec "$@""#;

impl Runtime {
    /// What the `dotnet` at `path` needs, which may be a link or a version manager's script.
    pub(super) fn of_dotnet(path: &Path) -> Self {
        // Each line is like `Microsoft.NETCore.App 8.0.1 [ROOT/shared/Microsoft.NETCore.App]`.
        let root = |line: &String| {
            let folder = line.split_once(" [")?.1.strip_suffix(']')?;
            Path::new(folder).ancestors().nth(2).map(PathBuf::from)
        };
        let Some(root) = query_lines(path, &["--list-runtimes"]).iter().find_map(root) else {
            return Self { readable: vec![path.into()], ..Self::default() };
        };
        // Conda keeps the libraries that it links with beside it.
        let libraries = root.parent().filter(|folder| folder.ends_with("lib"));
        Self {
            readable: vec![libraries.unwrap_or(&root).into()],
            programs: vec![root.join("dotnet")],
            environment: vec![("DOTNET_ROOT".into(), root.to_string_lossy().into())],
        }
    }
}

/// The files beside a .NET program, `assembly`, that say how to start it.
pub(super) fn launch_files(assembly: &Path) -> Vec<PathBuf> {
    let files = ["runtimeconfig.json", "deps.json"].map(|end| assembly.with_extension(end));
    let is_plain = |file: &PathBuf| file.symlink_metadata().is_ok_and(|it| it.is_file());
    let is_assembly = assembly.extension().is_some_and(|it| it == "dll");
    files.into_iter().filter(|file| is_assembly && is_plain(file)).collect()
}

/// Suits one step of a build to the .NET SDK, which it may start.
pub(crate) fn allow_dotnet_build(
    program: &mut Program,
    confinement: &mut Confinement,
    limits: &Limits,
) {
    let owned = |&(name, value): &(&str, &str)| (name.to_owned(), value.to_owned());
    let Confinement { environment, sandbox, .. } = confinement;
    // These go first, so that the organiser's win.
    environment.splice(..0, BUILD_VARIABLES.iter().map(owned));
    let dotnet = granted_program("dotnet", limits).or_else(|| on_path("dotnet"));
    let (Some(profile), Some(dotnet)) = (sandbox, dotnet) else { return };
    let runtime = Runtime::of_interpreter(&dotnet);
    runtime
        .readable
        .iter()
        .for_each(|path| profile.readable.add_without(path, installed_engines()));
    // The compiler is a second process, which cannot start without its own memory map.
    profile.children_read_proc = true;
    environment.splice(..0, SANDBOXED_BUILD_VARIABLES.iter().map(owned));
    if let Some(real) = runtime.programs.first() {
        for (_, path) in environment.iter_mut().filter(|(name, _)| name == "PATH") {
            *path = format!("{}:{path}", real.parent().unwrap_or(real).display());
        }
        program.replace(&dotnet, real);
    }
    let command = std::mem::replace(&mut program.path, "/bin/sh".into());
    program.args.splice(..0, ["-c".into(), PRELUDE.into(), "sh".into(), command.into()]);
}
