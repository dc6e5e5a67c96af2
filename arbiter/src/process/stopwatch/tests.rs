//! Moves on a simulated machine, a millisecond at a time.

use super::*;
use crate::process::backend::{ProcessReading, Reaped, SchedStat, Thread};

const LIMIT: u64 = 40;

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

/// An engine on a machine. Each thread is a text with a letter for each millisecond: `r` running,
/// `w` waiting for a core, `s` asleep, `x` running on a virtual core that has been taken away, and
/// `.` not alive. The engine replies when the longest text ends.
#[derive(Default)]
struct Move {
    threads: Vec<String>,
    /// Whether each thread after the first is a process of its own.
    forks: bool,
    /// Whether the processor time of those is lost when they end.
    discards_children: bool,
    /// What the arbiter does about its questions, in the same letters.
    answering: String,
    cores: u32,
    contention: u32,
}

fn threads<const N: usize>(threads: [String; N]) -> Move {
    Move { threads: threads.into(), ..Move::default() }
}

/// `count` threads, each of which does `turn` in turn while the others sleep, `rounds` times over.
fn taking_turns(count: usize, turn: &str, rounds: usize) -> Move {
    let asleep = |turns: usize| "s".repeat(turns * turn.len());
    let thread = |place| (asleep(place) + turn + &asleep(count - 1 - place)).repeat(rounds);
    Move { threads: (0..count).map(thread).collect(), ..Move::default() }
}

/// A `parent`, and `count` processes that each live for one `turn`, one after the other.
fn forking(parent: &str, count: usize, turn: &str) -> Move {
    let absent = |turns: usize| ".".repeat(turns * turn.len());
    let children = (0..count).map(|place| absent(place) + turn + &absent(count - 1 - place));
    let threads = [parent.repeat(count * turn.len())].into_iter().chain(children).collect();
    Move { threads, forks: true, ..Move::default() }
}

impl Move {
    fn reading(&self, at: Duration) -> Reading {
        let at = at.as_millis() as usize;
        let mut processes = vec![ProcessReading::default()];
        for (id, text) in (0..).zip(&self.threads) {
            let (past, next) = (&text[..at.min(text.len())], text.chars().nth(at));
            let is_alive =
                next.or(text.chars().last()) != Some('.') && (at > 0 || id == 0 || !self.forks);
            // The kernel books a wait only once it has ended.
            let booked = if next == Some('w') { past.trim_end_matches('w') } else { past };
            let [ran, waited] = ['r', 'w'].map(|state| ms(booked.matches(state).count() as u64));
            let stat = SchedStat { ran, waited, timeslices: 0 };
            let thread = Thread { id, runnable: matches!(next, Some('r' | 'w' | 'x')), stat };
            let threads = Vec::from_iter(is_alive.then_some(thread));
            if !self.forks || id == 0 {
                processes[0].cpu += ran;
                processes[0].threads.extend(threads);
            } else if is_alive {
                processes.push(ProcessReading { id, cpu: ran, reaped: Reaped::default(), threads });
            } else if !self.discards_children {
                processes[0].reaped.cpu += ran;
                processes[0].reaped.page_faults += ran.as_millis() as u64;
            }
        }
        processes[0].reaped.is_discarded = self.discards_children;
        Reading { processes, cores: self.cores, contention: self.contention, ..Reading::default() }
    }

    /// The charge for the reply, or else why the wait for it ended and when, in milliseconds.
    fn play(&self) -> Result<u128, (Progress, u128)> {
        let baseline = self.reading(Duration::ZERO);
        let mut watch = Stopwatch::new(ms(LIMIT), &baseline, Duration::ZERO, Duration::ZERO);
        let end = ms(self.threads.iter().map(String::len).max().unwrap() as u64);
        let mut due = watch.first_due();
        let mut counted = 0;
        let mut work_until = |at: Duration| {
            let at = self.answering.len().min(at.as_millis() as usize);
            let since = &self.answering[std::mem::replace(&mut counted, at)..at];
            let [ran, waited] = ['r', 'w'].map(|state| ms(since.matches(state).count() as u64));
            Work { ran, waited }
        };
        while due < end {
            watch.add_answering(work_until(due));
            match watch.check(due, due, self.reading(due), Lateness::default()).unwrap() {
                Progress::Until(next) => due = ms(next.as_micros().div_ceil(1000) as u64),
                over => return Err((over, due.as_millis())),
            }
        }
        watch.add_answering(work_until(end));
        Ok(watch.stop(end, self.reading(end), Lateness::default()).unwrap().as_millis())
    }

    #[track_caller]
    fn loses_between(&self, earliest: u128, latest: u128) {
        let played = self.play();
        let in_time = |at| (earliest..=latest).contains(&at);
        assert!(matches!(played, Err((Progress::OutOfTime, at)) if in_time(at)), "{played:?}");
    }
}

