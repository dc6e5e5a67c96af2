//! The sandbox: walls around files and other processes, and seccomp for the rest.
//!
//! The arbiter draws up a [`Profile`], and a keeper imposes it between `fork` and `exec`. The walls
//! are of whichever kind the machine has: [`landlock`], [`namespaces`] or [`user_ids`]. What they
//! leave open is closed by the filter of [`syscalls`], which passes to the keeper's [`broker`] the
//! few calls that are honest or not depending on what they point at.
//!
//! It is meant for buggy programs and ordinary cheating, not for exploits of the kernel. A failure
//! to set it up is the host's, never the engine's.

mod acl;
mod bpf;
mod broker;
mod caller;
mod landlock;
mod layout;
mod mounts;
mod namespaces;
mod syscalls;
mod user_ids;

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use rustix::process::{Pid, Resource, Rlimit, WaitOptions, getrlimit, setrlimit, waitpid};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};
use serde::{Deserialize, Serialize};

pub(super) use self::broker::Broker;
use self::layout::Layout;
use self::syscalls::Covered;
use super::channel::Channel;
use crate::process::confinement::{Profile, Walls};

/// What a sandboxed program is told that its user is called.
const USER_NAME: &str = "engine";

/// The keeper's side of one program's sandbox. It must outlive the program's processes.
pub(super) struct Sandbox {
    from_child: Channel,
    /// The broker that the program's calls go to, while it has one.
    pub(super) broker: Option<Broker>,
    /// The first process of its namespace, which is the sandbox's and not the program's.
    pub(super) init: Option<Pid>,
    writable: broker::Writable,
    /// The permissions of the folders that it writes in, where the walls let it change them.
    modes: Vec<(PathBuf, Permissions)>,
    _open_paths: Vec<OwnedFd>,
    _user: Option<user_ids::User>,
}

/// What the child tells the keeper before it runs its program.
#[derive(Serialize, Deserialize)]
enum Note {
    /// It has started these two in its place, as the keeper's children.
    Replaced {
        init: i32,
        program: i32,
    },
    /// The descriptor for a [`Broker`] comes with this.
    Brokered,
    Failed(String),
}

/// The child's way into each kind of walls.
enum Entrance {
    Landlock(landlock::Rules),
    Namespaces(Layout),
    UserId(u32),
}

impl Sandbox {
    /// Has `command`, whose standard streams are `streams`, start inside a sandbox.
    ///
    /// # Safety
    /// This process must have only one thread when the command is spawned, since the child
    /// allocates before it runs its program.
    pub(super) unsafe fn impose(
        profile: Profile,
        command: &mut Command,
        streams: &[OwnedFd],
        scratch: &Path,
    ) -> Result<Self, String> {
        let (mut open_paths, mut user) = (Vec::new(), None);
        let layout = || Layout::new(&profile, command, scratch);
        let mut entrance = Some(match profile.walls {
            Walls::Landlock => {
                Entrance::Landlock(landlock::Rules::new(&profile, scratch, &mut open_paths)?)
            }
            Walls::Namespaces => Entrance::Namespaces(layout()),
            Walls::UserIds => {
                Entrance::UserId(user.insert(user_ids::User::new(&profile, &layout(), streams)?).id)
            }
        });
        let owned = profile.writable.iter().filter(|_| profile.walls == Walls::Namespaces);
        let modes = owned
            .filter_map(|path| Some((path.clone(), path.metadata().ok()?.permissions())))
            .collect();
        let (ours, theirs) = UnixStream::pair().map_err(cannot("make a socket"))?;
        let (to_keeper, writable) =
            (Channel::new(theirs), broker::Writable::new(&profile, scratch));
        command.env_clear().env("HOME", scratch).env("TMPDIR", scratch);
        command.env("USER", USER_NAME).env("LOGNAME", USER_NAME);
        let program = Path::new(command.get_program()).to_owned();
        let in_child = move || {
            let existed = program.exists();
            let entered = entrance.take().map_or(Ok(()), |way| enter(way, &profile, &to_keeper));
            if let Err(why) = entered {
                to_keeper.send(&Note::Failed(why), &[])?;
                return Err(io::ErrorKind::Other.into());
            }
            // Namespaces hide a program that the other walls refuse to run.
            let is_hidden = existed && !program.exists();
            if is_hidden { Err(io::Error::from_raw_os_error(libc::EACCES)) } else { Ok(()) }
        };
        // SAFETY: the caller promises that no other thread can hold a lock at the fork.
        unsafe { command.pre_exec(in_child) };
        let from_child = Channel::new(ours);
        Ok(Self {
            from_child,
            broker: None,
            init: None,
            writable,
            modes,
            _open_paths: open_paths,
            _user: user,
        })
    }

    /// Takes in what the child has said, once the command has been spawned as `child` or has failed.
    /// Returns the program's process, which may be another, or why the sandbox could not be entered.
    pub(super) fn started(&mut self, mut child: Option<Pid>) -> Result<Option<Pid>, String> {
        while let Ok(Some(note)) = self.from_child.try_receive() {
            match note {
                Note::Replaced { init, program } => {
                    self.init = Pid::from_raw(init);
                    if let Some(replaced) = child {
                        let _ = waitpid(Some(replaced), WaitOptions::empty());
                        child = Pid::from_raw(program);
                    }
                }
                Note::Brokered => {
                    let listener = self.from_child.passed.pop();
                    let listener = listener.ok_or("a keeper has run out of file descriptors")?;
                    self.broker = Some(Broker::new(listener, self.writable.clone()));
                }
                Note::Failed(why) => return Err(why),
            }
        }
        Ok(child)
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.modes.drain(..).for_each(|(path, mode)| drop(fs::set_permissions(path, mode)));
    }
}

/// Puts this process in the sandbox, for good.
fn enter(entrance: Entrance, profile: &Profile, keeper: &Channel) -> Result<(), String> {
    set_no_new_privs(true).map_err(cannot("give up gaining privileges"))?;
    let covered: Covered = match entrance {
        Entrance::Landlock(rules) => rules.enforce()?,
        Entrance::Namespaces(layout) => namespaces::enter(&layout, profile, keeper)?,
        Entrance::UserId(id) => user_ids::enter(id)?,
    };
    // That leaves root only its user id. With no new privileges, `exec` cannot bring these back.
    let none = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })
        .map_err(cannot("drop privileges"))?;
    let listener =
        syscalls::filter(profile, covered).map_err(cannot("filter system calls with seccomp"))?;
    if let Some(listener) = listener {
        keeper.send(&Note::Brokered, &[listener.as_fd()]).map_err(cannot("reach the keeper"))?;
    }
    limit_resources(profile).map_err(cannot("set resource limits"))
}

fn limit_resources(profile: &Profile) -> io::Result<()> {
    // Each pipe can hide 64 KiB from the count of memory.
    let descriptors = if profile.builds { 4096 } else { 256 };
    let limits = [
        (Resource::Core, 0),
        (Resource::Fsize, profile.max_file_mb << 20),
        (Resource::Nofile, descriptors),
    ];
    for (resource, limit) in limits {
        let limit = Some(getrlimit(resource).maximum.map_or(limit, |most| most.min(limit)));
        setrlimit(resource, Rlimit { current: limit, maximum: limit })?;
    }
    Ok(())
}

/// Words an error as the failure to do `what`.
fn cannot<E: Into<io::Error>>(what: impl std::fmt::Display) -> impl FnOnce(E) -> String {
    move |error| format!("cannot {what}: {}", error.into())
}

/// The result of a C function that returns -1 and sets `errno` when it fails.
fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
