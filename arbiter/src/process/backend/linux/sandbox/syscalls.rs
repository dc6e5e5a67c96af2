//! The system calls that a sandboxed program is refused, by seccomp, and why.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

use crate::process::confinement::Profile;

/// Calls from this number up are said not to exist, so every library falls back on older ones. That
/// takes in `clone3` and `openat2`, whose arguments a filter cannot see, io_uring, which bypasses
/// filters, the x32 calls, and whatever a later kernel adds.
const FIRST_UNKNOWN_CALL: u32 = 424;
const F_SETSIG: c_int = 10;
const F_SETOWN_EX: c_int = 15;
const SOCKET_TYPE_MASK: u64 = 0xf;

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
    &[SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr],
    &[SYS_setpriority, SYS_ioprio_set, SYS_migrate_pages, SYS_move_pages, SYS_sync, SYS_syncfs],
    // Landlock before its third version does not see this.
    &[SYS_truncate],
];

/// Calls that change metadata. Landlock does not guard them, so they would reach any of the user's
/// files.
#[rustfmt::skip]
const METADATA: &[&[c_long]] = &[
    &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat],
    &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr],
    #[cfg(target_arch = "x86_64")]
    &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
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

/// Installs the seccomp filter on this process, for good.
pub(super) fn filter(profile: &Profile, signals_are_scoped: bool) -> io::Result<()> {
    let mut refused = Syscalls::default();
    refused.all(ALWAYS.concat());
    refuse_network(&mut refused, profile);
    refuse_processes(&mut refused, profile);
    refuse_signals(&mut refused, signals_are_scoped);
    for &(call, flags) in OPENS {
        // Before its third version, Landlock lets a file that is opened for reading be truncated.
        refused.when(call, &[(flags, MaskedEq((O_TRUNC | O_ACCMODE) as u64), O_TRUNC)]);
    }
    refused.when(SYS_prlimit64, &[(0, Ne, 0)]);
    refused.when(SYS_fcntl, &[(1, Eq, F_SETPIPE_SZ)]);
    // A lease would block a rival that opens the same file.
    refused.when(SYS_fcntl, &[(1, Eq, F_SETLEASE)]);
    if !profile.forks {
        // Shared memory can be kept without being resident, and one process has no use for it.
        let shared = MAP_SHARED | MAP_ANONYMOUS;
        refused.when(SYS_mmap, &[(3, MaskedEq(shared as u64), shared)]);
    }
    if profile.builds {
        // Linkers and package managers give up if these fail, so they succeed and do nothing.
        let mut faked = Syscalls::default();
        faked.all(METADATA.concat());
        faked.install(0)?;
    } else {
        refused.all(METADATA.concat());
        // Space can be reserved beyond the limit on a file's size.
        refused.all([SYS_fallocate]);
        refuse_thawing(&mut refused);
    }
    refused.install(EPERM as u32)
}

fn refuse_network(refused: &mut Syscalls, profile: &Profile) {
    // Even a build that is granted the network gets no Unix socket, where a daemon may listen.
    match profile.network {
        true => {
            refused.when(SYS_socket, &[(0, Ne, AF_INET), (0, Ne, AF_INET6), (0, Ne, AF_NETLINK)])
        }
        false => refused.all([SYS_socket, SYS_connect, SYS_bind]),
    }
    // A pair of connected streams is only a pipe, but one of datagrams can send anywhere.
    for kind in [SOCK_DGRAM, SOCK_RAW] {
        refused.when(SYS_socketpair, &[(1, MaskedEq(SOCKET_TYPE_MASK), kind)]);
    }
    refused.when(SYS_socketpair, &[(0, Ne, AF_UNIX)]);
}