#[test]
fn waiting_for_a_core_is_free_and_sleeping_is_not() {
    assert_eq!(threads(["wwwr".repeat(32)]).play(), Ok(32));
    assert_eq!(threads(["w".repeat(300) + &"r".repeat(32)]).play(), Ok(32));
    assert_eq!(threads(["wwr".to_owned() + &"s".repeat(15)]).play(), Ok(16));
    threads(["s".repeat(100)]).loses_between(40, 40);
    threads(["r".repeat(100)]).loses_between(40, 40);
    threads(["wwwr".repeat(41)]).loses_between(160, 163);
}

#[test]
fn answering_is_charged_to_the_asker_and_the_answerers_wait_for_a_core_is_not() {
    let asking = |own: &str, answering: &str, times| Move {
        answering: answering.repeat(times),
        ..threads([own.repeat(times)])
    };
    assert_eq!(asking("rsss", "srrr", 8).play(), Ok(32));
    assert_eq!(asking("rsssssss", "swwwwrrr", 8).play(), Ok(32));
    // It is never found asleep here, since it thinks on while it is answered.
    asking("wwwr", "rrrs", 20).loses_between(40, 42);
}

#[test]
fn sleeping_and_computing_add_up_in_either_order() {
    threads(["r".repeat(30) + &"s".repeat(30)]).loses_between(40, 40);
    threads(["s".repeat(29) + &"r".repeat(30)]).loses_between(40, 45);
    threads(["rs".repeat(30)]).loses_between(40, 45);
}

#[test]
fn sleep_that_ends_before_the_first_reading_is_forgiven_and_no_longer_sleep_is() {
    let waking_after = |asleep| threads(["s".repeat(asleep) + "rr"]).play();
    assert_eq!([waking_after(5), waking_after(6)], [Ok(2), Ok(8)]);
}

#[test]
fn threads_that_take_turns_are_excused_all_their_waits() {
    assert_eq!(taking_turns(4, "wwwwwwrr", 4).play(), Ok(32));
}

#[test]
fn threads_that_take_turns_gain_nothing_from_more_cores() {
    Move { cores: 4, ..taking_turns(4, "r", 40) }.loses_between(40, 50);
}

#[test]
fn threads_that_run_side_by_side_are_charged_for_one_of_their_cores() {
    assert_eq!(Move { cores: 4, ..threads([(); 4].map(|()| "wwwr".repeat(32))) }.play(), Ok(32));
    assert_eq!(threads([(); 3].map(|()| "r".repeat(30))).play(), Ok(30));
}

#[test]
fn threads_that_keep_each_other_waiting_buy_neither_computing_nor_sleep() {
    let rivals = |rounds, then: &str| {
        threads(["rwww", "wrww", "wwrw", "wwwr"].map(|round| round.repeat(rounds) + then))
    };
    rivals(20, "").loses_between(40, 40);
    rivals(5, &"s".repeat(40)).loses_between(40, 45);
}

#[test]
fn a_virtual_core_that_is_taken_away_costs_no_time() {
    assert_eq!(threads(["r".repeat(16) + &"x".repeat(60) + &"r".repeat(16)]).play(), Ok(32));
    assert!(taking_turns(4, "wwxxxxrr", 4).play().is_ok());
}

#[test]
fn threads_and_processes_that_come_and_go_are_excused_on_a_crowded_machine() {
    for forks in [false, true] {
        let charge = Move { forks, contention: 7, ..forking("s", 16, "wwwwwwrr") }.play().unwrap();
        assert!(charge <= 32, "{charge}");
    }
}

#[test]
fn children_that_end_still_count_as_computing() {
    forking("w", 100, "r").loses_between(40, 50);
    Move { contention: 7, ..forking("w", 100, "wwwr") }.loses_between(160, 340);
    let hidden = Move { discards_children: true, contention: 1, ..forking("w", 100, "r") };
    hidden.loses_between(40, 55);
}

#[test]
fn credit_has_a_ceiling() {
    assert_eq!(threads(["w".repeat(1030) + "r"]).play(), Ok(1));
    assert_eq!(threads(["w".repeat(2000)]).play(), Err((Progress::Starved, 1040)));
}

#[test]
fn a_reply_found_late_is_in_time_unless_its_computing_was_too_long() {
    for (ran, charged) in [(1, LIMIT), (80, 80)] {
        let engine = threads(["r".repeat(ran)]);
        let baseline = engine.reading(Duration::ZERO);
        let mut watch = Stopwatch::new(ms(LIMIT), &baseline, Duration::ZERO, Duration::ZERO);
        assert_eq!(
            watch.stop(ms(90), engine.reading(ms(90)), Lateness::default()),
            Ok(ms(charged))
        );
    }
}

#[test]
fn a_suspended_arbiter_voids_the_game_only_across_the_deadline() {
    let engine = threads(["r".repeat(8)]);
    let (baseline, late) = (engine.reading(ms(0)), Lateness { gap: ms(505), overrun: ms(495) });
    let stop = |allowance| {
        let mut watch = Stopwatch::new(ms(allowance), &baseline, Duration::ZERO, Duration::ZERO);
        watch.stop(ms(510), engine.reading(ms(510)), late)
    };
    assert_eq!([stop(20), stop(1000)], [Err(Stalled(ms(495))), Ok(ms(15))]);
}
