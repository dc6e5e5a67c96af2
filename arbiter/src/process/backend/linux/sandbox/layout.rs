//! The part of the file tree that a sandboxed program is to reach, and the way to it.
//!
//! Landlock lets a program pass through any folder and follow any link. Walls that do not must be
//! told of each.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::process::Command;

use crate::process::confinement::Profile;

pub(super) const DEVICES: [&str; 4] = ["/dev/null", "/dev/full", "/dev/random", "/dev/urandom"];
/// Read-only, since if it were opened for writing too it could be mapped as shared memory.
pub(super) const ZEROES: &str = "/dev/zero";
/// The folder of named semaphores.
pub(super) const SEMAPHORES: &str = "/dev/shm";
/// It holds only links, by which one library or program leads to another.
const ALTERNATIVES: &str = "/etc/alternatives";
/// As many links as the kernel follows in one path.
const MAX_LINKS: u32 = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Node {
    /// A folder on the way to something. If it is `listed`, the names in it can be read.
    Way {
        listed: bool,
    },
    Link(PathBuf),
    /// A file, or a folder with all that is in it.
    Tree {
        writable: bool,
    },
}

pub(super) struct Layout {
    /// By real path, so parents come first. Nothing is in `/proc`, and only a writable tree is
    /// inside another tree.
    pub(super) nodes: BTreeMap<PathBuf, Node>,
    /// The real path of the folder that the program starts in.
    pub(super) dir: PathBuf,
    /// The real path of its scratch folder.
    pub(super) scratch: PathBuf,
}

impl Layout {
    pub(super) fn new(profile: &Profile, command: &Command, scratch: &Path) -> Self {
        let nodes = BTreeMap::from([("/".into(), Node::Way { listed: false })]);
        let mut layout = Self { nodes, dir: "/".into(), scratch: scratch.into() };
        let (readable, dir) =
            (&profile.readable, command.get_current_dir().unwrap_or(".".as_ref()));
        layout.dir = layout.follow(dir).unwrap_or("/".into());
        layout.scratch = layout.follow(scratch).unwrap_or(scratch.into());
        readable.aliases.iter().for_each(|path| drop(layout.follow(path)));
        layout.add_links_in(Path::new("/"));
        for path in &readable.listed {
            layout.add(path, Node::Way { listed: true });
            layout.add_links_in(path);
        }
        let system = [ZEROES, ALTERNATIVES].map(Path::new);
        for path in readable.whole.iter().map(AsRef::as_ref).chain(system) {
            layout.add(path, Node::Tree { writable: false });
        }
        if profile.forks {
            // A script may call a program by another of its names, as `python` for `python3`.
            let is_bin = |path: &&PathBuf| path.ends_with("bin");
            let bins: Vec<PathBuf> = layout.nodes.keys().filter(is_bin).cloned().collect();
            bins.iter().for_each(|bin| layout.add_links_in(bin));
        }
        let writable = profile.writable.iter().map(AsRef::as_ref).chain([scratch]);
        for path in writable.chain(DEVICES.map(Path::new)) {
            layout.add(path, Node::Tree { writable: true });
        }
        for word in command.get_args().chain([command.get_program()]) {
            // The command may be a stranger's, so it opens the way only to what is granted anyway.
            let mut way =
                Self { nodes: BTreeMap::new(), dir: PathBuf::new(), scratch: PathBuf::new() };
            let is_tree = |path: &Path| matches!(layout.nodes.get(path), Some(Node::Tree { .. }));
            if way.follow(&dir.join(word)).is_some_and(|end| end.ancestors().any(is_tree)) {
                way.nodes.append(&mut layout.nodes);
                layout.nodes = way.nodes;
            }
        }
        let is_needed = |(path, node): &(&PathBuf, &Node)| {
            **node == Node::Tree { writable: true } || !layout.is_inside_tree(path)
        };
        let nodes = layout.nodes.iter().filter(is_needed).map(|(p, n)| (p.clone(), n.clone()));
        Self { nodes: nodes.collect(), ..layout }
    }

    /// Whether a folder above `path` can be reached with all that is in it.
    pub(super) fn is_inside_tree(&self, path: &Path) -> bool {
        path.ancestors().skip(1).any(|up| matches!(self.nodes.get(up), Some(Node::Tree { .. })))
    }

    fn add(&mut self, path: &Path, node: Node) {
        if let Some(real) = self.follow(path) {
            self.nodes.insert(real, node);
        }
    }

    fn add_links_in(&mut self, folder: &Path) {
        if !matches!(self.nodes.get(folder), Some(Node::Way { .. })) {
            return;
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_symlink())
                && let Ok(target) = fs::read_link(entry.path())
            {
                self.nodes.insert(entry.path(), Node::Link(target));
            }
        }
    }

    /// Adds each folder and link that `path` leads through, and returns where it ends.
    fn follow(&mut self, path: &Path) -> Option<PathBuf> {
        // The arbiter names its own executable so, and a keeper has the same.
        let path = if path == Path::new("/proc/self/exe") {
            fs::read_link(path)
        } else {
            std::path::absolute(path)
        };
        self.walk("/".into(), &path.ok()?, &mut 0)
    }

    fn walk(&mut self, mut at: PathBuf, path: &Path, links: &mut u32) -> Option<PathBuf> {
        for component in path.components() {
            let next = at.join(component);
            at = match component {
                Component::ParentDir => at.parent().unwrap_or(&at).into(),
                Component::CurDir => at,
                _ if next.starts_with("/proc") => return None,
                _ => match fs::symlink_metadata(&next).ok()? {
                    file if file.is_symlink() => {
                        *links += 1;
                        let target = fs::read_link(&next).ok().filter(|_| *links <= MAX_LINKS)?;
                        self.nodes.insert(next, Node::Link(target.clone()));
                        self.walk(at, &target, links)?
                    }
                    file if file.is_dir() => {
                        self.nodes.entry(next.clone()).or_insert(Node::Way { listed: false });
                        next
                    }
                    _ => next,
                },
            };
        }
        Some(at)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn it_has_the_links_on_the_way_and_no_neighbour_and_survives_a_loop() {
        let temporary = tempfile::tempdir().unwrap();
        let root = temporary.path().canonicalize().unwrap();
        for folder in ["disk/alice/src", "disk/bob", "scratch"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        symlink("scratch/../disk", root.join("home")).unwrap();
        symlink("loop", root.join("loop")).unwrap();
        let mut profile = Profile::default();
        profile.readable.add_without(&root.join("home/alice"), &[]);
        profile.readable.add(&root.join("loop"));
        let mut command = Command::new("sh");
        command
            .args([&root.join("disk/bob"), Path::new("/dev/stderr")])
            .current_dir(root.join("disk/alice/src"));
        let layout = Layout::new(&profile, &command, &root.join("scratch"));
        let inside = layout.nodes.iter().filter_map(|(path, node)| {
            Some((path.strip_prefix(&root).ok()?.to_str()?, node.clone()))
        });
        let way = Node::Way { listed: false };
        let expected = [
            ("", way.clone()),
            ("disk", way),
            ("disk/alice", Node::Tree { writable: false }),
            ("home", Node::Link("scratch/../disk".into())),
            ("loop", Node::Link("loop".into())),
            ("scratch", Node::Tree { writable: true }),
        ];
        assert!(!layout.nodes.contains_key(Path::new("/dev/stderr")));
        assert_eq!(inside.collect::<Vec<_>>(), expected);
    }
}
