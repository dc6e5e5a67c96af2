//! Who can take a seat. A page or a file chooses from this list by name, and can add nothing to it.

use std::time::Duration;

use bot_arbiter_core::internal::{Limit, excerpt, numbered};
use bot_arbiter_core::{
    EnginePlayer, Entrant, Entry, Error, Failure, Host, Limits, Player, Table, TimeControl,
};
use bot_arbiter_games::Seat;

use crate::bundled;
use crate::human::HUMAN;

/// Each bundled engine's id, label and command. Without a clock, each takes a second at most.
const BUNDLED: [(&str, &str, &str); 5] = [
    ("random", "Random: any legal move", "builtin:random"),
    ("easy", "Easy: looks one move ahead", "builtin:greedy"),
    ("medium", "Medium: a short search", "builtin:alphabeta --depth 3 --nodes 20000"),
    ("strong", "Strong: alpha-beta search", "builtin:alphabeta"),
    ("mcts", "Strong: Monte Carlo search", "builtin:mcts"),
];

pub(crate) struct Roster {
    /// A person, then the command line's engines, then the bundled ones.
    pub(super) choices: Vec<Choice>,
}

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) id: String,
    pub(super) label: String,
    pub(super) engine: Option<Entrant>,
    /// The player's limits, to which each game adds a clock.
    limits: Vec<Limit>,
}

impl Roster {
    pub(crate) fn new(host: &Host) -> Result<Self, Error> {
        let limits = vec![Limit::MoveTime(None), Limit::Margin(Duration::ZERO)];
        let mut choices =
            vec![Choice { id: HUMAN.into(), label: "Person".into(), engine: None, limits }];
        for (id, label, run) in BUNDLED {
            let engine = Some(bundled::entrant(run, Limits::default(), host)?);
            let limits = vec![Limit::MoveTime(None)];
            choices.push(Choice { id: id.into(), label: label.into(), engine, limits });
        }
        Ok(Self { choices })
    }

    /// Offers an engine from the command line, with the `limits` of its flags, and returns its id.
    pub(crate) fn offer(&mut self, engine: Entrant, limits: &[Limit]) -> String {
        let (name, run) = (&engine.entry().name, &engine.entry().run);
        let same = self.choices.iter_mut().find(|choice| {
            choice.id == *name && choice.engine.as_ref().is_some_and(|e| e.entry().run == *run)
        });
        if let Some(choice) = same {
            // It is on offer already, but the command line's limits are the ones that count.
            (choice.engine, choice.limits) = (Some(engine), limits.into());
            return choice.id.clone();
        }
        let id = numbered(name).find(|id| self.find(id).is_err()).unwrap_or_default();
        let (engine, limits) = (Some(engine), limits.into());
        let choice = Choice { id: id.clone(), label: id.clone(), engine, limits };
        self.choices.insert(self.choices.len() - BUNDLED.len(), choice);
        id
    }

    /// Gives the engine with this `id` the time that the command line's `limits` set. Returns whether
    /// any player has that id.
    pub(crate) fn adopt(&mut self, id: &str, limits: &[Limit]) -> bool {
        let Some(choice) = self.choices.iter_mut().find(|it| it.id == id) else { return false };
        if choice.engine.is_some() {
            choice.limits.extend_from_slice(limits);
        }
        true
    }

    /// The player whom a saved game calls `name`: by its id, or as a run names a bundled engine.
    pub(super) fn recognise(&self, name: &str) -> Option<&Choice> {
        let run = format!("builtin:{name}");
        let is_run =
            |choice: &&Choice| choice.engine.as_ref().is_some_and(|it| it.entry().run == run);
        self.find(name).ok().or_else(|| self.choices.iter().find(is_run))
    }

    pub(super) fn find(&self, id: &str) -> Result<&Choice, Error> {
        self.choices.iter().find(|choice| choice.id == id).ok_or_else(|| {
            let ids: Vec<&str> = self.choices.iter().map(|choice| choice.id.as_str()).collect();
            Error::User(format!(
                "{:?} is not on offer. The players are: {}. To add an engine, start \
                 `arbiter play` with --engine.",
                excerpt(id, 40),
                ids.join(", ")
            ))
        })
    }
}

impl Choice {
    /// This player as its files now are, built again if they have changed.
    pub(super) fn renewed(&self, host: &Host) -> Result<Self, Error> {
        let renew = |entry: &Entry| bundled::entrant(&entry.run, entry.limits.clone(), host);
        let engine = self.engine.as_ref().map(|engine| renew(engine.entry())).transpose()?;
        Ok(Self { engine, ..self.clone() })
    }

    /// Fails with its words if this is a bundled engine that declines the game on `table`. A user's
    /// engine may be slow to start and may want one seat or size, so only a game asks it.
    pub(super) fn require_willing(&self, table: &Table, host: &Host) -> Result<(), Error> {
        let bundled = self.engine.as_ref().filter(|it| it.entry().is_bundled());
        match bundled.map(|engine| EnginePlayer::new(engine, host).start(table, Seat::First)) {
            Some(Err(Failure::Abort(declined @ Error::User(_)))) => Err(declined),
            _ => Ok(()),
        }
    }

    /// The player's time control in a game that gives its seat `clock`.
    pub(super) fn time(&self, clock: &Limit) -> TimeControl {
        Limits::resolve(false, self.limits.iter().chain([clock])).time
    }
}

/// Who has one seat of a game.
#[derive(Clone)]
pub(super) struct Side {
    pub(super) name: String,
    pub(super) choice: Choice,
}

impl Side {
    /// A finished game keeps its players' names, so a seat with no engine may not be a person's.
    pub(super) fn is_person(&self) -> bool {
        self.choice.engine.is_none() && self.name == HUMAN
    }
}
