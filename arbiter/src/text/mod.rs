//! Text that people and engines supply: reading it from files, naming things, and showing it safely.

mod inert;
mod names;
mod text_file;
mod toml_file;

pub use self::inert::{Inert, excerpt};
pub use self::names::numbered;
pub(crate) use self::names::{check_name, file_name};
pub use self::text_file::read_text;
pub(crate) use self::text_file::replace_file;
pub(crate) use self::toml_file::{CommandText, TomlFile, lookalike_advice};
