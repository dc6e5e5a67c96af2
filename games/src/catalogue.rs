//! The table of built-in games, and the ways to look one up.

use std::marker::PhantomData;
use std::sync::Arc;

use serde_json::{Value, json};

use crate::game::Sealed;
use crate::input::{quoted, suggestion};
use crate::{About, Game, History, Options, Position, Rules, RulesError};

/// A game's description, and the function that calls a visitor `V` with its type.
type Row<V> = (&'static About, fn(V) -> <V as Visitor>::Output);

/// Lists games in `table`, and admits them to the sealed [`Game`].
macro_rules! table {
    ($($game:ty,)*) => {
        $(impl Sealed for $game {})*

        fn table<V: Visitor>() -> impl Iterator<Item = Row<V>> {
            [$((<$game>::ABOUT, V::visit::<$game> as fn(V) -> V::Output)),*].into_iter()
        }
    };
}

// Every built-in game, in the order that they are listed. A new game is one more line.
table! {
    crate::chat_noir::ChatNoir,
    crate::hex::Hex,
    crate::santorini::Santorini,
    crate::chess::Chess,
    crate::antichess::Antichess,
}

/// Code that is generic over [`Game`], for a game that is chosen by name: see [`visit`].
pub trait Visitor {
    /// What [`visit`](Self::visit) returns.
    type Output;

    /// Runs the code for the game `G`.
    fn visit<G: Game>(self) -> Self::Output;
}

/// Calls `visitor` with the type of the game called `name`, if there is one.
pub fn visit<V: Visitor>(name: &str, visitor: V) -> Option<V::Output> {
    table::<V>().find(|(about, _)| about.name == name).map(|(_, call)| call(visitor))
}

/// The descriptions of the built-in games.
pub fn all() -> impl Iterator<Item = &'static About> {
    table::<MakeRules>().map(|(about, _)| about)
}

/// The description of the game called `name`.
pub fn about(name: &str) -> Result<&'static About, RulesError> {
    all().find(|about| about.name == name).ok_or_else(|| unknown(name))
}

/// The rules of the game called `name`.
pub fn find(name: &str) -> Result<Arc<dyn Rules>, RulesError> {
    visit(name, MakeRules).ok_or_else(|| unknown(name))
}

fn unknown(name: &str) -> RulesError {
    let names: Vec<&str> = all().map(|about| about.name).collect();
    let hint = suggestion(name, names.iter().copied());
    let (name, names) = (quoted(name), names.join(", "));
    RulesError::UnknownGame(format!("there is no game {name}{hint}; the games are {names}"))
}

struct MakeRules;

impl Visitor for MakeRules {
    type Output = Arc<dyn Rules>;

    fn visit<G: Game>(self) -> Arc<dyn Rules> {
        Arc::new(BuiltIn::<G>(PhantomData))
    }
}

struct BuiltIn<G>(PhantomData<G>);

impl<G: Game> Rules for BuiltIn<G> {
    fn name(&self) -> &str {
        G::ABOUT.name
    }

    fn seats(&self) -> [&str; 2] {
        G::ABOUT.seats
    }

    fn start(&self, options: &Options, seed: u64) -> Result<Box<dyn Position>, RulesError> {
        Ok(Box::new(History::<G>::start(options, seed)?))
    }

    fn load(&self, options: &Options, state: &Value) -> Result<Box<dyn Position>, RulesError> {
        Ok(Box::new(History::<G>::load(options, state)?))
    }

    fn state_from_notation(&self, text: &str) -> Option<Value> {
        G::state_from_notation(text).map(|state| json!(state))
    }

    fn rare_turns(&self) -> Vec<(String, Value)> {
        let parse = |state| serde_json::from_str(state).expect("a game's own JSON is valid");
        G::RARE_TURNS.iter().map(|&(name, state)| (name.into(), parse(state))).collect()
    }
}
