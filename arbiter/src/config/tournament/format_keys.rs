//! Reading the keys that only one format takes.

use toml::Spanned;

use crate::error::{Error, refuse};
use crate::text::TomlFile;

pub(super) struct FormatKeys<'a> {
    pub(super) text: &'a TomlFile,
    pub(super) name: &'a str,
    /// Whether the file has that format.
    pub(super) applies: bool,
}

impl FormatKeys<'_> {
    pub(super) fn read<T, U>(
        &self,
        key: &Option<Spanned<T>>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<Option<U>, Error> {
        self.text.check_key(key, |value| match self.applies {
            true => read(value),
            false => refuse!("only format = \"{}\" takes this key", self.name),
        })
    }
}
