//! Telling any number of observers what happens, and dropping those that stall or die.

mod command;
mod threaded;

use std::sync::Mutex;
use std::time::Duration;

use super::event::Event;
use super::table::Table;
use crate::error::Error;
use crate::process::{Child, Host, Program};
use crate::sync::lock;
use crate::text::Inert;

/// How long an observer may take over one event before it is dropped.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Something that watches games. The game waits for it, off the clocks.
pub trait Observer: Send + 'static {
    /// Receives one event of game `number`.
    fn observe(&mut self, number: u64, event: &Event);
}

impl<F: FnMut(u64, &Event) + Send + 'static> Observer for F {
    fn observe(&mut self, number: u64, event: &Event) {
        self(number, event);
    }
}

/// An observer with a timeout: neither call waits much longer than [`TIMEOUT`].
trait Guarded: Send {
    fn deliver(&mut self, number: u64, event: Event) -> Result<(), DropReason>;
    fn finish(&mut self) -> Result<(), DropReason>;
}

enum DropReason {
    Stalled,
    Died(String),
    Interrupted,
}

/// The observers of a run. Dropping it lets each of them finish.
pub struct Observers {
    host: Host,
    all: Vec<(String, Slot)>,
}

/// Holds one observer, or `None` once that has been dropped.
type Slot = Mutex<Option<Box<dyn Guarded>>>;

impl Observers {
    /// An empty set of observers.
    pub fn new(host: &Host) -> Self {
        Self { host: host.clone(), all: Vec::new() }
    }

    /// Registers an observer in this process. It is called on a thread of its own.
    pub fn add(&mut self, name: &str, observer: impl Observer) -> Result<(), Error> {
        threaded::Threaded::start(observer).map(|threaded| self.push(name, threaded))
    }

    /// Starts a program that gets each event as a line of JSON on its stdin.
    pub fn add_program(&mut self, name: &str, program: &Program) -> Result<(), Error> {
        Child::listener(program, &self.host).map(|child| self.push(name, child))
    }

    fn push(&mut self, name: &str, observer: impl Guarded + 'static) {
        self.all.push((name.into(), Mutex::new(Some(Box::new(observer)))));
    }

    /// These observers, as the audience of game `number`.
    pub fn of_game(&self, number: u64) -> Audience<'_> {
        Audience { observers: Some(self), number, follower: None }
    }

    fn each(&self, mut call: impl FnMut(&mut dyn Guarded) -> Result<(), DropReason>) {
        for (name, slot) in &self.all {
            let mut slot = lock(slot);
            let Some(observer) = slot.as_deref_mut() else { continue };
            let Err(reason) = call(observer) else { continue };
            *slot = None;
            let why = match reason {
                DropReason::Stalled => format!("it stalled for {} s", TIMEOUT.as_secs()),
                DropReason::Died(how) => how,
                DropReason::Interrupted => continue,
            };
            self.host.monitor.warning(&format!("dropped the observer {}: {why}", Inert(name)));
        }
    }
}

impl Drop for Observers {
    fn drop(&mut self) {
        self.each(|observer| observer.finish());
    }
}

/// Whoever watches one game. By default, nobody.
#[derive(Clone, Copy, Default)]
pub struct Audience<'a> {
    observers: Option<&'a Observers>,
    number: u64,
    follower: Option<&'a Follower<'a>>,
}

/// A callback for each event, on the referee's own thread, with the table as the event left it.
type Follower<'a> = dyn Fn(&Event, &Table) + Sync + 'a;

impl<'a> Audience<'a> {
    /// Adds a `follower`, which the game waits for however long it takes.
    #[doc(hidden)]
    #[must_use]
    pub fn with_follower(self, follower: &'a Follower<'a>) -> Self {
        Self { follower: Some(follower), ..self }
    }

    /// Delivers an event, which is only built if somebody is watching.
    pub(crate) fn tell(&self, table: &Table, event: impl Fn() -> Event) {
        if let Some(follower) = self.follower {
            follower(&event(), table);
        }
        if let Some(observers) = self.observers {
            observers.each(|observer| observer.deliver(self.number, event()));
        }
    }
}
