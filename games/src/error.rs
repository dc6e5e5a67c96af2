//! The errors of a game's rules: illegal moves, bad options and bad states.

/// Why a move cannot be played, as a clause for a person: "b2 is taken".
///
/// It never quotes the text that was refused, which may be huge or hold control characters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalMove(pub String);

/// Why rules gave no position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesError {
    /// No game has this name. The text lists those that exist.
    #[error("{0}")]
    UnknownGame(String),
    /// An option is unknown or out of range. The text gives the valid choices.
    #[error("{0}")]
    Options(String),
    /// A state is malformed or cannot arise. The text says how, and shows a valid one.
    #[error("{0}")]
    State(String),
    /// The program that implements the rules has crashed, hung or contradicted itself.
    #[error("{0}")]
    Failed(String),
    /// The wait for the rules program was cancelled.
    #[error("interrupted")]
    Interrupted,
    /// A move is refused. The position is unchanged.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}
