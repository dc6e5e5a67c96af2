//! Finding out why an engine that has lost on time said nothing.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use bot_arbiter_protocol::internal::EngineLine;

use crate::entrant::IdleCause;
use crate::process::{Child, ReadError};

/// How long an engine is watched to tell sleeping on a timer from waiting for input.
const WATCH: Duration = Duration::from_millis(30);
/// How long it then has to let go of a reply, once its input is closed.
const RELEASE: Duration = Duration::from_millis(150);
/// The same at start-up, when a virtual machine has compiled nothing yet.
const COLD_RELEASE: Duration = Duration::from_millis(600);
/// How often it is looked at meanwhile, and how many looks in a row must find it asleep.
const GLANCE: Duration = Duration::from_millis(1);
const GLANCES_ASLEEP: u32 = 4;
/// Long enough for a count of processor time that moves only every 16 ms to move, under load.
const SAMPLE: Duration = Duration::from_millis(150);

/// What an engine was doing when its time ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    ClosedInput,
    NotReading,
    Computing,
    Chattering,
    Idle(IdleCause),
}

/// Whether `child` is computing. Where the system cannot say, it is watched for a moment.
pub(super) fn is_at_work(child: &Child) -> bool {
    child.is_runnable().unwrap_or_else(|| {
        let before = child.cpu_time();
        std::thread::sleep(SAMPLE);
        child.cpu_time() > before
    })
}

/// Examines `child`. Only an idle one takes time, and only if nothing is `known` of it yet.
pub(super) fn examine(
    child: &mut Child,
    is_at_work: bool,
    chattered: bool,
    starting: bool,
    known: &OnceLock<IdleCause>,
) -> Cause {
    match child.has_unread_input() {
        None => Cause::ClosedInput,
        Some(true) => Cause::NotReading,
        Some(false) if chattered && is_at_work => Cause::Chattering,
        Some(false) if is_at_work => Cause::Computing,
        Some(false) => match known.get() {
            // Being late once says nothing about the next time.
            Some(IdleCause::Late) => Cause::Idle(IdleCause::Unknown),
            Some(held) => Cause::Idle(*held),
            None => probe(child, if starting { COLD_RELEASE } else { RELEASE }, known),
        },
    }
}

fn probe(child: &mut Child, patience: Duration, known: &OnceLock<IdleCause>) -> Cause {
    let cpu_before = child.cpu_time().unwrap_or_default();
    let late = child.receive(Some(Instant::now() + WATCH), is_reply).is_ok();
    // Its main thread may only be waiting for its others.
    let busy = child.cpu_time().unwrap_or_default().saturating_sub(cpu_before) > WATCH / 4;
    let held = if late {
        IdleCause::Late
    } else if busy {
        IdleCause::Unknown
    } else {
        release(child, patience)
    };
    let _ = known.set(held);
    if busy && !late { Cause::Computing } else { Cause::Idle(held) }
}

/// Closes the engine's input. One that was waiting for input works on until it has answered or
/// exited. One that sleeps on was waiting for something else, so a reply would prove nothing.
fn release(child: &mut Child, patience: Duration) -> IdleCause {
    let cpu_before = child.cpu_time();
    child.close_input();
    let deadline = Instant::now() + patience;
    let (mut asleep, mut slept) = (0, false);
    while Instant::now() < deadline {
        asleep = if child.is_runnable() == Some(false) { asleep + 1 } else { 0 };
        slept |= asleep >= GLANCES_ASLEEP;
        // One that stirred and then slept may be on its way out: a JVM pauses as it exits.
        if slept && child.cpu_time() == cpu_before {
            break;
        }
        match child.receive(Some(Instant::now() + GLANCE), is_reply) {
            Ok(_) if slept => break,
            Ok(_) => return IdleCause::UntilEndOfInput,
            Err(ReadError::Gone(_)) if is_reply(child.unfinished_line()).is_some() => {
                return IdleCause::Unended;
            }
            Err(ReadError::Gone(_)) => return IdleCause::Lost,
            Err(_) => {}
        }
    }
    IdleCause::Unknown
}

fn is_reply(line: &[u8]) -> Option<()> {
    matches!(EngineLine::from_line(line), EngineLine::Reply(_)).then_some(())
}
