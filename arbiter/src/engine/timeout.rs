//! Finding out why an engine that has lost on time said nothing.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bot_arbiter_protocol::internal::{EngineLine, read_ask};

use super::asking::Asked;
use crate::entrant::IdleCause;
use crate::process::{Child, ReadError};

/// How long an engine is watched to tell sleeping on a timer from waiting for input.
const LATE_WAIT: Duration = Duration::from_millis(30);
/// How long an idle engine has to write a buffered reply, once its input is closed.
const EOF_WAIT: Duration = Duration::from_millis(150);
/// The wait for a buffered reply at start-up, when a virtual machine has compiled nothing yet.
const STARTUP_EOF_WAIT: Duration = Duration::from_millis(600);
/// How often the engine is polled during that wait, and how many polls in a row mean it is asleep.
const POLL_INTERVAL: Duration = Duration::from_millis(1);
const POLLS_ASLEEP: u32 = 4;
/// Long enough for a count of processor time that moves only every 16 ms to move, under load.
const CPU_SAMPLE_TIME: Duration = Duration::from_millis(150);

/// What an engine was doing when its time ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    ClosedInput,
    NotReading,
    Computing,
    Printing,
    /// It was in the midst of asking, and had asked this many questions.
    Asking(u64),
    IgnoringAnswers,
    Idle(IdleCause),
}

/// Whether `child` is computing. Where the system cannot say, it is watched for a moment.
pub(super) fn is_computing(child: &Child) -> bool {
    child.is_runnable().unwrap_or_else(|| {
        let before = child.cpu_time();
        std::thread::sleep(CPU_SAMPLE_TIME);
        child.cpu_time() > before
    })
}

/// Why `child` timed out, if that was in the midst of what it `asked`.
pub(super) fn of_asking(child: &mut Child, is_computing: bool, asked: &Asked) -> Option<Cause> {
    if asked.count == 0 {
        return None;
    } else if child.is_backed_up() {
        return Some(Cause::IgnoringAnswers);
    }
    let goes_on = |line: &[u8]| read_ask(line).map(drop).or(is_reply(line));
    let is_busy = is_computing
        || asked.is_open
        || child.receive(Some(Instant::now() + LATE_WAIT), goes_on).is_ok();
    is_busy.then_some(Cause::Asking(asked.count))
}

/// Finds why `child` timed out. Only an idle one takes time, and only if no cause is `known` yet.
pub(super) fn diagnose(
    child: &mut Child,
    is_computing: bool,
    printed: bool,
    starting: bool,
    known: &OnceLock<IdleCause>,
) -> Cause {
    match child.has_unread_input() {
        None => Cause::ClosedInput,
        Some(true) => Cause::NotReading,
        Some(false) if printed && is_computing => Cause::Printing,
        Some(false) if is_computing => Cause::Computing,
        Some(false) => match known.get() {
            // Being late once says nothing about the next time.
            Some(IdleCause::Late) => Cause::Idle(IdleCause::Unknown),
            Some(idle_cause) => Cause::Idle(*idle_cause),
            None => probe(child, if starting { STARTUP_EOF_WAIT } else { EOF_WAIT }, known),
        },
    }
}

fn probe(child: &mut Child, wait: Duration, known: &OnceLock<IdleCause>) -> Cause {
    let cpu_before = child.cpu_time().unwrap_or_default();
    let late = child.receive(Some(Instant::now() + LATE_WAIT), is_reply).is_ok();
    // Its main thread may only be waiting for its others.
    let busy = child.cpu_time().unwrap_or_default().saturating_sub(cpu_before) > LATE_WAIT / 4;
    let idle_cause = if late {
        IdleCause::Late
    } else if busy {
        IdleCause::Unknown
    } else {
        probe_with_eof(child, wait)
    };
    let _ = known.set(idle_cause);
    if busy && !late { Cause::Computing } else { Cause::Idle(idle_cause) }
}

/// Closes the engine's input. One that was waiting for input works on until it has answered or
/// exited. One that sleeps on was waiting for something else, so a reply would prove nothing.
fn probe_with_eof(child: &mut Child, wait: Duration) -> IdleCause {
    let cpu_before = child.cpu_time();
    child.close_input();
    let deadline = Instant::now() + wait;
    let (mut asleep, mut slept) = (0, false);
    while Instant::now() < deadline {
        asleep = if child.is_runnable() == Some(false) { asleep + 1 } else { 0 };
        slept |= asleep >= POLLS_ASLEEP;
        // An engine that ran and then slept may be exiting: a JVM pauses as it does.
        if slept && child.cpu_time() == cpu_before {
            break;
        }
        match child.receive(Some(Instant::now() + POLL_INTERVAL), is_reply) {
            Ok(_) if slept => break,
            Ok(_) => return IdleCause::UntilEndOfInput,
            Err(ReadError::Gone(_)) if is_reply(child.unfinished_line()).is_some() => {
                return IdleCause::NoNewline;
            }
            Err(ReadError::Gone(_)) => return IdleCause::NoReply,
            Err(_) => {}
        }
    }
    IdleCause::Unknown
}

fn is_reply(line: &[u8]) -> Option<()> {
    matches!(EngineLine::from_line(line), EngineLine::Reply(_)).then_some(())
}
