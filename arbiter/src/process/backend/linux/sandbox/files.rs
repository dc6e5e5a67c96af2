//! Which files a sandboxed program can reach, by Landlock.

use std::io;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};

use crate::process::confinement::Profile;

const DEVICES: [&str; 4] = ["/dev/null", "/dev/full", "/dev/random", "/dev/urandom"];
/// Read-only, since if it were opened for writing too it could be mapped as shared memory.
const ZEROES: &str = "/dev/zero";

/// Landlock rules that are ready to be enforced.
pub(super) struct Rules {
    ruleset: RulesetCreated,
    abi: ABI,
    /// Whether the rules keep signals inside the sandbox too.
    pub(super) scope_signals: bool,
}

impl Rules {
    pub(super) fn new(profile: &Profile, scratch: &Path) -> Result<Self, String> {
        // Found by trying, since some kernels report a version that they then reject.
        let newest =
            [ABI::V6, ABI::V5, ABI::V3, ABI::V2, ABI::V1].into_iter().find_map(Self::empty);
        let mut rules = newest.ok_or(
            "this kernel has no Landlock, or has it switched off. It takes Linux 5.13 or later, \
             with landlock among the lsm= of its command line",
        )?;
        let failed = |error| format!("cannot draw up Landlock's rules: {error}");
        let (read, all) = (AccessFs::from_read(rules.abi), AccessFs::from_all(rules.abi));
        let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        for path in profile.readable.whole.iter().map(AsRef::as_ref).chain([Path::new(ZEROES)]) {
            rules.allow(path, read).map_err(failed)?;
        }
        for path in &profile.readable.listed {
            rules.allow(path, AccessFs::ReadDir.into()).map_err(failed)?;
        }
        let writable = profile.writable.iter().map(AsRef::as_ref).chain([scratch]);
        for path in writable.chain(DEVICES.map(Path::new)) {
            rules.allow(path, write).map_err(failed)?;
        }
        if profile.semaphores {
            // Everybody shares this folder, so it can reach only a file whose name it knows.
            let plain = AccessFs::from_file(rules.abi) & !AccessFs::Execute;
            let access = plain | AccessFs::MakeReg | AccessFs::RemoveFile;
            rules.allow(Path::new("/dev/shm"), access).map_err(failed)?;
        }
        Ok(rules)
    }

    fn empty(abi: ABI) -> Option<Self> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_all(abi)).ok()?;
        let scope_signals = abi == ABI::V6;
        if scope_signals {
            ruleset = ruleset.scope(Scope::from_all(abi)).ok()?;
        }
        Some(Self { ruleset: ruleset.create().ok()?, abi, scope_signals })
    }

    /// Allows `access` beneath `path`, if there is such a path.
    fn allow(&mut self, path: &Path, mut access: BitFlags<AccessFs>) -> Result<(), RulesetError> {
        let Ok(opened) = PathFd::new(path) else { return Ok(()) };
        if !path.is_dir() {
            access &= AccessFs::from_file(self.abi);
        }
        (&mut self.ruleset).add_rule(PathBeneath::new(opened, access)).map(drop)
    }

    /// Restricts this process, which can then read about itself in `/proc` but not about any other.
    pub(super) fn enforce(mut self) -> io::Result<()> {
        let read = AccessFs::ReadFile | AccessFs::ReadDir;
        let enforced =
            self.allow(Path::new("/proc/self"), read).and_then(|()| self.ruleset.restrict_self());
        enforced.map(drop).map_err(|_| io::Error::last_os_error())
    }
}
