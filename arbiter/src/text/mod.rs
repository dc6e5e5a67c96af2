//! Text that people and engines supply: reading it from files, naming things, and showing it safely.

mod inert;
mod names;
pub(crate) mod text_file;
mod toml_file;

pub use self::inert::{Inert, excerpt};
pub(crate) use self::names::{check_name, file_name, numbered};
pub(crate) use self::toml_file::{CommandText, TomlFile};
