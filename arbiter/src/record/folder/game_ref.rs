//! Finding one game of a run by its number or by its id.

use std::fmt;
use std::str::FromStr;

use super::Folder;
use crate::config::Key;
use crate::error::{Error, refuse};
use crate::record::Record;

const ID_DIGITS: usize = 16;

/// One game of a run, as a user names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GameRef {
    /// Its place in the schedule as it now is, which late work changes.
    Number(u64),
    /// Its id, which never changes.
    Id(u64),
}

impl FromStr for GameRef {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_id = text.len() == ID_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let id = Key::parse(text).filter(|_| is_id).map(|key| Self::Id(key.0));
        id.or(text.parse().ok().map(Self::Number))
            .ok_or("give a game's number, from 1, or all 16 characters of its id")
    }
}

impl fmt::Display for GameRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Number(number) => number.fmt(f),
            Self::Id(id) => Key(id).fmt(f),
        }
    }
}

impl Folder {
    /// The game with this number or id. An id finds any game in the journals. One that has left the
    /// schedule keeps the number that it was played under.
    #[doc(hidden)]
    pub fn find_game(&self, game: GameRef) -> Result<Record, Error> {
        let id = match game {
            GameRef::Number(number) => return self.game(number),
            GameRef::Id(id) => Key(id),
        };
        let (results, state) = self.counted()?;
        let Some(result) = results.get(id) else {
            // A number may be padded with zeros to the length of an id.
            let padded = id.to_string().parse().ok().and_then(|number| self.game(number).ok());
            let Some(record) = padded else { refuse!("this run has no game with the id {id}") };
            return Ok(record);
        };
        let record = self.record_of(&result)?;
        let scheduled = state.schedule.game_by_id(id, record.pair);
        let number = scheduled.map_or(record.number, |scheduled| scheduled.number);
        Ok(self.renumbered(record, number))
    }

    /// Whether the schedule still has this game, which it has not once an entrant in it has been
    /// replaced or withdrawn.
    #[doc(hidden)]
    pub fn is_scheduled(&self, record: &Record) -> bool {
        let scheduled =
            self.counted().ok().and_then(|it| it.1.schedule.game_by_number(record.number));
        scheduled.is_some_and(|scheduled| Some(scheduled.id) == Key::parse(&record.id))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_of_digits_alone_is_not_taken_for_a_number() {
        assert_eq!("1234567890123456".parse(), Ok(GameRef::Id(0x1234_5678_9012_3456)));
        assert_eq!("12".parse(), Ok(GameRef::Number(12)));
        assert!("12ab".parse::<GameRef>().is_err());
    }
}
