//! One game: the referee, its table and clocks, the players, and the events that observers hear.

mod adjudicator;
mod clock;
mod event;
mod fault;
mod frames;
mod luck;
mod observer;
mod player;
mod points;
pub mod reason;
mod referee;
mod rng;
mod search_info;
mod table;
mod view;

pub use self::clock::Clock;
pub use self::event::Event;
pub use self::fault::{Fault, FaultKind};
pub(crate) use self::frames::Frame;
pub(crate) use self::luck::{SEED_LIMIT, move_seed};
pub use self::luck::{has_luck, random_seed};
pub use self::observer::{Audience, Observer, Observers};
pub use self::player::{Action, Answer, Failure, Player};
pub use self::points::Points;
pub use self::referee::{Verdict, referee};
pub(crate) use self::rng::SeededRng;
pub use self::search_info::SearchInfo;
pub use self::table::Table;
pub(crate) use self::table::name_move;
pub(crate) use self::view::UNSEEN;
pub use self::view::{View, Viewer};
