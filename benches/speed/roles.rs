//! The engines and other child processes that the benchmark runs: this executable, with `role`.

use std::fs::File;
use std::hint::black_box;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant, SystemTime};

use bot_arbiter_protocol::{Choice, Engine, Ready, Reporter, Start, Turn, serve};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use rustix::time::{ClockId, clock_gettime};

const FLOOD_BYTES: usize = 256 << 20;

pub(crate) fn play(words: &[String]) {
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let micros = |text: &str| Duration::from_micros(text.parse().expect("microseconds"));
    match words[..] {
        ["echo"] => echo(),
        ["uci"] => crate::uci::serve(|| {}),
        ["uci", time] => crate::uci::serve(|| compute(micros(time))),
        ["read"] => read(),
        ["think", time, notes] => think(micros(time), notes),
        ["compute", time] => on_each_turn(|| compute(micros(time))),
        ["sleep", time] => on_each_turn(|| std::thread::sleep(micros(time))),
        ["work", steps] => on_each_turn(|| work(steps.parse().expect("a number"))),
        ["burn", threads] => burn(threads.parse().expect("a number")),
        ["hang", notes] => on_each_turn(|| hang(notes)),
        ["flood", "stdout"] => on_each_turn(|| flood(io::stdout(), b'\n')),
        ["flood", "stderr"] => on_each_turn(|| flood(io::stderr(), b'\n')),
        ["flood", "one-line"] => on_each_turn(|| flood(io::stdout(), b'x')),
        ["flood", "questions"] => on_each_turn(|| {
            let question = "{\"type\":\"ask\",\"id\":1,\"children\":true}\n".repeat(1000);
            while io::stdout().write_all(question.as_bytes()).is_ok() {}
        }),
        _ => panic!("no role {words:?}"),
    }
}

/// The far end of a bare round trip: one read and one write.
fn echo() {
    let (mut input, mut output, mut line) = (io::stdin().lock(), io::stdout().lock(), [0; 8192]);
    while input.read(&mut line).is_ok_and(|count| count > 0) {
        output.write_all(b"{\"type\":\"move\",\"id\":100,\"move\":\"e2e4\"}\n").expect("a reader");
    }
}

/// Reads all of each turn, state and legal moves too, and plays one of those at random.
fn read() {
    struct Reader(Pcg64Mcg);

    impl Engine for Reader {
        fn start(&mut self, start: &Start) -> Result<Ready, String> {
            self.0 = Pcg64Mcg::seed_from_u64(start.seed);
            Ok(Ready::default())
        }

        fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
            let legal = turn.legal.as_ref().filter(|_| turn.state.is_some());
            let chosen = legal.and_then(|legal| legal.choose(&mut self.0));
            Ok(Choice::Move(chosen.ok_or("a turn lacks its state or legal moves")?.clone()))
        }
    }

    let _ = serve(&mut Reader(Pcg64Mcg::new(0)), io::stdin().lock(), io::stdout());
}

/// Computes for `time` each turn, then notes how long each really took, in microseconds.
fn think(time: Duration, notes: &str) {
    let mut taken = Vec::new();
    on_each_turn(|| {
        let began = Instant::now();
        while began.elapsed() < time {}
        taken.push(began.elapsed());
    });
    let lines: String =
        taken.iter().map(|time| format!("{}\n", time.as_secs_f64() * 1e6)).collect();
    std::fs::write(notes, lines).expect("a place for notes");
}

/// Uses this much processor time, however long that takes.
fn compute(time: Duration) {
    let used = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).expect("a time");
    let until = used() + time;
    while used() < until {
        work(10_000);
    }
}

fn work(steps: u64) {
    (0..steps).fold(1_u64, |value, step| black_box(value.wrapping_mul(31) ^ step));
}

/// Answers at once, while this many threads compute for a minute.
fn burn(threads: usize) {
    for _ in 0..threads {
        std::thread::spawn(|| compute(Duration::from_secs(60)));
    }
    on_each_turn(|| {});
}

/// Notes its process id and the time, then sleeps far past its limit.
fn hang(notes: &str) {
    let now = SystemTime::UNIX_EPOCH.elapsed().expect("a clock").as_secs_f64();
    let mut notes = File::options().append(true).create(true).open(notes).expect("notes");
    notes.write_all(format!("{} {now}\n", std::process::id()).as_bytes()).expect("a note");
    std::thread::sleep(Duration::from_secs(30));
}

fn flood(mut stream: impl Write, hundredth_byte: u8) {
    let block = [[b'x'; 99].as_slice(), &[hundredth_byte]].concat().repeat(640);
    let _ = (0..FLOOD_BYTES.div_ceil(block.len())).try_for_each(|_| stream.write_all(&block));
}

/// Plays the first legal move, each time after `deed`.
fn on_each_turn(deed: impl FnMut()) {
    struct FirstLegal<F>(F);

    impl<F: FnMut()> Engine for FirstLegal<F> {
        fn start(&mut self, _: &Start) -> Result<Ready, String> {
            Ok(Ready::default())
        }

        fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
            (self.0)();
            let first = turn.legal.iter().flatten().next().ok_or("no legal moves")?;
            Ok(Choice::Move(first.clone()))
        }
    }

    let _ = serve(&mut FirstLegal(deed), io::stdin().lock(), io::stdout());
}
