//! `arbiter engine`: a bundled engine, on stdin and stdout.

use std::fs::File;
use std::io;

use bot_arbiter_engines::Builtin;

pub(super) fn run(engine: &Builtin) -> io::Result<()> {
    engine.serve(io::stdin().lock(), unbuffered_stdout()?)
}

// A reply is one write already, so the line buffer of `Stdout` would only copy it.
#[cfg(unix)]
fn unbuffered_stdout() -> io::Result<File> {
    std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn unbuffered_stdout() -> io::Result<File> {
    std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned().map(File::from)
}
