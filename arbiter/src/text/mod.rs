//! Text that people and engines supply: reading it from files, naming things, and showing it safely.

mod ansi;
mod inert;
mod names;
mod paths;
mod shell;
mod text_file;
mod toml_file;
mod words;

pub(crate) use self::ansi::without_ansi;
pub use self::inert::{Inert, excerpt};
pub use self::names::numbered;
pub(crate) use self::names::{check_name, file_name, portable_file_name};
pub(crate) use self::paths::{PathFilter, spellings};
pub(crate) use self::shell::posix_word;
pub use self::shell::shell_word;
pub(crate) use self::text_file::{MAX_TEXT_BYTES, decode_text, read_bytes};
pub use self::text_file::{read_text, replace_file, replace_private_file};
pub(crate) use self::toml_file::{CommandText, TomlFile, lookalike_advice};
pub use self::words::{count, plain_text};
pub(crate) use self::words::{first_line, texts};
