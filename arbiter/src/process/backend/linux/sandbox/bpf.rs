//! Compiling lists of system calls, each with its own outcome, into one seccomp filter.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_JA, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, ENOSYS, SECCOMP_RET_ALLOW,
    SECCOMP_RET_ERRNO, SECCOMP_RET_TRAP, c_int, c_long, c_ulong,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use super::checked;

/// Calls from this number up are said not to exist, so every library falls back on older ones. That
/// takes in `clone3` and `openat2`, whose arguments a filter cannot see, io_uring, which bypasses
/// filters, the x32 calls, and whatever a later kernel adds.
const FIRST_UNKNOWN_CALL: u32 = 424;

/// A condition on one argument: its index, a comparison and a value.
type Condition = (u8, SeccompCmpOp, c_int);

/// What becomes of a call that is caught.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// It fails with this error, without being made.
    Fail(c_int),
    /// It succeeds, without being made.
    Pretend,
    /// It waits for the broker's answer.
    Broker,
}

/// System calls, each with the cases in which it is caught. A case with no conditions always holds.
#[derive(Default)]
pub(super) struct Syscalls(BTreeMap<c_long, Vec<Vec<Condition>>>);

impl Syscalls {
    pub(super) fn all(&mut self, calls: &[c_long]) {
        calls.iter().for_each(|&call| self.when(call, &[]));
    }

    pub(super) fn when(&mut self, call: c_long, conditions: &[Condition]) {
        self.0.entry(call).or_default().push(conditions.to_vec());
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A program that gives these calls the `outcome`, and for any other runs on past its end. It
    /// kills a call of a foreign ABI.
    fn compile(&self, outcome: Outcome) -> Result<BpfProgram, seccompiler::BackendError> {
        let condition = |(index, operator, value): &Condition| {
            let value = (*value as u32).into();
            SeccompCondition::new(*index, SeccompCmpArgLen::Dword, operator.clone(), value)
        };
        let rule = |case: &Vec<Condition>| {
            SeccompRule::new(case.iter().map(condition).collect::<Result<_, _>>()?)
        };
        let mut rules = BTreeMap::new();
        for (&call, cases) in &self.0 {
            let cases = if cases.iter().any(Vec::is_empty) { &[] } else { &cases[..] };
            rules.insert(call, cases.iter().map(rule).collect::<Result<_, _>>()?);
        }
        // The library knows no broker, so a trap stands in for each outcome.
        let arch = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Trap, arch)?;
        let mut program = BpfProgram::try_from(filter)?;
        let returns = program.iter_mut().rev().zip(0..);
        for (op, after) in returns.filter(|(op, _)| u32::from(op.code) == BPF_RET | BPF_K) {
            match (op.k, outcome) {
                (SECCOMP_RET_ALLOW, _) => *op = instruction(BPF_JMP | BPF_JA, after, 0),
                (SECCOMP_RET_TRAP, Outcome::Fail(errno)) => op.k = SECCOMP_RET_ERRNO | errno as u32,
                (SECCOMP_RET_TRAP, Outcome::Pretend) => op.k = SECCOMP_RET_ERRNO,
                (SECCOMP_RET_TRAP, Outcome::Broker) => op.k = libc::SECCOMP_RET_USER_NOTIF,
                _ => {}
            }
        }
        Ok(program)
    }
}

fn instruction(code: u32, k: u32, jf: u8) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf, k }
}

/// Installs a filter on this process, for good, in which the first of `lists` to catch a call
/// decides. Returns the descriptor for a broker, if `flags` ask for one.
pub(super) fn install(
    lists: &[(&Syscalls, Outcome)],
    flags: c_ulong,
) -> io::Result<Option<OwnedFd>> {
    // The library compares call numbers only for equality.
    let mut program = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0),
        instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN_CALL, 1),
        instruction(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
    ];
    for (calls, outcome) in lists.iter().filter(|(calls, _)| !calls.is_empty()) {
        program.extend(calls.compile(*outcome).map_err(io::Error::other)?);
    }
    program.push(instruction(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0));
    let program =
        libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr().cast() };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: the library's instructions are laid out as the kernel's, and outlive the call, which
    // copies them. What it returns, when asked for a listener, is a descriptor that nobody owns.
    unsafe {
        let result = checked(libc::syscall(libc::SYS_seccomp, mode, flags, &program))?;
        let listens = flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER != 0;
        Ok(listens.then(|| OwnedFd::from_raw_fd(result as c_int)))
    }
}
