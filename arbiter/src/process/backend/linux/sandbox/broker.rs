//! The keeper's answers to the system calls that are honest or not depending on what they point at.
//!
//! A filter sees only a call's numbers, so it cannot tell `chmod` in the scratch folder from `chmod`
//! elsewhere. Such a call waits while the broker looks. If it points into the caller's memory, the
//! broker makes the call itself, since the caller could change that after it was judged.

use std::ffi::OsString;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::{fs, io, mem};

use libc::{AT_FDCWD, c_long};
use rustix::fs::{AtFlags, CWD, Mode, OFlags, RenameFlags, Timespec, Timestamps};
use rustix::io::Errno;
use rustix::net::{AddressFamily, SocketAddrUnix, SocketFlags, SocketType};
use rustix::process::{Pid, getpid};

use super::caller::{Caller, locate};
use super::checked;
use crate::process::backend::linux::procfs;
use crate::process::confinement::Profile;

/// What a process may read about itself and its kin, in `/proc`.
const OWN_ENTRIES: [&str; 7] =
    ["maps", "stat", "statm", "status", "cgroup", "mountinfo", "cmdline"];

/// The folders that a program may write in.
#[derive(Clone)]
pub(super) struct Writable {
    scratch: PathBuf,
    /// The real paths of all, the scratch folder too.
    all: Vec<PathBuf>,
    /// Whether changing metadata elsewhere seems to succeed, as a build's tools need.
    pretends: bool,
}

impl Writable {
    pub(super) fn new(profile: &Profile, scratch: &Path) -> Self {
        let all = profile.writable.iter().map(AsRef::as_ref).chain([scratch]);
        let all = all.filter_map(|path: &Path| path.canonicalize().ok()).collect();
        Self { scratch: scratch.into(), all, pretends: profile.builds }
    }

    /// How far below one of the folders `file` is, if it is in one.
    fn depth(&self, file: &OwnedFd) -> Option<usize> {
        let real = fs::read_link(procfs::path_of(file)).ok()?;
        self.all.iter().find_map(|top| Some(real.strip_prefix(top).ok()?.iter().count()))
    }

    /// Opens `path`, if it is in one of the folders.
    fn open(&self, path: &Path) -> io::Result<OwnedFd> {
        let file = locate(path, OFlags::empty())?;
        self.depth(&file).map(|_| file).ok_or(Errno::PERM.into())
    }

    /// The opened folder and the name of `path`, if it is in one of the folders.
    fn split(&self, path: &Path) -> io::Result<(OwnedFd, OsString)> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(Errno::PERM)?;
        Ok((self.open(folder)?, name.into()))
    }
}

enum Answer {
    /// The broker has made the call.
    Done,
    /// The broker has opened a file, which is this descriptor of the caller's.
    Opened(i32),
    /// The kernel is to make it, under the rest of the sandbox.
    Proceed,
}

pub(in super::super) struct Broker {
    listener: OwnedFd,
    writable: Writable,
    sockets_bound: u64,
}

impl AsFd for Broker {
    /// It is readable while a call waits.
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }
}

impl Broker {
    pub(super) fn new(listener: OwnedFd, writable: Writable) -> Self {
        Self { listener, writable, sockets_bound: 0 }
    }

