//! Files and processes on Windows.

mod files;
mod group;

pub(crate) use self::files::*;
pub(crate) use self::group::*;
