//! The fuzzer's own sandbox. Fuzzed text names paths and commands, so the kernel keeps it to the
//! fuzzer's own folders, and lets it run nothing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};
use std::{env, fs};

use bot_arbiter_core::{Host, Interrupt};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    path_beneath_rules,
};

/// The first Landlock version that can forbid truncating a file. It came with Linux 6.2.
const LANDLOCK: ABI = ABI::V3;

pub static HOST: LazyLock<Host> = LazyLock::new(|| Host::new(Arc::new(()), Interrupt::default()));

/// Confines this process to the working folder and `TMPDIR`. A target that `runs_sed` may run the
/// system's programs, and so must take no command from its input.
pub fn enter(runs_sed: bool) {
    assert!(env::var_os("TMPDIR").is_some(), "TMPDIR names a folder of the fuzzer's own");
    let (all, read) = (AccessFs::from_all(LANDLOCK), AccessFs::ReadFile | AccessFs::ReadDir);
    let own = [".".into(), env::temp_dir(), "/dev/null".into()];
    let system = ["/usr", "/bin", "/lib", "/lib64"].into_iter().filter(|_| runs_sed);
    let rules = path_beneath_rules(own, all & !AccessFs::Execute)
        .chain(path_beneath_rules(["/proc/self"], read))
        .chain(path_beneath_rules(system, read | AccessFs::Execute));
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let caged = strict.handle_access(all).and_then(Ruleset::create);
    caged
        .and_then(|rules_so_far| rules_so_far.add_rules(rules)?.restrict_self())
        .expect("Landlock");
}

/// A folder that holds these files and no others, until the next call.
pub fn folder_of(files: &[(&str, &[u8])]) -> PathBuf {
    let folder = env::temp_dir().join("input");
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir(&folder).unwrap();
    files.iter().for_each(|(name, bytes)| write(&folder.join(name), bytes));
    folder
}

fn write(path: &Path, bytes: &[u8]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

/// The words of a command that writes `bytes` to both stdout and stderr, and exits.
pub fn reciter(bytes: &[u8]) -> [String; 4] {
    let path = env::temp_dir().join("speech");
    write(&path, bytes);
    ["sed", "-e", "w /dev/stderr", path.to_str().unwrap()].map(Into::into)
}
