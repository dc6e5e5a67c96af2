//! An observer in this process, on a thread of its own so that a game can stop waiting for it.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;

use super::{Guarded, Lapse, Observer, PATIENCE};
use crate::error::Error;
use crate::game::event::Event;

pub(super) struct Threaded {
    events: Option<Sender<(u64, Event)>>,
    /// One receipt for each event, and a last one once the observer has been dropped.
    receipts: Receiver<()>,
}

impl Threaded {
    pub(super) fn start(mut observer: impl Observer) -> Result<Self, Error> {
        let (events, inbox) = mpsc::channel::<(u64, Event)>();
        let (receipt, receipts) = mpsc::channel();
        let watch = move || {
            for (number, event) in inbox {
                observer.observe(number, &event);
                let _ = receipt.send(());
            }
            drop(observer);
            let _ = receipt.send(());
        };
        let thread = thread::Builder::new().name("observer".into()).spawn(watch);
        thread.map_err(|error| Error::host("start a thread", &error))?;
        Ok(Self { events: Some(events), receipts })
    }

    fn await_receipt(&self) -> Result<(), Lapse> {
        self.receipts.recv_timeout(PATIENCE).map_err(|error| match error {
            RecvTimeoutError::Timeout => Lapse::Stalled,
            RecvTimeoutError::Disconnected => Lapse::Died("it panicked".into()),
        })
    }
}

impl Guarded for Threaded {
    fn deliver(&mut self, number: u64, event: Event) -> Result<(), Lapse> {
        if let Some(events) = &self.events {
            // A thread that has gone sends no receipt, which is how that is reported.
            let _ = events.send((number, event));
        }
        self.await_receipt()
    }

    fn finish(&mut self) -> Result<(), Lapse> {
        self.events = None;
        self.await_receipt()
    }
}
