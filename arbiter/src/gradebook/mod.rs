//! An instructor's spreadsheets: reading a class list, telling which row is whose, and writing
//! marks into a gradebook that Canvas or Moodle exported.

mod fill;
mod headings;
mod matching;
mod sheet;
mod students;
#[cfg(test)]
mod tests;

pub use self::fill::{Filled, NewMark, fill_sheet};
pub(crate) use self::headings::fold;
pub use self::matching::LeftOut;
pub(crate) use self::matching::{Match, Person, ids_in, is_same_id, is_same_name, match_people};
pub(crate) use self::sheet::{Row, Sheet, parse_number};
pub use self::students::Student;
pub(crate) use self::students::{label, read_roster};
