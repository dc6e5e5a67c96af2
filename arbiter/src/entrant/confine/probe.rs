//! Starting a child of the arbiter's own under given limits, to find out whether they hold, and
//! which kind of sandbox this machine has.

use std::path::Path;
use std::sync::{Mutex, OnceLock};

use super::EnginePaths;
use crate::config::Limits;
use crate::error::Error;
use crate::process::{Child, Confinement, Host, Log, Program, Walls, os};

static WALLS: OnceLock<Walls> = OnceLock::new();

/// The walls that [`require_sandbox`] has found.
pub(crate) fn walls() -> Walls {
    WALLS.get().copied().unwrap_or_default()
}

/// Starts a child that tries `action` on `object` once it is sent a line. It may have a folder of its `own`.
pub(crate) fn start_probe(
    [action, object]: [&str; 2],
    own: Option<&Path>,
    limits: &Limits,
    host: &Host,
) -> Result<Child, Error> {
    if limits.sandbox {
        require_sandbox(host)?;
    }
    let (program, confinement) = probe([action, object], own, limits, host)?;
    Child::spawn(&program, &confinement, host, Log::default())
}

fn probe(
    arguments: [&str; 2],
    folder: Option<&Path>,
    limits: &Limits,
    host: &Host,
) -> Result<(Program, Confinement), Error> {
    let mut program = host.require_keepers()?.program().clone();
    program.args.extend(arguments.map(Into::into));
    program.dir = folder.unwrap_or("/".as_ref()).into();
    let paths = folder.map(Into::into).into_iter().chain([program.path.clone()]).collect();
    Ok(super::engine(&program, &EnginePaths { paths, ..EnginePaths::default() }, limits, host))
}

/// Refuses to go on unless a program can be started in the whole sandbox, of the first kind that
/// works here. The answer holds for the life of this process.
pub(crate) fn require_sandbox(host: &Host) -> Result<Walls, Error> {
    static SEARCH: Mutex<()> = Mutex::new(());
    let _alone = WALLS.get().is_none().then(|| SEARCH.lock());
    if let Some(&walls) = WALLS.get() {
        return Ok(walls);
    }
    let (program, mut confinement) = probe(["nothing", ""], None, &Limits::sandboxed(), host)?;
    let mut reasons = Vec::new();
    for walls in Walls::ALL {
        confinement.sandbox.iter_mut().for_each(|profile| profile.walls = walls);
        match Child::spawn(&program, &confinement, host, Log::default()) {
            Ok(_) => return Ok(*WALLS.get_or_init(|| settle_on(walls, host))),
            Err(Error::Host(why)) => reasons.push(why),
            Err(other) => return Err(other),
        }
    }
    reasons.dedup();
    Err(Error::Host(format!(
        "the sandbox cannot be had here:\n  {}\n\
         Without the sandbox, run only code that you trust.",
        reasons.join("\n  ")
    )))
}

fn settle_on(walls: Walls, host: &Host) -> Walls {
    if walls == Walls::UserIds {
        // An engine's permissions are set as it starts, so files that come later must be born closed.
        os::make_new_files_private();
        let gaps: String = walls.gaps().iter().map(|gap| format!("\n  {}", gap.title)).collect();
        host.monitor.warning(&format!(
            "this machine has neither Landlock nor namespaces, so the sandbox is {}. An engine can still:{gaps}",
            walls.title()
        ));
    }
    walls
}
