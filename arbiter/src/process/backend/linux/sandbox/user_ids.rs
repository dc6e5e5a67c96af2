//! The last choice of walls, for root in a container: a user id for each program, and permissions.
//!
//! While the program runs, entries in access control lists let its user into its [`Layout`], and
//! keep it out of the paths that are hidden from it, of its neighbours and theirs, and of the folders that
//! everybody may write to. Any other file is open to it if it is open to every user.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, lchown};
use std::os::unix::net::UnixDatagram;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustix::fs::{FileType, Uid, fchown, fstat};
use rustix::process::Gid;
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};

use super::acl::{Acl, EXECUTE, IDS, READ, WRITE};
use super::cannot;
use super::layout::{Layout, Node, SEMAPHORES};
use super::syscalls::Covered;
use crate::process::backend::linux::claim;
use crate::process::confinement::Profile;

/// Where every user may write.
const SHARED: [&str; 4] = ["/tmp", "/var/tmp", "/run/lock", SEMAPHORES];
const LOCK_TIMEOUT: Duration = Duration::from_secs(15);

/// A user id that no other program has. Dropping it takes back all that it was given.
pub(super) struct User {
    pub(super) id: u32,
    /// The paths whose lists name it.
    named_in: Vec<PathBuf>,
    /// The folders whose contents it owns.
    lent: Vec<PathBuf>,
    _claim: UnixDatagram,
}

impl User {
    /// Claims an id and sets its permissions. Until it is dropped, this process reaches files as
    /// that user, or without `CAP_SYS_PTRACE` it could not look at the program's in `/proc`.
    pub(super) fn new(
        profile: &Profile,
        layout: &Layout,
        streams: &[OwnedFd],
    ) -> Result<Self, String> {
        if !rustix::process::geteuid().is_root() {
            return Err("only root can give each engine a user id".into());
        }
        // SAFETY: the keeper has one thread, and the account is not read.
        let mut unknown = IDS.filter(|&id| unsafe { libc::getpwuid(id) }.is_null());
        let claimed = unknown.find_map(|id| Some((id, claim(&format!("user/{id}"))?)));
        let (id, _claim) = claimed.ok_or("every user id for engines is taken. Use fewer --jobs")?;
        let mut user = Self { id, named_in: Vec::new(), lent: Vec::new(), _claim };
        lchown(&layout.scratch, Some(id), Some(id)).map_err(cannot("give an engine a user id"))?;
        for stream in streams {
            // Only a pipe's owner can open it again, as /dev/stdin.
            if fstat(stream).is_ok_and(|file| FileType::from_raw_mode(file.st_mode).is_fifo()) {
                let _ = fchown(stream, Some(Uid::from_raw(id)), None);
            }
        }
        let locked = lock().ok_or("another keeper is stuck in changing permissions")?;
        let set = user.set_permissions(profile, layout);
        drop(locked);
        set.map(|()| reach_files_as(id, id)).map(|()| user)
    }

    fn set_permissions(&mut self, profile: &Profile, layout: &Layout) -> Result<(), String> {
        let hidden: HashSet<&Path> = profile.hidden.iter().map(AsRef::as_ref).collect();
        // The folders that hold its neighbours, or those of what is hidden.
        let rivals = hidden.iter().copied().filter(|path| !path.starts_with("/usr"));
        let homes = rivals.chain([&*layout.dir]).filter_map(Path::parent);
        let homes: HashSet<&Path> = homes.chain([&*layout.dir]).collect();
        let mut closed = HashSet::new();
        for (path, node) in &layout.nodes {
            match *node {
                Node::Way { listed } if let Some(parent) = path.parent() => {
                    let others = Acl::read(path).map_or(0, |acl| acl.of_others());
                    if listed
                        || hidden.contains(&**path)
                        || others & EXECUTE == 0
                        || closed.contains(parent)
                        || homes.contains(&**path) && others & WRITE == 0
                    {
                        closed.insert(&**path);
                        self.set(path, if listed { READ | EXECUTE } else { EXECUTE })?;
                        // One that cannot be closed was open to every user anyway.
                        let rest = entries(path).filter(|entry| !layout.nodes.contains_key(entry));
                        rest.for_each(|entry| drop(self.set(&entry, 0)));
                    } else if others & WRITE != 0 {
                        let _ = self.set(path, EXECUTE);
                    }
                }
                Node::Tree { writable: false } => {
                    let is_cut = layout.nodes.get(&layout.dir) == Some(&Node::Way { listed: true });
                    self.let_read(
                        path,
                        *path == layout.dir || is_cut && path.starts_with(&layout.dir),
                    )?;
                }
                Node::Tree { writable: true } if path.is_dir() && *path != layout.scratch => {
                    self.set(path, READ | WRITE | EXECUTE)?;
                    self.lent.push(path.clone());
                    change_owner(path, path.metadata().map_or(0, |top| top.uid()), self.id, None);
                }
                _ => {}
            }
        }
        let is_outside =
            |path: &&Path| !layout.nodes.contains_key(*path) && !layout.is_inside_tree(path);
        for path in SHARED.map(Path::new).into_iter().filter(is_outside) {
            // The C library takes a shared folder that cannot be searched for one that is missing.
            let writes =
                if profile.semaphores && path == Path::new(SEMAPHORES) { WRITE } else { 0 };
            let _ = self.set(path, EXECUTE | writes);
        }
        hidden.into_iter().filter(is_outside).try_for_each(|path| self.set(path, 0).map(drop))
    }

