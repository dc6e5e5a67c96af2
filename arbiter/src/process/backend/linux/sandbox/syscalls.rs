//! The system calls that a sandboxed program does not get to make, and why.

use std::io;
use std::os::fd::OwnedFd;

use libc::*;

use super::bpf::Comparison::{Eq, MaskedEq, Ne};
use super::bpf::{self, Outcome, Syscalls};
use crate::process::confinement::Profile;

const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;
const SOCKET_TYPE_MASK: c_int = 0xf;

#[rustfmt::skip]
const ALWAYS: &[&[c_long]] = &[
    // Looking into other processes, or at files by another road than their paths.
    &[SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_kcmp, SYS_perf_event_open],
    &[SYS_open_by_handle_at, SYS_inotify_add_watch, SYS_fanotify_init, SYS_syslog, SYS_bpf],
    // Changing the world that the rules are about.
    &[SYS_unshare, SYS_setns, SYS_mount, SYS_umount2, SYS_pivot_root, SYS_chroot, SYS_userfaultfd],
    // Memory or disk that no count would see, and that could outlive the game.
    &[SYS_memfd_create, SYS_shmget, SYS_shmat, SYS_shmctl, SYS_semget, SYS_semop, SYS_semtimedop],
    &[SYS_semctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_mq_open, SYS_mq_unlink],
    &[SYS_add_key, SYS_request_key, SYS_keyctl],
    // Taking more of the machine, slowing others, or starving oneself to be let off the clock.
    &[SYS_sched_setparam, SYS_sched_setattr],
    &[SYS_setpriority, SYS_ioprio_set, SYS_migrate_pages, SYS_move_pages, SYS_sync, SYS_syncfs],
];

/// Calls that succeed and do nothing, since honest programs give up if they fail.
#[rustfmt::skip]
const PRETENDED: &[&[c_long]] = &[
    // .NET asks for the cores and the priority that it already has.
    &[SYS_sched_setaffinity, SYS_sched_setscheduler],
    // Tools that copy a file copy these with it.
    &[SYS_fchown, SYS_fchownat],
    &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr],
    #[cfg(target_arch = "x86_64")]
    &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
];

/// Each call that changes permissions, and which argument holds them.
const CHMODS: &[(c_long, u8)] = &[
    (SYS_fchmod, 1),
    (SYS_fchmodat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_chmod, 1),
];

/// Calls that may give a file a name in another folder.
const MOVES: &[c_long] = &[
    SYS_renameat2,
    SYS_linkat,
    #[cfg(not(target_arch = "riscv64"))]
    SYS_renameat,
    #[cfg(target_arch = "x86_64")]
    SYS_rename,
    #[cfg(target_arch = "x86_64")]
    SYS_link,
];

