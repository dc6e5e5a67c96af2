//! Building, in a new mount namespace, a root folder that holds only a [`Layout`].

use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, symlink};
use std::path::{Path, PathBuf};

use rustix::io::Errno;
use rustix::mount::{
    MountFlags, MountPropagationFlags, mount, mount_bind, mount_bind_recursive, mount_change,
    mount_remount,
};

use super::cannot;
use super::layout::{DEVICES, Layout, Node, SEMAPHORES, ZEROES};
use crate::process::backend::linux::procfs;
use crate::process::confinement::Profile;

const STREAMS: [(&str, &str); 4] = [
    ("dev/fd", "/proc/self/fd"),
    ("dev/stdin", "fd/0"),
    ("dev/stdout", "fd/1"),
    ("dev/stderr", "fd/2"),
];

/// Makes such a folder this process's root. That is by `chroot`, which a program cannot leave
/// without capabilities, since `pivot_root` fails on the diskless nodes of a cluster.
pub(super) fn enter(layout: &Layout, profile: &Profile) -> Result<(), String> {
    // The new root is mounted over the scratch folder, the one place that is sure to be ours.
    let root = &layout.scratch;
    let scratch = File::open(root).map_err(cannot("open the scratch folder"))?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount_change("/", MountPropagationFlags::REC | MountPropagationFlags::DOWNSTREAM)
        .and_then(|()| mount("tmpfs", root, "tmpfs", plain, c"mode=0111"))
        .and_then(|()| mount_change(root, MountPropagationFlags::UNBINDABLE))
        .map_err(cannot("mount a new root folder"))?;
    for (path, node) in &layout.nodes {
        let place = root.join(path.strip_prefix("/").unwrap_or(path));
        let made = match node {
            Node::Way { listed } => folder(&place, if *listed { 0o555 } else { 0o111 }),
            Node::Link(target) => symlink(target, &place),
            Node::Tree { .. } if path == root => folder(&place, 0o111)
                .and_then(|()| Ok(mount_bind(procfs::path_of(&scratch), &place)?)),
            // No mount keeps a device from being written. This one reads the same, and cannot be mapped.
            Node::Tree { .. } if path == Path::new(ZEROES) => bind(Path::new("/dev/full"), &place),
            Node::Tree { .. } => bind(path, &place),
        };
        match made {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            made => made.map_err(cannot(format_args!("mount {}", path.display())))?,
        }
    }
    let add_system = || {
        let mut missing = STREAMS.iter().filter(|(link, _)| !root.join(link).is_symlink());
        missing.try_for_each(|(link, target)| symlink(target, root.join(link)))?;
        if profile.semaphores {
            let place = root.join(&SEMAPHORES[1..]);
            folder(&place, 0o111)?;
            // The program's own, but listing it is refused as under the other walls.
            if !root.starts_with(SEMAPHORES) {
                mount("tmpfs", place, "tmpfs", plain, c"mode=0333,size=64m,nr_inodes=1000")?;
            }
        }
        let flags = plain | MountFlags::NOEXEC | MountFlags::RDONLY;
        folder(&root.join("proc"), 0o111)?;
        io::Result::Ok(mount("proc", root.join("proc"), "proc", flags, None)?)
    };
    add_system().map_err(cannot("mount /proc and /dev"))?;
    rustix::process::chroot(root)
        .and_then(|()| rustix::process::chdir(&layout.dir))
        .map_err(cannot("change the root folder"))?;
    make_read_only(layout).map_err(cannot("make mounts read-only"))
}

fn folder(place: &Path, mode: u32) -> io::Result<()> {
    if place.is_dir() { Ok(()) } else { DirBuilder::new().mode(mode).create(place) }
}

fn bind(source: &Path, place: &Path) -> io::Result<()> {
    if source.is_dir() {
        folder(place, 0o111)?;
    } else if !place.exists() {
        File::create(place)?;
    }
    Ok(mount_bind_recursive(source, place)?)
}

/// Changes each mount in turn, since only Linux 5.12 and later can change a whole tree of them. A
/// device can be written all the same, but can no longer have its permissions changed.
fn make_read_only(layout: &Layout) -> io::Result<()> {
    let is_writable = |path: &Path| {
        let is_tree = |up| layout.nodes.get(up) == Some(&Node::Tree { writable: true });
        let is_device = DEVICES.iter().any(|device| path == Path::new(device));
        path == Path::new(SEMAPHORES) || !is_device && path.ancestors().any(is_tree)
    };
    let table = fs::read("/proc/self/mountinfo")?;
    let points = table.split(|&byte| byte == b'\n').filter_map(mount_point);
    for point in points.filter(|point| !is_writable(point)) {
        let remounted = rustix::fs::statvfs(&point).and_then(|system| {
            // A user namespace may not clear these.
            let locked = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
            let kept = MountFlags::from_bits_retain(system.f_flag.bits() as u32) & locked;
            mount_remount(&point, kept | MountFlags::BIND | MountFlags::RDONLY, "")
        });
        match remounted {
            // The mount is covered by another, or is out of the program's reach too.
            Ok(()) | Err(Errno::NOENT | Errno::ACCESS | Errno::INVAL) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

/// The fifth field of a line of `mountinfo`, in which a space is written as `\040`.
fn mount_point(line: &[u8]) -> Option<PathBuf> {
    let mut pieces = line.split(|&byte| byte == b' ').nth(4)?.split(|&byte| byte == b'\\');
    let mut path = pieces.next()?.to_vec();
    for piece in pieces {
        let (octal, rest) = piece.split_at_checked(3)?;
        path.push(u8::from_str_radix(str::from_utf8(octal).ok()?, 8).ok()?);
        path.extend(rest);
    }
    Some(OsString::from_vec(path).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mount_point_may_hold_spaces_and_backslashes() {
        let line = br"36 35 98:0 /a /my\040bot/x\134y rw - ext4 /dev/vda rw";
        assert_eq!(mount_point(line), Some(r"/my bot/x\y".into()));
    }
}
