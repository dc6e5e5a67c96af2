//! One libFuzzer binary for every parser of the project. `FUZZ_TARGET` says which; see `.ci/fuzz`.

#![no_main]
// Of each borrowed file, only the parser is used.
#![allow(dead_code, unused_imports)]

mod cage;
mod input;
mod targets;

// Private parsers that no public function reaches quickly are compiled here from their own files.
#[path = "../../src/arguments.rs"]
mod arguments;
#[path = "../../arbiter/src/process"]
mod process {
    pub mod backend {
        #[path = "linux/procfs.rs"]
        pub mod procfs;
        mod reading;
    }
}
#[path = "../../src/export/mod.rs"]
mod export;
#[path = "../../arbiter/src/entrant"]
mod entrant {
    pub mod language;
    pub(crate) use self::language::Language;
}
#[path = "../../arbiter/src/engine/mistake.rs"]
mod mistake;
#[path = "../../arbiter/src/game"]
mod game {
    pub mod reason;
    pub mod search_info;
    pub use bot_arbiter_core::{Fault, FaultKind};
}
#[path = "../../arbiter/src/rules/answer.rs"]
mod answer;
mod report;
#[path = "../../arbiter/src/engine/trace.rs"]
mod trace;
mod web;
#[path = "../../arbiter/src/rules/wire.rs"]
mod wire;

mod stand_ins;

use std::env;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target};

use crate::stand_ins::*;
use crate::targets::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.expect("FUZZ_TARGET names one of the targets")
});

fn prepare() {
    // SAFETY: ignoring a signal runs no code. Rust's own `main` does the same, and is absent here.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
    cage::enter(TARGET.runs_sed);
}

fuzz_target!(init: prepare(), |bytes: &[u8]| (TARGET.check)(bytes));

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let edited =
        seed.is_multiple_of(4).then(|| input::swap_number(bytes, size, max_size, seed / 4));
    edited.flatten().unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(bytes, size, max_size))
});
