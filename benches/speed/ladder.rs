//! A ladder's server at the end of a term, against one with nothing in it.
//!
//! The term is really played, in the sandbox, as a download a night. `ARBITER_BENCH_STUDENTS` sets the
//! size of the class.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::memory::peak_so_far_mb;
use crate::rig::{RANDOM, Rig, quantile, show};

const STUDENTS: usize = 1000;
const NIGHTS: usize = 10;
const GAMES: usize = 20;
const REQUESTS: usize = 2000;
const UPLOADS: usize = 10;
const ARBITER: &str = env!("CARGO_BIN_EXE_arbiter");

pub(crate) fn full_term() {
    let size = std::env::var("ARBITER_BENCH_STUDENTS");
    let students = size.map_or(STUDENTS, |size| size.parse().expect("a number of students"));
    println!(
        "  {students} students, {NIGHTS} versions each, {} games of 5x5 Hex",
        students * NIGHTS * GAMES
    );
    let [empty, full] = [0, NIGHTS].map(|nights| Server::start(play(students, nights)));
    show("start-up", format!("{:.1} s", full.start_up.as_secs_f64()), "");

    // Each round asks both, so that a change in the machine's load affects both.
    let rounds: Vec<_> =
        (0..REQUESTS).map(|_| [&empty, &full].map(Server::time_leaderboard)).collect();
    let [least, most] =
        [0, 1].map(|it| quantile(&Vec::from_iter(rounds.iter().map(|both| both[it])), 0.5));
    let figure = format!("{:.2}x, {:.0} against {:.0} us", most / least, most * 1e6, least * 1e6);
    show("the leaderboard, full over empty", figure, "under 3x");

    let journal = || fs::metadata(full.rig.path("run/games.jsonl")).expect("a journal").len();
    let (read, began) = (full.bytes_read(), Instant::now());
    (0..UPLOADS).for_each(|student| full.upload_and_wait(student));
    show(
        "an upload, until it is rated in full",
        format!("{:.1} s", began.elapsed().as_secs_f64() / UPLOADS as f64),
        "",
    );
    let share = (full.bytes_read() - read) as f64 / (UPLOADS * GAMES) as f64 / journal() as f64;
    show(
        "all that it reads a game, over the journal's size",
        format!("{:.3}%", 100.0 * share),
        "far under 100%",
    );
    show(
        "peak memory",
        format!("{:.0} MB", peak_so_far_mb(&full.process).expect("it runs")),
        "under 200 MB",
    );
}

/// A version of a student's engine.
fn recipe(mark: &str) -> String {
    format!("# {mark}\nrun = {}\n", json!([ARBITER, "engine", "random"]))
}

/// A ladder after this many `nights`, on each of which every student has handed in a new version.
fn play(students: usize, nights: usize) -> Rig {
    let (rig, names) = (Rig::new(), Vec::from_iter((0..students).map(|it| format!("s{it}"))));
    let write = |name: &str, text: &str| fs::write(rig.path(name), text).expect("a file");
    let terms = format!(
        "game = 'hex'\noptions.size = 5\nformat = 'ladder'\ngames = {GAMES}\nroster = 'roster.csv'\n\
         reuse = true\nread = {}\nout = 'run'\n[[engine]]\nrun = '{RANDOM}'\nstaff = true\n",
        json!(ARBITER)
    );
    write("roster.csv", &format!("name\n{}\n", names.join("\n")));
    write("served.toml", &terms);
    write("nightly.toml", &format!("submissions = 'handins'\n{terms}"));
    for night in 0..nights {
        for name in &names {
            fs::create_dir_all(rig.path("handins").join(name)).expect("a folder");
            write(&format!("handins/{name}/engine.toml"), &recipe(&night.to_string()));
        }
        rig.finish(rig.launch(&["tournament", "nightly.toml"], ""));
    }
    rig
}

struct Server {
    rig: Rig,
    process: Child,
    members: Value,
    start_up: Duration,
}

impl Server {
    fn start(rig: Rig) -> Self {
        let (began, mut process) =
            (Instant::now(), rig.launch(&["serve", "served.toml", "--no-open"], ""));
        while !rig.text("stderr").contains("Serving") {
            assert!(process.try_wait().expect("a status").is_none(), "{}", rig.text("stderr"));
            sleep(Duration::from_millis(10));
        }
        let members = serde_json::from_str(&rig.text("run/members.json")).expect("its members");
        Self { start_up: began.elapsed(), rig, process, members }
    }

    /// The whole reply to a request on a connection of its own.
    fn ask(&self, line: &str, body: &str) -> Vec<u8> {
        let mut stream = TcpStream::connect(format!("127.0.0.1:{}", self.members["port"]))
            .expect("a connection");
        let request = format!(
            "{line} HTTP/1.0\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut reply = Vec::with_capacity(1 << 17);
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.read_to_end(&mut reply))
            .expect("a reply");
        assert!(reply.starts_with(b"HTTP/1.0 200"), "{}", String::from_utf8_lossy(&reply));
        reply
    }

    fn time_leaderboard(&self) -> f64 {
        let began = Instant::now();
        self.ask("GET /api/leaderboard", "");
        began.elapsed().as_secs_f64()
    }

    fn upload_and_wait(&self, student: usize) {
        let games = || {
            let reply = String::from_utf8(self.ask("GET /api/board", "")).expect("text");
            let board: Value =
                serde_json::from_str(reply.split_once("\r\n\r\n").expect("a body").1)
                    .expect("JSON");
            board["games"].as_u64().expect("a number") as usize
        };
        let (before, secret) =
            (games(), self.members["members"][student]["secret"].as_str().expect("a link"));
        self.ask(&format!("POST /{secret}/upload?name=engine.toml"), &recipe("uploaded"));
        while games() < before + GAMES {
            sleep(Duration::from_millis(100));
        }
    }

    /// All that it has read, from files and pipes alike.
    fn bytes_read(&self) -> u64 {
        let io = fs::read_to_string(format!("/proc/{}/io", self.process.id())).expect("its counts");
        io.lines().find_map(|line| line.strip_prefix("rchar: ")?.parse().ok()).expect("a count")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
