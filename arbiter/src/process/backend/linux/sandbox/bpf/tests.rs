//! A compiled filter, run on made-up calls, against what its lists say.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::*;

const TEST_ABI: u32 = 7;

fn run(program: &[Instruction], abi: u32, call: u32, arguments: [c_int; 3]) -> u32 {
    let (mut at, mut held) = (0, 0);
    loop {
        let Instruction(code, if_true, if_false, operand) = program[at];
        let branch = |holds| if holds { if_true } else { if_false };
        assert!(if_true.max(if_false) <= u8::MAX.into());
        at += 1;
        match code {
            _ if code == BPF_RET | BPF_K => return operand,
            _ if code == BPF_ALU | BPF_AND | BPF_K => held &= operand,
            _ if code == BPF_JMP | BPF_JEQ | BPF_K => at += branch(held == operand),
            _ if code == BPF_JMP | BPF_JGE | BPF_K => at += branch(held >= operand),
            _ if code == BPF_JMP | BPF_JA => at += operand as usize,
            _ if operand == NUMBER => held = call,
            _ if operand == ABI => held = abi,
            _ => held = arguments[(operand - ARGUMENTS) as usize / 8] as u32,
        }
    }
}

fn wanted(lists: &[(&Syscalls, Outcome)], call: u32, arguments: [c_int; 3]) -> u32 {
    let holds = |&(index, comparison, value): &Condition| match comparison {
        Comparison::Eq => arguments[index as usize] == value,
        Comparison::Ne => arguments[index as usize] != value,
        Comparison::MaskedEq(mask) => arguments[index as usize] & mask == value,
    };
    let catches =
        |calls: &Syscalls| calls.0.iter().any(|it| it.0 == call && it.1.iter().all(holds));
    match lists.iter().find(|(calls, _)| catches(calls)) {
        _ if call >= FIRST_UNKNOWN_CALL => Outcome::Fail(ENOSYS).action(),
        Some((_, outcome)) => outcome.action(),
        None => SECCOMP_RET_ALLOW,
    }
}

fn random_list(rng: &mut Pcg64Mcg) -> Syscalls {
    let mut calls = Syscalls::default();
    for _ in 0..rng.random_range(0..120) {
        let call = rng.random_range(0..40) + [0, 200, 388][rng.random_range(0..3)];
        let count = rng.random_range(0..3);
        let condition = |_| {
            let all = [Comparison::Eq, Comparison::Ne, Comparison::MaskedEq(1)];
            (rng.random_range(0..3), all[rng.random_range(0..3)], rng.random_range(-1..2))
        };
        calls.when(call, &Vec::from_iter((0..count).map(condition)));
    }
    calls
}

#[test]
fn every_call_gets_the_outcome_of_the_first_list_that_catches_it() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for _ in 0..100 {
        let [a, b, c] = [(); 3].map(|()| random_list(&mut rng));
        let lists = [(&a, Outcome::Fail(1)), (&b, Outcome::Pretend), (&c, Outcome::Broker)];
        let program = compile(&lists, TEST_ABI);
        for call in (0..430).chain([1 << 30, u32::MAX]) {
            let arguments = [(); 3].map(|()| rng.random_range(-1..2));
            assert_eq!(run(&program, TEST_ABI, call, arguments), wanted(&lists, call, arguments));
        }
        assert_eq!(run(&program, TEST_ABI + 1, 100, [0; 3]), SECCOMP_RET_KILL_PROCESS);
    }
}
