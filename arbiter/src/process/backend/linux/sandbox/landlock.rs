//! The first choice of walls: Landlock, which takes no privilege and costs the least.

use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, Scope,
};
use rustix::fs::{FileType, Mode, OFlags, fstat};
use rustix::io::Errno;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::cannot;
use super::layout::{DEVICES, SEMAPHORES, ZEROES};
use super::syscalls::Covered;
use crate::process::confinement::Profile;

/// Landlock rules that are ready to be enforced.
pub(super) struct Rules {
    ruleset: RulesetCreated,
    abi: ABI,
}

impl Rules {
    /// Draws up the rules, and adds the paths that they are about to `held`. A rule is tied to an
    /// inode, and some file systems, such as WSL's `/mnt/c`, keep one only while it is open.
    pub(super) fn new(
        profile: &Profile,
        scratch: &Path,
        held: &mut Vec<OwnedFd>,
    ) -> Result<Self, String> {
        // Found by trying, since some kernels report a version that they then reject.
        let newest =
            [ABI::V6, ABI::V5, ABI::V3, ABI::V2, ABI::V1].into_iter().find_map(Self::empty);
        let mut rules = newest.ok_or(
            "this kernel has no Landlock, or has it switched off. It takes Linux 5.13 or later, \
             with landlock among the lsm= of its command line",
        )?;
        let descriptors = getrlimit(Resource::Nofile);
        let _ = setrlimit(Resource::Nofile, Rlimit { current: descriptors.maximum, ..descriptors });
        let (read, all) = (AccessFs::from_read(rules.abi), AccessFs::from_all(rules.abi));
        let write = all & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        // Everybody shares the semaphores' folder, so it can reach only a file whose name it knows.
        let plain = AccessFs::from_file(rules.abi) & !AccessFs::Execute;
        let by_name = plain | AccessFs::MakeReg | AccessFs::RemoveFile;
        let mut allow = |path: &Path, access| rules.allow(path, access).map(|fd| held.extend(fd));
        for path in profile.readable.whole.iter().map(AsRef::as_ref).chain([Path::new(ZEROES)]) {
            allow(path, read)?;
        }
        for path in &profile.readable.listed {
            allow(path, AccessFs::ReadDir.into())?;
        }
        let writable = profile.writable.iter().map(AsRef::as_ref).chain([scratch]);
        for path in writable.chain(DEVICES.map(Path::new)) {
            allow(path, write)?;
        }
        if profile.semaphores {
            allow(Path::new(SEMAPHORES), by_name)?;
        }
        Ok(rules)
    }

    fn empty(abi: ABI) -> Option<Self> {
        let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
        let mut ruleset = strict.handle_access(AccessFs::from_all(abi)).ok()?;
        if abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(abi)).ok()?;
        }
        Some(Self { ruleset: ruleset.create().ok()?, abi })
    }

    /// Allows `access` beneath `path`, and returns it opened, if there is such a path.
    fn allow(
        &mut self,
        path: &Path,
        mut access: BitFlags<AccessFs>,
    ) -> Result<Option<OwnedFd>, String> {
        let opened = match rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
            Ok(opened) => opened,
            Err(full @ (Errno::MFILE | Errno::NFILE)) => {
                return Err(cannot("open the paths that an engine may read")(full));
            }
            Err(_) => return Ok(None),
        };
        if !fstat(&opened).is_ok_and(|file| FileType::from_raw_mode(file.st_mode).is_dir()) {
            access &= AccessFs::from_file(self.abi);
        }
        let added = (&mut self.ruleset).add_rule(PathBeneath::new(&opened, access));
        added.map_err(|error| format!("cannot draw up Landlock's rules: {error}"))?;
        Ok(Some(opened))
    }

    /// Restricts this process, which can then read about itself in `/proc` but not about any other.
    pub(super) fn enforce(mut self) -> Result<Covered, String> {
        self.allow(Path::new("/proc/self"), AccessFs::ReadFile | AccessFs::ReadDir)?;
        let Self { ruleset, abi } = self;
        ruleset.restrict_self().map_err(|e| format!("cannot restrict files with Landlock: {e}"))?;
        Ok(Covered {
            moves: abi >= ABI::V2,
            truncation: abi >= ABI::V3,
            signals: abi >= ABI::V6,
            metadata: false,
            sockets: false,
            own_proc: false,
        })
    }
}
