//! The one folder that a sandboxed engine may write to: fresh, measured, and removed afterwards.

use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use crate::process::backend::linux::procfs;

pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("arbiter-scratch-").permissions(Permissions::from_mode(0o700));
        Ok(Self(builder.tempdir()?.keep()))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Whether the folder is within both limits, counting deleted files that `processes` hold open
    /// or have mapped.
    pub(super) fn fits(&self, max_bytes: u64, max_files: u64, processes: &[Pid]) -> bool {
        let size = |file: Metadata| file.blocks() * 512;
        let open =
            processes.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd"))).flatten();
        let open = open.filter_map(|descriptor| fs::metadata(descriptor.ok()?.path()).ok());
        let mut bytes: u64 = open.filter(|f| f.is_file() && f.nlink() == 0).map(size).sum();
        bytes += processes.iter().map(|&pid| procfs::mapped_and_deleted(pid, &self.0)).sum::<u64>();
        let (mut files, mut folders) = (0, vec![self.0.clone()]);
        while let Some(folder) = folders.pop() {
            let entries = match fs::read_dir(folder) {
                Ok(entries) => entries,
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                // What cannot be measured does not fit.
                Err(_) => return false,
            };
            for entry in entries.flatten() {
                let Ok(file) = entry.metadata() else { continue };
                folders.extend(file.is_dir().then(|| entry.path()));
                (files, bytes) = (files + 1, bytes + size(file));
                if files > max_files {
                    return false;
                }
            }
        }
        bytes <= max_bytes
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_ok() {
            return;
        }
        // A folder may have been made without the permissions that emptying it takes, or too deep
        // to name. Each is opened up, and moved to the top.
        let _ = fs::set_permissions(&self.0, Permissions::from_mode(0o700));
        let (mut folders, mut moved) = (vec![self.0.clone()], 0);
        while let Some(folder) = folders.pop() {
            let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
            for entry in entries.iter().filter(|entry| entry.file_type().is_ok_and(|t| t.is_dir()))
            {
                let _ = fs::set_permissions(entry.path(), Permissions::from_mode(0o700));
                moved += 1;
                let top = self.0.join(format!(".moved-{moved}"));
                folders.push(if fs::rename(entry.path(), &top).is_ok() {
                    top
                } else {
                    entry.path()
                });
            }
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}
