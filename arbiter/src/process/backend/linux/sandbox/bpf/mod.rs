//! Compiling lists of system calls, each with its own outcome, into one seccomp filter.
//!
//! The kernel compiles the filter again for each engine, and runs it once for every call number. So
//! it is a short binary search, which costs a third as much as a library's chain of comparisons.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    ENOSYS, SECCOMP_RET_ALLOW, SECCOMP_RET_ERRNO, SECCOMP_RET_KILL_PROCESS, SECCOMP_RET_USER_NOTIF,
    c_int, c_long, c_ulong, sock_filter,
};

use super::checked;

/// Calls from this number up are said not to exist, so every library falls back on older ones. That
/// takes in `clone3` and `openat2`, whose arguments a filter cannot see, io_uring, which bypasses
/// filters, the x32 calls, and whatever a later kernel adds.
const FIRST_UNKNOWN_CALL: u32 = 424;

/// The offsets in `seccomp_data` of the call's number, its ABI and its first argument.
const NUMBER: u32 = 0;
const ABI: u32 = 4;
const ARGUMENTS: u32 = 16;

/// The kernel's `AUDIT_ARCH` for this program. Each of these is little-endian.
const OWN_ABI: Option<u32> = cfg_select! {
    target_arch = "x86_64" => Some(0xc000_003e),
    all(target_arch = "aarch64", target_endian = "little") => Some(0xc000_00b7),
    target_arch = "riscv64" => Some(0xc000_00f3),
    _ => None,
};

/// How the low 32 bits of an argument compare with a value.
#[derive(Clone, Copy)]
pub(super) enum Comparison {
    Eq,
    Ne,
    /// Only these bits of the argument count.
    MaskedEq(c_int),
}

/// A condition on one argument: its index, a comparison and a value.
type Condition = (u8, Comparison, c_int);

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

impl Outcome {
    fn action(self) -> u32 {
        match self {
            Self::Fail(errno) => SECCOMP_RET_ERRNO | errno as u32,
            Self::Pretend => SECCOMP_RET_ERRNO,
            Self::Broker => SECCOMP_RET_USER_NOTIF,
        }
    }
}

/// The cases in which system calls are caught: each a call, and conditions that must all hold.
#[derive(Default)]
pub(super) struct Syscalls(Vec<(u32, Vec<Condition>)>);

impl Syscalls {
    pub(super) fn all(&mut self, calls: &[c_long]) {
        calls.iter().for_each(|&call| self.when(call, &[]));
    }

    pub(super) fn when(&mut self, call: c_long, conditions: &[Condition]) {
        self.0.push((call as u32, conditions.to_vec()));
    }
}

/// An instruction: its code, how many to skip if it holds and if it does not, and its operand.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Instruction(u32, usize, usize, u32);

fn load(offset: u32) -> Instruction {
    Instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, offset)
}

fn decide(action: u32) -> Instruction {
    Instruction(BPF_RET | BPF_K, 0, 0, action)
}

/// A filter in which the first of `lists` to catch a call decides. It kills a call of a foreign ABI.
fn compile(lists: &[(&Syscalls, Outcome)], own_abi: u32) -> Vec<Instruction> {
    let mut cases: Vec<(u32, &[Condition], Outcome)> = (lists.iter())
        .flat_map(|(calls, outcome)| {
            calls.0.iter().map(|(call, when)| (*call, &when[..], *outcome))
        })
        .filter(|&(call, ..)| call < FIRST_UNKNOWN_CALL)
        .collect();
    cases.sort_by_key(|&(call, ..)| call);
    // From each of these numbers up to the next, calls are judged by the same code.
    let mut ranges = vec![(0, vec![decide(SECCOMP_RET_ALLOW)])];
    let mut begin = |first: u32, code: Vec<Instruction>| {
        ranges.pop_if(|(last, _)| *last == first);
        if ranges.last().is_none_or(|(_, last)| *last != code) {
            ranges.push((first, code));
        }
    };
    for of_call in cases.chunk_by(|a, b| a.0 == b.0) {
        begin(of_call[0].0, judge(of_call));
        begin(of_call[0].0 + 1, judge(&[]));
    }
    begin(FIRST_UNKNOWN_CALL, vec![decide(Outcome::Fail(ENOSYS).action())]);
    let is_own_abi = Instruction(BPF_JMP | BPF_JEQ | BPF_K, 1, 0, own_abi);
    let mut program = vec![load(ABI), is_own_abi, decide(SECCOMP_RET_KILL_PROCESS), load(NUMBER)];
    search(&ranges, &mut program);
    program
}

