//! Files and processes on Linux, macOS and their kin.

mod files;
mod group;

pub(crate) use self::files::*;
pub(crate) use self::group::*;