const FORKS: &[c_long] = &[
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

/// Each call that opens a file, and which argument holds its flags.
const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// Each call that sends a signal, and which argument holds the signal. The first is the receiver.
const SIGNALS: [(c_long, u8); 5] = [
    (SYS_kill, 1),
    (SYS_tkill, 1),
    (SYS_tgkill, 2),
    (SYS_rt_sigqueueinfo, 1),
    (SYS_rt_tgsigqueueinfo, 2),
];

/// What the walls see to by themselves, both allowing it inside and stopping it outside.
#[derive(Clone, Copy)]
pub(super) struct Covered {
    /// Renaming and linking between folders.
    pub(super) moves: bool,
    pub(super) truncation: bool,
    pub(super) signals: bool,
    /// Changing a file's permissions and times.
    pub(super) metadata: bool,
    /// Binding and connecting Unix sockets.
    pub(super) sockets: bool,
    /// A child process reading its own entry in `/proc`.
    pub(super) own_proc: bool,
}

impl Covered {
    pub(super) const ALL: Self = Self {
        moves: true,
        truncation: true,
        signals: true,
        metadata: true,
        sockets: true,
        own_proc: true,
    };
}

/// Installs the seccomp filter on this process, for good. Returns the descriptor for a broker, if
/// one can be had.
pub(super) fn filter(profile: &Profile, covered: Covered) -> io::Result<Option<OwnedFd>> {
    let (refused, mut pretended) = (refusals(profile, covered), Syscalls::default());
    pretended.all(&PRETENDED.concat());
    let mut unsupported = Syscalls::default();
    if !profile.builds {
        // Space can be reserved beyond the limit on a file's size. Libraries fall back on writing.
        unsupported.all(&[SYS_fallocate]);
    }
    // The walls stop `extras` in any case, so without a broker those are left to them.
    let [mut extras, mut metadata, mut others] = [(); 3].map(|()| Syscalls::default());
    // C's `tmpfile` makes its file in /tmp, whatever $TMPDIR says.
    extras.when(SYS_openat, &[(2, MaskedEq(O_TMPFILE), O_TMPFILE)]);
    if !covered.moves {
        extras.all(MOVES);
    }
    if !covered.own_proc && profile.children_read_proc {
        extras.when(
            SYS_openat,
            &[(0, Eq, AT_FDCWD), (2, MaskedEq(O_ACCMODE | O_DIRECTORY), O_RDONLY)],
        );
    }
    if !covered.metadata {
        CHMODS.iter().for_each(|&(call, _)| metadata.all(&[call]));
        metadata.all(&[SYS_utimensat]);
    }
    if !covered.sockets && profile.has_local_sockets() {
        others.all(&[SYS_bind, SYS_connect]);
    }
    if !covered.signals {
        let own = rustix::process::getpid().as_raw_pid();
        for (call, _) in SIGNALS {
            others.when(call, &[(0, Ne, own), (0, Ne, 0), (0, Ne, -own)]);
        }
    }
    let denied = Outcome::Fail(EPERM);
    let always = [
        (&refused, denied),
        (&pretended, Outcome::Pretend),
        (&unsupported, Outcome::Fail(EOPNOTSUPP)),
    ];
    let brokered = [&extras, &metadata, &others].map(|calls| (calls, Outcome::Broker));
    // From Linux 5.19, a freeze need not interrupt a call that the broker has begun to make.
    for flag in [SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0] {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | flag;
        if let Ok(listener) = bpf::install(&[always, brokered].concat(), flags) {
            return Ok(listener);
        }
    }
    // The kernel is too old for a broker, or something above the arbiter has the only one. Linkers
    // and package managers give up if they cannot change metadata.
    let unbrokered =
        [(&metadata, if profile.builds { Outcome::Pretend } else { denied }), (&others, denied)];
    bpf::install(&[&always[..], &unbrokered].concat(), 0)
}

fn refusals(profile: &Profile, covered: Covered) -> Syscalls {
    let mut refused = Syscalls::default();
    refused.all(&ALWAYS.concat());
    refuse_network(&mut refused, profile);
    refuse_processes(&mut refused, profile);
    refuse_signals_on_input(&mut refused);
    if !covered.truncation {
        refused.all(&[SYS_truncate]);
        for &(call, flags) in OPENS {
            // A file that is opened only for reading can be truncated too.
            refused.when(call, &[(flags, MaskedEq(O_TRUNC | O_ACCMODE), O_TRUNC)]);
        }
    }
    for &(call, mode) in CHMODS {
        // Anybody could run such a program as the organiser.
        refused.when(call, &[(mode, MaskedEq(S_ISUID as c_int), S_ISUID as c_int)]);
    }
    refused.when(SYS_prlimit64, &[(0, Ne, 0)]);
    // That would hide its descriptors from the keeper.
    refused.when(SYS_prctl, &[(0, Eq, PR_SET_DUMPABLE), (1, Eq, 0)]);
    refused.when(SYS_fcntl, &[(1, Eq, F_SETPIPE_SZ)]);
    // A lease would block a rival that opens the same file.
    refused.when(SYS_fcntl, &[(1, Eq, F_SETLEASE)]);
    if !profile.forks {
        // Shared memory can be kept without being resident, and one process has no use for it.
        let shared = MAP_SHARED | MAP_ANONYMOUS;
        refused.when(SYS_mmap, &[(3, MaskedEq(shared), shared)]);
    }
    if !profile.builds {
        refuse_thawing(&mut refused);
    }
    refused
}

fn refuse_network(refused: &mut Syscalls, profile: &Profile) {
    if profile.network {
        // It gets no Unix socket, where a daemon may listen.
        refused.when(SYS_socket, &[(0, Ne, AF_INET), (0, Ne, AF_INET6), (0, Ne, AF_NETLINK)]);
    } else if profile.has_local_sockets() {
        refused.when(SYS_socket, &[(0, Ne, AF_UNIX)]);
    } else {
        refused.all(&[SYS_socket, SYS_connect, SYS_bind]);
    }
    // A connected stream is only a pipe, but a datagram can be sent anywhere.
    for kind in [SOCK_DGRAM, SOCK_RAW] {
        for call in [SYS_socket, SYS_socketpair] {
            refused.when(call, &[(0, Eq, AF_UNIX), (1, MaskedEq(SOCKET_TYPE_MASK), kind)]);
        }
    }
    refused.when(SYS_socketpair, &[(0, Ne, AF_UNIX)]);
}

fn refuse_processes(refused: &mut Syscalls, profile: &Profile) {
    // A new user namespace is the only kind that takes no capability, and it grants them all.
    for flag in [CLONE_NEWUSER, CLONE_PARENT] {
        refused.when(SYS_clone, &[(0, MaskedEq(flag), flag)]);
    }
    if !profile.forks {
        refused.all(FORKS);
        refused.when(SYS_clone, &[(0, MaskedEq(CLONE_THREAD), 0)]);
    }
}

fn refuse_signals_on_input(refused: &mut Syscalls) {
    // These have the kernel send a signal when a pipe is ready.
    for command in [F_SETOWN, F_SETOWN_EX, F_SETSIG] {
        refused.when(SYS_fcntl, &[(1, Eq, command)]);
    }
    // The same for sockets: FIOSETOWN and SIOCSPGRP.
    for request in [0x8901, 0x8902] {
        refused.when(SYS_ioctl, &[(1, Eq, request)]);
    }
}

/// An engine is frozen by stopping its process group, so it may neither leave the group nor
/// arrange to be sent SIGCONT.
fn refuse_thawing(refused: &mut Syscalls) {
    refused.all(&[SYS_setsid, SYS_setpgid, SYS_timer_create]);
    for (call, signal) in SIGNALS {
        refused.when(call, &[(signal, Eq, SIGCONT)]);
    }
    refused.when(SYS_clone, &[(0, MaskedEq(CSIGNAL), SIGCONT)]);
    refused.when(SYS_prctl, &[(0, Eq, PR_SET_PDEATHSIG), (1, Eq, SIGCONT)]);
}
