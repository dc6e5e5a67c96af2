//! Who can take a seat. A page or a file chooses from this list by name, and can add nothing to it.

use bot_arbiter_core::internal::excerpt;
use bot_arbiter_core::{Entrant, Error, Host, Limits, TimeControl};

use crate::bundled;
use crate::human::HUMAN;

/// The id, the label and the engine. Without a clock they limit themselves, to a second at most.
const BUNDLED: [(&str, &str, &str); 5] = [
    ("random", "Random: any legal move", "builtin:random"),
    ("easy", "Easy: looks one move ahead", "builtin:greedy"),
    ("medium", "Medium: a short search", "builtin:alphabeta --depth 3 --nodes 20000"),
    ("strong", "Strong: alpha-beta search", "builtin:alphabeta"),
    ("mcts", "Strong: Monte Carlo search", "builtin:mcts"),
];

pub(crate) struct Roster {
    /// A person, then the command line's engines, then the bundled ones.
    choices: Vec<Choice>,
}

#[derive(Clone)]
pub(super) struct Choice {
    pub(super) id: String,
    pub(super) label: String,
    pub(super) engine: Option<Entrant>,
}

impl Roster {
    pub(crate) fn new(host: &Host) -> Result<Self, Error> {
        let mut choices = vec![Choice { id: HUMAN.into(), label: "Person".into(), engine: None }];
        let mut limits = Limits::default();
        limits.time.move_time = None;
        for (id, label, run) in BUNDLED {
            let engine = Some(bundled::entrant(run, limits.clone(), host)?);
            choices.push(Choice { id: id.into(), label: label.into(), engine });
        }
        Ok(Self { choices })
    }

    /// Offers an engine from the command line, and returns its id.
    pub(crate) fn offer(&mut self, engine: Entrant) -> String {
        let (name, run) = (&engine.entry().name, &engine.entry().run);
        let same = self.choices.iter_mut().find(|choice| {
            choice.id == *name && choice.engine.as_ref().is_some_and(|e| e.entry().run == *run)
        });
        if let Some(choice) = same {
            // It is on offer already, but the command line's limits are the ones that count.
            choice.engine = Some(engine);
            return choice.id.clone();
        }
        let mut ids = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
        let id = ids.find(|id| self.find(id).is_err()).unwrap_or_default();
        let choice = Choice { id: id.clone(), label: id.clone(), engine: Some(engine) };
        self.choices.insert(self.choices.len() - BUNDLED.len(), choice);
        id
    }

    pub(super) fn choices(&self) -> &[Choice] {
        &self.choices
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
    /// Its time in a game that gives its seat the clock of `given`.
    pub(super) fn time(&self, given: TimeControl) -> TimeControl {
        let own = self.engine.as_ref().map(|e| e.entry().limits.time).unwrap_or_default();
        let mut time = own;
        (time.clock, time.increment) = (given.clock, given.increment);
        if given.clock.is_some() {
            // As in a match, a clock lifts the limit on each move unless both were asked for.
            time.move_time = own.move_time.filter(|_| own.clock.is_some());
            // The moves of a saved game may have drawn on the margin that they had.
            time.margin = own.margin.max(given.margin);
        }
        time
    }
}