/// The code that tries the `cases` of one call in turn, and allows it if none holds.
fn judge(cases: &[(u32, &[Condition], Outcome)]) -> Vec<Instruction> {
    let mut code = Vec::new();
    for (_, conditions, outcome) in cases {
        // It is built backwards, since a condition that fails skips the rest of its case.
        let mut case = vec![decide(outcome.action())];
        for &(argument, comparison, value) in conditions.iter().rev() {
            let [if_equal, if_not] = match comparison {
                Comparison::Ne => [case.len(), 0],
                _ => [0, case.len()],
            };
            case.push(Instruction(BPF_JMP | BPF_JEQ | BPF_K, if_equal, if_not, value as u32));
            if let Comparison::MaskedEq(mask) = comparison {
                case.push(Instruction(BPF_ALU | BPF_AND | BPF_K, 0, 0, mask as u32));
            }
            case.push(load(ARGUMENTS + 8 * u32::from(argument)));
        }
        code.extend(case.into_iter().rev());
        if conditions.is_empty() {
            return code;
        }
    }
    code.push(decide(SECCOMP_RET_ALLOW));
    code
}

/// Appends a binary search of `ranges` for the call's number.
fn search(ranges: &[(u32, Vec<Instruction>)], program: &mut Vec<Instruction>) {
    if let [(_, code)] = ranges {
        return program.extend(code);
    }
    let ((lower, upper), branch) = (ranges.split_at(ranges.len() / 2), program.len());
    program.push(Instruction(BPF_JMP | BPF_JGE | BPF_K, 0, 0, upper[0].0));
    search(lower, program);
    let past_lower = program.len() - branch - 1;
    if u8::try_from(past_lower).is_ok() {
        program[branch].1 = past_lower;
    } else {
        // Only a jump with no condition can go further.
        program[branch].2 = 1;
        program.insert(branch + 1, Instruction(BPF_JMP | BPF_JA, 0, 0, past_lower as u32));
    }
    search(upper, program);
}

/// Installs a filter on this process, for good, in which the first of `lists` to catch a call
/// decides. Returns the descriptor for a broker, if `flags` ask for one.
pub(super) fn install(
    lists: &[(&Syscalls, Outcome)],
    flags: c_ulong,
) -> io::Result<Option<OwnedFd>> {
    let own_abi = OWN_ABI.ok_or_else(|| io::Error::other("this processor is not supported"))?;
    let encode = |Instruction(code, if_true, if_false, k)| {
        let (jt, jf) = (u8::try_from(if_true)?, u8::try_from(if_false)?);
        Ok(sock_filter { code: code as u16, jt, jf, k })
    };
    let program: Result<Vec<_>, std::num::TryFromIntError> =
        compile(lists, own_abi).into_iter().map(encode).collect();
    let mut program = program.map_err(io::Error::other)?;
    let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    // SAFETY: the instructions outlive the call, which copies them. What it returns, when asked for
    // a listener, is a descriptor that nobody owns.
    unsafe {
        let result = checked(libc::syscall(libc::SYS_seccomp, mode, flags, &program))?;
        let listens = flags & libc::SECCOMP_FILTER_FLAG_NEW_LISTENER != 0;
        Ok(listens.then(|| OwnedFd::from_raw_fd(result as c_int)))
    }
}

#[cfg(test)]
mod tests;