fn refuse_processes(refused: &mut Syscalls, profile: &Profile) {
    // A new user namespace is the only kind that takes no capability, and it grants them all.
    for flag in [CLONE_NEWUSER, CLONE_PARENT] {
        refused.when(SYS_clone, &[(0, MaskedEq(flag as u64), flag)]);
    }
    if !profile.forks {
        refused.all(FORKS.iter().copied());
        refused.when(SYS_clone, &[(0, MaskedEq(CLONE_THREAD as u64), 0)]);
    }
}

fn refuse_signals(refused: &mut Syscalls, signals_are_scoped: bool) {
    // These have the kernel send a signal when a pipe is ready.
    for command in [F_SETOWN, F_SETOWN_EX, F_SETSIG] {
        refused.when(SYS_fcntl, &[(1, Eq, command)]);
    }
    // The same for sockets: FIOSETOWN and SIOCSPGRP.
    for request in [0x8901, 0x8902] {
        refused.when(SYS_ioctl, &[(1, Eq, request)]);
    }
    if !signals_are_scoped {
        let own = rustix::process::getpid().as_raw_pid();
        for (call, _) in SIGNALS {
            refused.when(call, &[(0, Ne, own), (0, Ne, 0), (0, Ne, -own)]);
        }
    }
}

/// An engine is frozen by stopping its process group, so it may neither leave the group nor
/// arrange to be sent SIGCONT.
fn refuse_thawing(refused: &mut Syscalls) {
    refused.all([SYS_setsid, SYS_setpgid, SYS_timer_create]);
    for (call, signal) in SIGNALS {
        refused.when(call, &[(signal, Eq, SIGCONT)]);
    }
    refused.when(SYS_clone, &[(0, MaskedEq(CSIGNAL as u64), SIGCONT)]);
    refused.when(SYS_prctl, &[(0, Eq, PR_SET_PDEATHSIG), (1, Eq, SIGCONT)]);
}

/// A condition on one argument: its index, a comparison and a value.
type Condition = (u8, SeccompCmpOp, c_int);

/// System calls, each with the cases in which it is caught. A case with no conditions always holds.
#[derive(Default)]
struct Syscalls(BTreeMap<c_long, Vec<Vec<Condition>>>);

impl Syscalls {
    fn all(&mut self, calls: impl IntoIterator<Item = c_long>) {
        calls.into_iter().for_each(|call| self.when(call, &[]));
    }

    fn when(&mut self, call: c_long, conditions: &[Condition]) {
        self.0.entry(call).or_default().push(conditions.to_vec());
    }

    /// Has these calls fail with `errno`, or with 0 succeed, without being made.
    fn install(self, errno: u32) -> io::Result<()> {
        let program = self.compile(errno).map_err(|_| io::Error::from_raw_os_error(ENOSYS))?;
        seccompiler::apply_filter(&program).map_err(|_| io::Error::last_os_error())
    }

    fn compile(self, errno: u32) -> Result<BpfProgram, seccompiler::BackendError> {
        let condition = |(index, operator, value): Condition| {
            SeccompCondition::new(index, SeccompCmpArgLen::Dword, operator, (value as u32).into())
        };
        let mut rules = BTreeMap::new();
        for (call, mut cases) in self.0 {
            if cases.iter().any(Vec::is_empty) {
                cases.clear();
            }
            let rule = |case: Vec<Condition>| {
                SeccompRule::new(case.into_iter().map(condition).collect::<Result<_, _>>()?)
            };
            rules.insert(call, cases.into_iter().map(rule).collect::<Result<_, _>>()?);
        }
        let (caught, arch) = (SeccompAction::Errno(errno), std::env::consts::ARCH.try_into()?);
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, caught, arch)?;
        // The library compares call numbers only for equality. It kills a call of a foreign ABI.
        let op = |code: u32, k, jf| seccompiler::sock_filter { code: code as u16, jt: 0, jf, k };
        let unknown = vec![
            op(BPF_LD | BPF_W | BPF_ABS, 0, 0),
            op(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 1),
            op(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
        ];
        Ok([unknown, filter.try_into()?].concat())
    }
}
