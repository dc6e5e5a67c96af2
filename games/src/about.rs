//! A game's description in words.

/// What a person needs to know to choose a game and play it. Text of several lines is plain,
/// wrapped at 80 columns, and has no final newline.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct About {
    /// The name that commands and engines know it by: `chat-noir`.
    pub name: &'static str,
    /// The name for a heading: `Chat Noir`.
    pub title: &'static str,
    /// What the game is, in one line.
    pub summary: &'static str,
    /// The seats' names, indexed by [`Seat`](crate::Seat).
    pub seats: [&'static str; 2],
    /// The whole rules.
    pub rules: &'static str,
    /// How moves and states are written.
    pub notation: &'static str,
    /// The options.
    pub options: &'static [AboutOption],
    /// The reasons with which these rules can end a game.
    pub reasons: &'static [&'static str],
}

/// One option of a game.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AboutOption {
    /// The option's key.
    pub name: &'static str,
    /// The value when the option is not set, as a user would type it.
    pub default: &'static str,
    /// The valid values, as a phrase: `true or false`.
    pub choices: &'static str,
    /// What the option changes.
    pub meaning: &'static str,
}