    /// Answers the call that is waiting, unless its caller has gone.
    pub(in super::super) fn answer(&mut self) {
        // SAFETY: it holds only numbers, and the kernel wants it zeroed.
        let mut call: libc::seccomp_notif = unsafe { mem::zeroed() };
        let listener = self.listener.as_raw_fd();
        // SAFETY: the request writes one such structure.
        if unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) } != 0 {
            return;
        }
        let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call) {
            Ok(Answer::Done) => {}
            Ok(Answer::Opened(descriptor)) => reply.val = descriptor.into(),
            Ok(Answer::Proceed) => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Err(error) => reply.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        // Before Linux 5.5 a call cannot be told to proceed, so it is refused.
        let refusal =
            libc::seccomp_notif_resp { id: call.id, val: 0, error: -libc::EPERM, flags: 0 };
        // SAFETY: the request reads one such structure.
        let _ = [reply, refusal].iter().any(
            |reply| unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, reply) } == 0,
        );
    }

    fn decide(&mut self, call: &libc::seccomp_notif) -> io::Result<Answer> {
        let (caller, args) = (Caller(call.pid), call.data.args);
        let number = |index: usize| args[index] as i32;
        // The path in an argument, and the same after the descriptor that it is relative to.
        #[cfg(target_arch = "x86_64")]
        let path = |index: usize| caller.path(AT_FDCWD, args[index]);
        let path_at = |index: usize| caller.path(number(index), args[index + 1]);
        let chmod = |path: PathBuf, mode: u64| {
            let mode = Mode::from_raw_mode(mode as u32 & 0o777);
            self.change(&path, OFlags::empty(), |file| rustix::fs::chmod(file, mode))
        };
        match c_long::from(call.data.nr) {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => chmod(path(0)?, args[1]),
            libc::SYS_fchmod => chmod(caller.descriptor(number(0)), args[1]),
            libc::SYS_fchmodat => chmod(path_at(0)?, args[2]),
            libc::SYS_utimensat => {
                let path = if args[1] == 0 { caller.descriptor(number(0)) } else { path_at(0)? };
                let follows = number(3) & libc::AT_SYMLINK_NOFOLLOW == 0;
                let times = timestamps(caller, args[2])?;
                let flags = if follows { OFlags::empty() } else { OFlags::NOFOLLOW };
                self.change(&path, flags, |file| {
                    rustix::fs::utimensat(CWD, file, &times, AtFlags::empty())
                })
            }
            #[cfg(target_arch = "x86_64")]
            libc::SYS_rename => self.rename(path(0), path(1), 0),
            #[cfg(not(target_arch = "riscv64"))]
            libc::SYS_renameat => self.rename(path_at(0), path_at(2), 0),
            libc::SYS_renameat2 => self.rename(path_at(0), path_at(2), args[4] as u32),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_link => self.link(path(0), path(1)),
            libc::SYS_linkat if number(4) == 0 => self.link(path_at(0), path_at(2)),
            libc::SYS_linkat => Ok(Answer::Proceed),
            libc::SYS_openat if number(2) & libc::O_TMPFILE == libc::O_TMPFILE => {
                if !path_at(0).is_ok_and(|path| path == Path::new("/tmp")) {
                    return Ok(Answer::Proceed);
                }
                let flags = OFlags::from_bits_retain(number(2) as u32);
                let file = rustix::fs::open(
                    &self.writable.scratch,
                    flags | OFlags::CLOEXEC,
                    Mode::RUSR | Mode::WUSR,
                )?;
                self.hand_over(call, &file, None, flags).map(Answer::Opened)
            }
            libc::SYS_openat => match path_at(0).ok().and_then(|path| open_own_entry(&path)) {
                Some(file) => {
                    self.hand_over(call, &file, None, OFlags::CLOEXEC).map(Answer::Opened)
                }
                None => Ok(Answer::Proceed),
            },
            libc::SYS_bind | libc::SYS_connect => self.attach_socket(call),
            _ => signal(number(0)),
        }
    }

    /// Changes the metadata of `path`, by calling `change` with another path that cannot be diverted.
    fn change(
        &self,
        path: &Path,
        flags: OFlags,
        change: impl FnOnce(&Path) -> rustix::io::Result<()>,
    ) -> io::Result<Answer> {
        let file = locate(path, flags)?;
        match self.writable.depth(&file) {
            Some(1..) => change(&procfs::path_of(&file))?,
            None if !self.writable.pretends => return Err(Errno::PERM.into()),
            // The permissions of the folders themselves are the arbiter's.
            _ => {}
        }
        Ok(Answer::Done)
    }

    fn rename(
        &self,
        from: io::Result<PathBuf>,
        to: io::Result<PathBuf>,
        flags: u32,
    ) -> io::Result<Answer> {
        let [from, to] = [from, to].map(|path| self.writable.split(&path?));
        let flags = RenameFlags::from_bits_retain(flags);
        let (Ok(from), Ok(to), false) = (from, to, flags.contains(RenameFlags::WHITEOUT)) else {
            return Ok(Answer::Proceed);
        };
        rustix::fs::renameat_with(from.0, from.1, to.0, to.1, flags)?;
        Ok(Answer::Done)
    }

    fn link(&self, from: io::Result<PathBuf>, to: io::Result<PathBuf>) -> io::Result<Answer> {
        let [Ok(from), Ok(to)] = [from, to].map(|path| self.writable.split(&path?)) else {
            return Ok(Answer::Proceed);
        };
        rustix::fs::linkat(from.0, from.1, to.0, to.1, AtFlags::empty())?;
        Ok(Answer::Done)
    }

    /// Binds or connects a new Unix socket, and puts that in the place of the caller's.
    fn attach_socket(&mut self, call: &libc::seccomp_notif) -> io::Result<Answer> {
        let (caller, [number, address, length, ..]) = (Caller(call.pid), call.data.args);
        let address = caller.bytes(address, size_of::<libc::sockaddr_un>().min(length as usize))?;
        let name = address.get(size_of::<libc::sa_family_t>()..).unwrap_or_default();
        let path = match name {
            // An abstract name would be open to the whole machine, so a file stands for it.
            [0, rest @ ..] => {
                let spelt: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
                self.writable.scratch.join(format!(".abstract-{spelt}"))
            }
            _ => caller.place(AT_FDCWD, name),
        };
        let kind = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
        let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, kind, None)?;
        if c_long::from(call.data.nr) == libc::SYS_connect {
            let target = self.writable.open(&path)?;
            rustix::net::connect(&socket, &SocketAddrUnix::new(procfs::path_of(&target))?)?;
        } else {
            // `bind` takes only a path, so it gets one with no folder that could be swapped for a
            // link. That name must last, since it is the one that `getsockname` gives.
            let (folder, name) = self.writable.split(&path)?;
            self.sockets_bound += 1;
            let safe = self.writable.scratch.join(format!(".socket-{}", self.sockets_bound));
            rustix::net::bind(&socket, &SocketAddrUnix::new(&safe)?)?;
            rustix::fs::linkat(CWD, &safe, folder, name, AtFlags::empty())
                .map_err(|error| if error == Errno::EXIST { Errno::ADDRINUSE } else { error })?;
        }
        let flags = caller.flags(number as i32)?;
        rustix::io::ioctl_fionbio(&socket, flags.contains(OFlags::NONBLOCK))?;
        self.hand_over(call, &socket, Some(number as u32), flags).map(|_| Answer::Done)
    }

    /// Gives the caller `file`, as a new descriptor or in `place` of one.
    fn hand_over(
        &self,
        call: &libc::seccomp_notif,
        file: &impl AsRawFd,
        place: Option<u32>,
        flags: OFlags,
    ) -> io::Result<i32> {
        let gift = libc::seccomp_notif_addfd {
            id: call.id,
            flags: place.map_or(0, |_| libc::SECCOMP_ADDFD_FLAG_SETFD as u32),
            srcfd: file.as_raw_fd() as u32,
            newfd: place.unwrap_or(0),
            newfd_flags: (flags & OFlags::CLOEXEC).bits(),
        };
        let listener = self.listener.as_raw_fd();
        // SAFETY: the request reads one such structure.
        checked(unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &gift) })
    }
}

