//! One user's entry in a file's POSIX access control list, which changes nothing for anybody else.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{XattrFlags, lgetxattr, lsetxattr};
use rustix::io::Errno;

/// The ids for engines: neither distributions nor systemd give them out, and they fit in any container.
pub(super) const IDS: std::ops::Range<u32> = 60_578..61_184;

pub(super) const READ: u16 = 4;
pub(super) const WRITE: u16 = 2;
pub(super) const EXECUTE: u16 = 1;

const ATTRIBUTE: &str = "system.posix_acl_access";
const VERSION: [u8; 4] = 2_u32.to_le_bytes();
// The kinds of entry, in the order that a list must have them.
const OWNER: u16 = 0x01;
const USER: u16 = 0x02;
const OWNING_GROUP: u16 = 0x04;
const GROUP: u16 = 0x08;
const MASK: u16 = 0x10;
const OTHERS: u16 = 0x20;
const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    kind: u16,
    id: u32,
    access: u16,
}

pub(super) struct Acl(Vec<Entry>);

impl Acl {
    /// The list of `path`. Without one, its mode stands for three entries.
    pub(super) fn read(path: &Path) -> io::Result<Self> {
        let mut bytes = vec![0; 1 << 13];
        let length = match lgetxattr(path, ATTRIBUTE, &mut bytes) {
            Err(Errno::NODATA | Errno::NOTSUP) => {
                let mode = path.symlink_metadata()?.mode();
                let entry = |(kind, shift): (_, u32)| Entry {
                    kind,
                    id: NOBODY,
                    access: (mode >> shift & 7) as u16,
                };
                return Ok(Self([(OWNER, 6), (OWNING_GROUP, 3), (OTHERS, 0)].map(entry).into()));
            }
            length => length?,
        };
        let entry = |&[k0, k1, a0, a1, id @ ..]: &[u8; 8]| Entry {
            kind: u16::from_le_bytes([k0, k1]),
            access: u16::from_le_bytes([a0, a1]),
            id: u32::from_le_bytes(id),
        };
        let entries = bytes.get(VERSION.len()..length).unwrap_or_default();
        Ok(Self(entries.as_chunks().0.iter().map(entry).collect()))
    }

    fn find(&self, kind: u16, id: u32) -> Option<u16> {
        self.0.iter().find(|entry| (entry.kind, entry.id) == (kind, id)).map(|entry| entry.access)
    }

    /// Whether `user` has an entry.
    pub(super) fn names(&self, user: u32) -> bool {
        self.find(USER, user).is_some()
    }

    /// What a user may do who is not the owner, is in no group and has no entry.
    pub(super) fn of_others(&self) -> u16 {
        self.find(OTHERS, NOBODY).unwrap_or(0)
    }

    /// Gives `user` an entry with this `access`, or removes it, and stores the list on `path`.
    pub(super) fn store(mut self, path: &Path, user: u32, access: Option<u16>) -> io::Result<()> {
        let old_mask = self.find(MASK, NOBODY).unwrap_or(7);
        self.0.retain(|entry| entry.kind != MASK && (entry.kind, entry.id) != (USER, user));
        self.0.extend(access.map(|access| Entry { kind: USER, id: user, access }));
        let mut mask = 0;
        for entry in
            self.0.iter_mut().filter(|entry| [USER, OWNING_GROUP, GROUP].contains(&entry.kind))
        {
            let is_engine = entry.kind == USER && IDS.contains(&entry.id);
            // A wider mask must give nobody else more. With an empty one the kernel would pass over the list.
            entry.access &= if is_engine { 7 } else { old_mask };
            mask |= if is_engine { entry.access.max(EXECUTE) } else { entry.access };
        }
        if self.0.iter().any(|entry| [USER, GROUP].contains(&entry.kind)) {
            self.0.push(Entry { kind: MASK, id: NOBODY, access: mask });
        }
        self.0.sort_unstable();
        let mut bytes = VERSION.to_vec();
        for Entry { kind, id, access } in self.0 {
            bytes.extend(kind.to_le_bytes().into_iter().chain(access.to_le_bytes()));
            bytes.extend(id.to_le_bytes());
        }
        // The kernel turns a list of three entries back into a plain mode.
        Ok(lsetxattr(path, ATTRIBUTE, &bytes, XattrFlags::empty())?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_group_that_the_mask_shuts_out_stays_shut_out() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (path, engine) = (file.path(), IDS.start);
        let entry = |kind, id, access| Entry { kind, id, access };
        let mut shut = Acl::read(path).unwrap();
        shut.0.extend([entry(GROUP, 100, READ), entry(MASK, NOBODY, 0)]);
        shut.store(path, engine, Some(READ)).unwrap();
        let during = Acl::read(path).unwrap();
        assert_eq!([during.find(USER, engine), during.find(GROUP, 100)], [Some(READ), Some(0)]);
        during.store(path, engine, None).unwrap();
        assert_eq!(path.metadata().unwrap().mode() & 0o777, 0o600);
    }
}
