//! An observer that is a program, with a line of JSON on its stdin for each event.

use std::time::Instant;

use bot_arbiter_protocol::internal::write_line;
use serde::Serialize;

use super::{Guarded, Lapse, PATIENCE};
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
    fn deliver(&mut self, number: u64, event: Event) -> Result<(), Lapse> {
        let mut line = Vec::new();
        write_line(&mut line, &Numbered { event, number });
        self.hand_over(&line, Instant::now() + PATIENCE).map_err(|silence| match silence {
            ReadError::Deadline => Lapse::Stalled,
            ReadError::Gone(Some(exit)) => Lapse::Died(format!("it ended early ({exit})")),
            ReadError::Gone(None) | ReadError::LineTooLong => {
                Lapse::Died("it closed its input".into())
            }
            ReadError::Abort(Error::Interrupted) => Lapse::Interrupted,
            ReadError::Abort(error) => Lapse::Died(error.to_string()),
        })
    }

    fn finish(&mut self) -> Result<(), Lapse> {
        self.close_input();
        match self.await_exit(Instant::now() + PATIENCE) {
            Ok(Some(Exit::Code(0))) => Ok(()),
            Ok(Some(exit)) => Err(Lapse::Died(format!("it failed ({exit})"))),
            Ok(None) => Err(Lapse::Stalled),
            Err(_) => Err(Lapse::Interrupted),
        }
    }
}
