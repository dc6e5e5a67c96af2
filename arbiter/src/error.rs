//! The failures that are not an engine's. An engine's is a [`Fault`](crate::Fault).

use std::fmt::Display;
use std::io;

use bot_arbiter_games::RulesError;

/// A failure that is no engine's fault: the user's, the host's, or an interrupt.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The user asked for something that cannot be done. The text says what to do instead.
    #[error("{0}")]
    User(String),
    /// The machine failed. A game that this hits is void and is never scored.
    #[error("{0}")]
    Host(String),
    /// An [`Interrupt`](crate::Interrupt) was raised.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// The host's failure to do something, such as "write games.jsonl".
    pub(crate) fn host(doing: impl Display, cause: &io::Error) -> Self {
        let fix = match cause.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => "\nFree some space, or raise the limit on it.",
            _ => "",
        };
        Self::Host(format!("cannot {doing}: {cause}{fix}"))
    }

    /// The error for a move at `place` that failed. It is called illegal only if the rules refused
    /// it.
    pub(crate) fn of_move(place: impl Display, error: RulesError) -> Self {
        match Self::from(error) {
            refusal @ Self::User(_) => refusal.about(format_args!("{place} is illegal")),
            failure => failure.about(place),
        }
    }

    /// Puts `subject` in front of the error's message.
    #[must_use]
    pub fn about(self, subject: impl Display) -> Self {
        match self {
            Self::User(text) => Self::User(format!("{subject}: {text}")),
            Self::Host(text) => Self::Host(format!("{subject}: {text}")),
            Self::Interrupted => self,
        }
    }
}

impl From<RulesError> for Error {
    fn from(error: RulesError) -> Self {
        match error {
            RulesError::Failed(how) => Self::Host(how),
            RulesError::Interrupted => Self::Interrupted,
            refusal => Self::User(refusal.to_string()),
        }
    }
}

/// Returns a user's error, formatted as by `format!`.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::User(format!($($message)*)))
    };
}
pub(crate) use refuse;
