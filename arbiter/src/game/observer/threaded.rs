//! An observer in this process, on a thread of its own so that a game can stop waiting for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use super::{DropReason, Guarded, Observer, TIMEOUT};
use crate::error::Error;
use crate::game::event::Event;

pub(super) struct Threaded {
    events: Option<Sender<(u64, Event)>>,
    /// One acknowledgement for each event, and a last one once the observer has been dropped.
    acks: Receiver<()>,
}

impl Threaded {
    pub(super) fn start(mut observer: impl Observer) -> Result<Self, Error> {
        let (events, inbox) = mpsc::channel::<(u64, Event)>();
        let (ack, acks) = mpsc::channel();
        let watch = move || {
            for (number, event) in inbox {
                observer.observe(number, &event);
                let _ = ack.send(());
            }
            drop(observer);
            let _ = ack.send(());
        };
        let thread = thread::Builder::new().name("observer".into()).spawn(watch);
        thread.map_err(|error| Error::host("start a thread", &error))?;
        Ok(Self { events: Some(events), acks })
    }

    fn await_ack(&self) -> Result<(), DropReason> {
        self.acks.recv_timeout(TIMEOUT).map_err(|error| match error {
            RecvTimeoutError::Timeout => DropReason::Stalled,
            RecvTimeoutError::Disconnected => DropReason::Died("it panicked".into()),
        })
    }
}

impl Guarded for Threaded {
    fn deliver(&mut self, number: u64, event: Event) -> Result<(), DropReason> {
        if let Some(events) = &self.events {
            // A thread that has gone sends no acknowledgement, which is how that is reported.
            let _ = events.send((number, event));
        }
        self.await_ack()
    }

    fn finish(&mut self) -> Result<(), DropReason> {
        self.events = None;
        self.await_ack()
    }
}
