//! The files of the starter engines, embedded from `starters/`.

/// A small, whole engine in one language, for somebody to make their own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Starter {
    /// The language, in lower case.
    pub language: &'static str,
    /// Other names for the language.
    pub aliases: &'static [&'static str],
    /// The programs that build and run it.
    pub tools: &'static [&'static str],
    /// The file to edit.
    pub source: &'static str,
    /// The function to fill in.
    pub function: &'static str,
    /// Each file's path in the engine's folder, and its text.
    pub files: &'static [(&'static str, &'static str)],
}

impl Starter {
    /// Every starter.
    pub const ALL: &[Self] = STARTERS;

    /// The starter for a language or one of its aliases, in either case.
    pub fn find(language: &str) -> Option<&'static Self> {
        let matches = |name: &&str| name.eq_ignore_ascii_case(language);
        Self::ALL.iter().find(|it| matches(&it.language) || it.aliases.iter().any(matches))
    }
}

/// Embeds a folder's files. `"a" = "b"` is a file `a` that is kept as `b`, because cargo or git
/// would act on it under its real name.
macro_rules! files {
    ($folder:literal: $($name:literal $(= $kept:literal)?),+) => {
        &[$(($name, files!(@text $folder $name $($kept)?))),+]
    };
    (@text $folder:literal $name:literal) => {
        include_str!(concat!("../starters/", $folder, "/", $name))
    };
    (@text $folder:literal $name:literal $kept:literal) => {
        files!(@text $folder $kept)
    };
}

const STARTERS: &[Starter] = &[Starter {
    language: "python",
    aliases: &["py", "python3"],
    tools: &["python3"],
    source: "bot.py",
    function: "choose_move",
    files: files!("python": "bot.py", "engine.toml"),
}];