    /// Lets the user read `top`. Its contents are taken to be like it, unless they are the program's `own`.
    fn let_read(&mut self, top: &Path, own: bool) -> Result<(), String> {
        let mut paths = vec![top.to_owned()];
        while let Some(path) = paths.pop() {
            let Ok(file) = path.symlink_metadata() else { continue };
            let runs = if file.mode() & 0o101 == 0 { 0 } else { EXECUTE };
            let took_entry = match self.set(&path, READ | runs) {
                Err(_) if file.mode() & u32::from(READ) != 0 => false,
                set => set?,
            };
            if (took_entry || own) && file.is_dir() {
                paths.extend(entries(&path));
            }
        }
        Ok(())
    }

    /// Has the user's access to `path` be just that, and says whether it took an entry.
    fn set(&mut self, path: &Path, access: u16) -> Result<bool, String> {
        let stored = Acl::read(path).and_then(|acl| {
            // A keeper that was killed has left its entries.
            let differs = acl.of_others() != access || acl.names(self.id);
            if differs { acl.store(path, self.id, Some(access)).map(|()| true) } else { Ok(false) }
        });
        match stored {
            Ok(stored) => {
                self.named_in.extend(stored.then(|| path.into()));
                Ok(stored)
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Err(error) => Err(format!(
                "cannot set an engine's permissions on {}: {error}. Copy it to a file system that \
                 is writable and has access control lists",
                path.display()
            )),
        }
    }
}

impl Drop for User {
    fn drop(&mut self) {
        reach_files_as(0, rustix::process::getegid().as_raw());
        let _locked = lock();
        for path in self.named_in.iter().rev() {
            let _ = Acl::read(path).and_then(|acl| acl.store(path, self.id, None));
        }
        for (folder, top) in self.lent.iter().filter_map(|path| Some((path, path.metadata().ok()?)))
        {
            change_owner(folder, self.id, top.uid(), Some(top.gid()));
        }
    }
}

/// Makes this process that user's, for good.
pub(super) fn enter(id: u32) -> Result<Covered, String> {
    // Every user may open its controlling terminal, and type into it.
    if let Ok(terminal) = File::open("/dev/tty") {
        // SAFETY: this request takes no argument.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY) };
    }
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    set_thread_groups(&[])
        .and_then(|()| set_thread_res_gid(group, group, group))
        .and_then(|()| set_thread_res_uid(user, user, user))
        .map_err(cannot("give an engine a user id"))?;
    Ok(Covered { sockets: false, ..Covered::ALL })
}

fn reach_files_as(user: u32, group: u32) {
    // SAFETY: neither call touches memory.
    unsafe {
        libc::setfsgid(group);
        libc::setfsuid(user);
    }
}

/// Keeps other keepers from changing access control lists, which are read and then written whole.
fn lock() -> Option<UnixDatagram> {
    let deadline = Instant::now() + LOCK_TIMEOUT;
    loop {
        let claimed = claim("permissions");
        if claimed.is_some() || Instant::now() > deadline {
            return claimed;
        }
        std::thread::sleep(Duration::from_micros(500));
    }
}

/// What is in `folder`, but for links, which have no permissions.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    all.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())).map(|e| e.path())
}

/// Gives whatever the user `from` owns inside `folder` to the user `to`. What is in the group
/// `from` too goes to `group`.
fn change_owner(folder: &Path, from: u32, to: u32, group: Option<u32>) {
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(file) = entry.metadata() else { continue };
            if file.uid() == from {
                let _ = lchown(entry.path(), Some(to), group.filter(|_| file.gid() == from));
            }
            folders.extend(file.is_dir().then(|| entry.path()));
        }
    }
}
