//! Asking the kernel what it offers a sandbox, and making it seem to offer less.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::LazyLock;

use libc::*;

/// The name of the best walls that this process could have, as a record gives it.
pub(crate) fn walls() -> Option<&'static str> {
    static FOUND: LazyLock<Option<&str>> = LazyLock::new(|| match () {
        () if !has_seccomp() => None,
        () if has_landlock() => Some("landlock"),
        () if has_namespaces() => Some("namespaces"),
        () => rustix::process::geteuid().is_root().then_some("user_ids"),
    });
    *FOUND
}

fn has_seccomp() -> bool {
    let action: u32 = SECCOMP_RET_ERRNO;
    // SAFETY: it only reads the value that it is given.
    unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action) == 0 }
}

fn has_landlock() -> bool {
    // A `landlock_ruleset_attr` of the first version, which handles only the right to execute.
    let ruleset = 1_u64;
    // SAFETY: it only reads the value that it is given, and does not restrict this process.
    unsafe {
        let made = syscall(SYS_landlock_create_ruleset, &ruleset, size_of_val(&ruleset), 0);
        made >= 0 && close(made as c_int) == 0
    }
}

pub(crate) fn has_namespaces() -> bool {
    let mut command = Command::new("true");
    // SAFETY: it makes two system calls, in the child. Ubuntu allows the first and not the second.
    unsafe {
        command.pre_exec(|| {
            let (none, flags) = (std::ptr::null(), MS_REC | MS_SLAVE);
            let made = unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0
                && mount(none, c"/".as_ptr(), none, flags, none.cast()) == 0;
            if made { Ok(()) } else { Err(io::Error::last_os_error()) }
        })
    };
    command.status().is_ok()
}

/// A system call, and the error that a machine without it gives.
pub(crate) type Missing = (c_long, c_int);
pub(crate) const LANDLOCK: Missing = (SYS_landlock_create_ruleset, ENOSYS);
pub(crate) const NAMESPACES: Missing = (SYS_unshare, EPERM);
pub(crate) const USER_IDS: Missing = (SYS_setresuid, EPERM);

/// Has these calls be refused to `command` and to all that it starts.
pub(crate) fn without<'a>(command: &'a mut Command, missing: &[Missing]) -> &'a mut Command {
    let op = |code: u32, k, jf| sock_filter { code: code as u16, jt: 0, jf, k };
    let mut ops = vec![op(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    for &(call, errno) in missing {
        ops.push(op(BPF_JMP | BPF_JEQ | BPF_K, call as u32, 1));
        ops.push(op(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | errno as u32, 0));
    }
    ops.push(op(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0));
    // SAFETY: it makes two system calls and allocates nothing. The kernel copies the program.
    unsafe {
        command.pre_exec(move || {
            let program = sock_fprog { len: ops.len() as u16, filter: ops.as_mut_ptr() };
            rustix::thread::set_no_new_privs(true)?;
            match prctl(PR_SET_SECCOMP, c_ulong::from(SECCOMP_MODE_FILTER), &program) {
                0 => Ok(()),
                _ => Err(io::Error::last_os_error()),
            }
        })
    }
}
