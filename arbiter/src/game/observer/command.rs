//! An observer that is a program, with a line of JSON on its stdin for each event.

use std::time::Instant;

use bot_arbiter_protocol::internal::write_line;
use serde::Serialize;

use super::{DropReason, Guarded, TIMEOUT};
use crate::error::Error;
use crate::game::event::Event;
use crate::process::{Child, Exit, ReadError};

#[derive(Serialize)]
struct Numbered {
    #[serde(flatten)]
    event: Event,
    number: u64,
}

impl Guarded for Child {
    fn deliver(&mut self, number: u64, event: Event) -> Result<(), DropReason> {
        let mut line = Vec::new();
        write_line(&mut line, &Numbered { event, number });
        self.deliver_line(&line, Instant::now() + TIMEOUT).map_err(|error| match error {
            ReadError::Deadline => DropReason::Stalled,
            ReadError::Gone(Some(exit)) => DropReason::Died(format!("it ended early ({exit})")),
            ReadError::Gone(None) | ReadError::LineTooLong => {
                DropReason::Died("it closed its input".into())
            }
            ReadError::Abort(Error::Interrupted) => DropReason::Interrupted,
            ReadError::Abort(error) => DropReason::Died(error.to_string()),
        })
    }

    fn finish(&mut self) -> Result<(), DropReason> {
        self.close_input();
        match self.await_exit(Instant::now() + TIMEOUT) {
            Ok(Some(Exit::Code(0))) => Ok(()),
            Ok(Some(exit)) => Err(DropReason::Died(format!("it failed ({exit})"))),
            Ok(None) => Err(DropReason::Stalled),
            Err(_) => Err(DropReason::Interrupted),
        }
    }
}