/// Whether a process or thread is the program's.
fn is_own(id: Pid) -> bool {
    std::iter::successors(procfs::parent(id), |&pid| procfs::parent(pid)).any(|pid| pid == getpid())
}

/// Opens `path` if it tells about one of the program's processes. No rule can name those beforehand.
fn open_own_entry(path: &Path) -> Option<fs::File> {
    let (id, name) = path.to_str()?.strip_prefix("/proc/")?.split_once('/')?;
    let id = Pid::from_raw(id.parse().ok().filter(|&id| id > 0)?)?;
    (OWN_ENTRIES.contains(&name) && is_own(id)).then(|| fs::File::open(path).ok())?
}

/// Lets a signal go to the process, thread or (if negative) group `target`, if it is the program's.
fn signal(target: i32) -> io::Result<Answer> {
    match target.checked_abs().and_then(Pid::from_raw) {
        Some(target) if is_own(target) => Ok(Answer::Proceed),
        Some(target) if Path::new(&format!("/proc/{target}")).exists() => Err(Errno::PERM.into()),
        _ => Err(Errno::SRCH.into()),
    }
}

/// The two times that `utimensat` was given at `address`, where none means now.
fn timestamps(caller: Caller, address: u64) -> io::Result<Timestamps> {
    let words = match address {
        0 => vec![0, libc::UTIME_NOW, 0, libc::UTIME_NOW],
        _ => caller
            .bytes(address, 32)?
            .as_chunks()
            .0
            .iter()
            .map(|w| i64::from_ne_bytes(*w))
            .collect(),
    };
    let time = |tv_sec, tv_nsec| Timespec { tv_sec, tv_nsec };
    let [a, b, c, d] = words[..] else { return Err(Errno::FAULT.into()) };
    Ok(Timestamps { last_access: time(a, b), last_modification: time(c, d) })
}
