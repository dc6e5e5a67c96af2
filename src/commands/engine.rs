//! `arbiter engine`: a bundled engine, on stdin and stdout.

use std::io;

use bot_arbiter_engines::Builtin;

use crate::os;

pub(super) fn run(engine: &Builtin) -> io::Result<()> {
    // A reply is one write already, so the line buffer of `Stdout` would only copy it.
    engine.serve(io::stdin().lock(), os::unbuffered_stdout()?)
}
