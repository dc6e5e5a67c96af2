//! Where an export goes: a file that is replaced whole or not at all, or a stream.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::internal::OVERRIDES;
use bot_arbiter_core::{Error, Interrupt};

use super::Format;
use crate::{os, signals, terminal};

pub(crate) enum Target {
    Stdout,
    /// A pipe or a device, which cannot be replaced.
    Stream(PathBuf),
    /// A regular file, with every link resolved.
    File(PathBuf),
}

impl Target {
    /// The target that `--to` names. A `path` that could be one of the files of `run` is refused.
    pub(crate) fn new(path: &Path, run: &Path) -> Result<Self, Error> {
        let target = Self::at(path)?;
        let Self::File(file) = &target else { return Ok(target) };
        // Apart from the overrides, a run keeps no file with an export's extension.
        let inside = run.canonicalize().is_ok_and(|run| file.starts_with(run));
        let why = if inside && file.ends_with(OVERRIDES) {
            "that is the run's file of overrides. Choose another name.".into()
        } else if inside && Format::of_file(file).is_none() {
            format!(
                "that could spoil the run's own files.\nWrite outside its folder, or use the extension {}.",
                Format::list(|format| format != Format::Site)
            )
        } else {
            return Ok(target);
        };
        Err(Error::User(format!("cannot write {}: {why}", path.display())))
    }

    /// The target that `--to` names, for a command that reads no run.
    pub(crate) fn at(path: &Path) -> Result<Self, Error> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Stdout);
        }
        let refusal = |why: &str| Error::User(format!("cannot write {}: {why}", path.display()));
        let resolved = match fs::metadata(path) {
            Ok(found) if found.is_dir() => return Err(refusal("it is a folder. Name a file.")),
            Ok(found) if !found.is_file() => return Ok(Self::Stream(path.into())),
            Ok(found) if found.permissions().readonly() => return Err(refusal("it is read-only")),
            Ok(_) => path.canonicalize().ok(),
            Err(_) => resolve_new(path),
        };
        resolved.map(Self::File).ok_or_else(|| refusal("its folder does not exist"))
    }

    pub(crate) fn fill(&self, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let filled = match self {
            Self::Stdout => buffered(io::stdout().lock(), contents),
            Self::Stream(path) => {
                let stream = File::options().write(true).open(path).map_err(Into::into);
                stream.and_then(|stream| buffered(stream, contents))
            }
            Self::File(path) => replace(path, contents),
        };
        filled.map_err(|error| match error.downcast::<io::Error>() {
            Ok(cause) => self.failure(cause).into(),
            Err(other) => other,
        })
    }

    fn failure(&self, cause: io::Error) -> Error {
        let (Self::Stream(path) | Self::File(path)) = self else {
            return terminal::stdout_error(cause);
        };
        let text = format!("cannot write {}: {cause}", path.display());
        match cause.kind() {
            io::ErrorKind::PermissionDenied => Error::User(text),
            _ => Error::Host(text),
        }
    }
}

fn resolve_new(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let folder = path.parent()?.canonicalize().ok().filter(|folder| folder.is_dir())?;
    Some(folder.join(path.file_name()?))
}

fn buffered(out: impl Write, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(64 << 10, out);
    contents(&mut out)?;
    Ok(out.flush()?)
}

/// Writes a draft beside `path`, and renames it once it is whole and on the disk.
fn replace(path: &Path, contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let interrupt = signals::interrupt()?;
    let mut draft = tempfile::Builder::new();
    os::set_default_permissions(draft.prefix(".arbiter-export-"));
    let draft = draft.tempfile_in(path.parent().unwrap_or(path))?;
    if let Ok(old) = fs::metadata(path) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    let written = buffered(Interruptible(draft.as_file(), &interrupt), contents);
    if interrupt.is_raised() {
        return Err(Error::Interrupted.into());
    }
    written?;
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// A file whose writes fail after Ctrl-C, so that the draft is removed and not left behind.
struct Interruptible<'a>(&'a File, &'a Interrupt);

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.is_raised() { Err(io::Error::other("interrupted")) } else { self.0.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
