//! The files of the starter engines and the starter games, embedded from `starters/`.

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

/// A small, whole rules program in Python, for somebody to make their own.
#[derive(Debug)]
#[non_exhaustive]
pub struct GameStarter {
    /// The game's name.
    pub name: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    /// What it is an example of.
    pub shows: &'static str,
    /// Each file's path in the game's folder, and its text.
    pub files: &'static [(&'static str, &'static str)],
}

macro_rules! game {
    ($name:literal, $title:literal, $shows:literal) => {
        GameStarter {
            name: $name,
            title: $title,
            shows: $shows,
            files: files!($name: "rules.py", "engine.toml", "README.md"),
        }
    };
}

impl GameStarter {
    /// Every starter game, the simplest first.
    pub const ALL: &[Self] = &[
        game!("connect-four", "Connect Four", "a plain game"),
        game!("kalah", "Kalah", "scores"),
        game!("pig", "Pig", "chance"),
        game!("liars-dice", "Liar's dice", "hidden information"),
        game!("tron", "Tron", "simultaneous moves"),
    ];

    /// The game with a name or title, whatever its case, spaces and punctuation.
    pub fn find(name: &str) -> Option<&'static Self> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        Self::ALL.iter().find(|game| letters(game.name) == letters(name))
    }
}

const STARTERS: &[Starter] = &[
    Starter {
        language: "python",
        aliases: &["py", "python3"],
        tools: &["python3"],
        source: "bot.py",
        function: "choose_move",
        files: files!("python": "bot.py", "position.py", "engine.toml", "README.md"),
    },
    Starter {
        language: "c",
        aliases: &[],
        tools: &["cc"],
        source: "bot.c",
        function: "choose_move",
        files: files!("c":
            "bot.c", "json.c", "json.h", "position.c", "position.h", "engine.toml", "README.md",
            ".gitignore" = "gitignore.in"
        ),
    },
    Starter {
        language: "java",
        aliases: &[],
        tools: &["javac", "java"],
        source: "Bot.java",
        function: "chooseMove",
        files: files!("java":
            "Bot.java", "Json.java", "Position.java", "engine.toml", "README.md",
            ".gitignore" = "gitignore.in"
        ),
    },
    Starter {
        language: "javascript",
        aliases: &["js", "node", "nodejs"],
        tools: &["node"],
        source: "bot.js",
        function: "chooseMove",
        files: files!("javascript":
            "bot.js", "position.js", "package.json", "engine.toml", "README.md"
        ),
    },
    Starter {
        language: "rust",
        aliases: &["rs"],
        tools: &["cargo"],
        source: "src/main.rs",
        function: "choose_move",
        files: files!("rust":
            "src/main.rs", "src/json.rs", "src/position.rs", "engine.toml", "README.md",
            ".gitignore" = "gitignore.in",
            "Cargo.toml" = "Cargo.toml.in", "Cargo.lock" = "Cargo.lock.in"
        ),
    },
    Starter {
        language: "racket",
        aliases: &["rkt"],
        tools: &["raco", "racket"],
        source: "bot.rkt",
        function: "choose-move",
        files: files!("racket":
            "bot.rkt", "position.rkt", "engine.toml", "README.md", ".gitignore" = "gitignore.in"
        ),
    },
    Starter {
        language: "go",
        aliases: &["golang"],
        tools: &["go"],
        source: "bot.go",
        function: "ChooseMove",
        files: files!("go":
            "bot.go", "main.go", "position.go", "go.mod", "engine.toml", "README.md",
            ".gitignore" = "gitignore.in"
        ),
    },
    Starter {
        language: "csharp",
        aliases: &["c#", "cs", "dotnet"],
        tools: &["dotnet"],
        source: "Bot.cs",
        function: "ChooseMove",
        files: files!("csharp":
            "Bot.cs", "Program.cs", "Position.cs", "Bot.csproj", "engine.toml", "README.md",
            ".gitignore" = "gitignore.in"
        ),
    },
];
