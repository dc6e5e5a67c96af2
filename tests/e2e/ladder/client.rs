//! A class on a ladder's server, and a client for it over loopback.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Lab, Running, items, wait_until};

pub(crate) const SEED: &str = "987654321987";
pub(crate) const RESIGNS: [&str; 2] = [r#"turn2:say={"type":"resign","id":$id}"#, "turn2:mute"];

impl Lab {
    /// Writes `t.toml`, a ladder of these `students` with more `keys`, whose staff are `easy` and `hard`.
    pub(crate) fn ladder(&self, students: &[&str], keys: &str) {
        self.write("roster.csv", format!("name\n{}\n", students.join("\n")));
        let staff = |name, run| {
            format!("[[engine]]\nname = '{name}'\nrun = 'builtin:{run}'\nstaff = true\n")
        };
        let games = if keys.contains("games = ") { "" } else { "games = 4" };
        let puppet = json!(self.path("puppet").canonicalize().unwrap());
        let file = format!(
            "game = 'hex'\noptions.size = 4\nformat = 'ladder'\nroster = 'roster.csv'\nseed = {SEED}\n\
             move_time = '30s'\nstartup = '60s'\nopening_moves = 1\nread = {puppet}\n{games}\n{keys}\n{}{}",
            staff("easy", "random"),
            staff("hard", "greedy")
        );
        self.write("t.toml", file);
    }

    /// An `engine.toml` for a puppet with these `steps`, which the `mark` makes a version of its own.
    /// It is found on the PATH, since a version that named its folder would give each checkout
    /// other seeds.
    pub(crate) fn version(&self, mark: &str, steps: &[&str]) -> String {
        format!("# {mark}\nrun = {}\n", json!([&["puppet"], steps].concat()))
    }

    /// Serves `t.toml` from the folder `run`.
    pub(crate) fn serve_ladder(&self, flags: &str) -> Served<'_> {
        let mut command = self.command(&format!("serve t.toml --out run --no-open {flags}"));
        let [out, err] =
            ["serve.out", "serve.err"].map(|name| File::create(self.path(name)).unwrap());
        let process = self.start(command.stdout(out).stderr(err));
        wait_until("it serves", || {
            assert!(!self.read("serve.err").contains("error:"), "{}", self.read("serve.err"));
            self.read("serve.err").contains("Serving")
        });
        let members: Value = serde_json::from_str(&self.read("run/members.json")).unwrap();
        let public = Client { address: format!("127.0.0.1:{}", members["port"]), path: "/".into() };
        Served { process, lab: self, staff: public.at(self.read("serve.out").trim()), public }
    }

    /// The events of one `type` in the ladder.
    pub(crate) fn events(&self, kind: &str) -> Vec<Value> {
        self.heard("run/ladder.jsonl", kind)
    }
}

pub(crate) struct Served<'a> {
    pub(crate) process: Running<'a>,
    lab: &'a Lab,
    pub(crate) public: Client,
    pub(crate) staff: Client,
}

impl Served<'_> {
    /// The alias and the link of the student called `name`.
    pub(crate) fn student(&self, name: &str) -> (String, Client) {
        let links = self.lab.read("run/links.csv");
        let row = links
            .lines()
            .map(|line| line.split(',').collect::<Vec<_>>())
            .find(|row| row[0] == name);
        row.map(|row| (row[1].into(), self.public.at(row[2]))).unwrap()
    }

    /// Waits until nothing is left to check or play, and that has been published.
    pub(crate) fn settle(&self) {
        wait_until("the ladder is idle", || {
            let is_idle = items(&self.staff.get("staff/queue")["queue"]).is_empty();
            let (board, pairs) = (
                self.public.get("board"),
                self.lab.read("run/ladder.jsonl").matches("\"paired\"").count(),
            );
            is_idle && board["missing"] == 0 && board["games"] == 2 * pairs
        });
    }
}

/// Somebody with a link.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) address: String,
    pub(crate) path: String,
}

pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) head: String,
    pub(crate) body: String,
}

impl Reply {
    /// The JSON of a reply with this `status`.
    #[track_caller]
    pub(crate) fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }
}

impl Client {
    /// A client of the same server, with the path of this `link`.
    pub(crate) fn at(&self, link: &str) -> Self {
        Self { path: format!("/{}", link.splitn(4, '/').nth(3).unwrap()), ..self.clone() }
    }

    /// Sends a request, which has a `Host` and a `Content-Length` unless the `headers` say otherwise.
    pub(crate) fn try_send(
        &self,
        method: &str,
        route: &str,
        headers: &str,
        body: &[u8],
    ) -> io::Result<Reply> {
        let mut stream = TcpStream::connect(&self.address)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        let mut head =
            format!("{method} {}{route} HTTP/1.1\r\nConnection: close\r\n{headers}", self.path);
        head.extend((!headers.contains("Host:")).then_some("Host: localhost\r\n"));
        let has_length = headers.contains("Content-Length") || headers.contains("chunked");
        head.extend((!has_length).then(|| format!("Content-Length: {}\r\n", body.len())));
        stream.write_all(&[head.as_bytes(), b"\r\n", body].concat())?;
        let mut reply = String::new();
        stream.read_to_string(&mut reply)?;
        let (head, body) = reply.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() })
    }

    pub(crate) fn send(&self, method: &str, route: &str, headers: &str, body: &[u8]) -> Reply {
        self.try_send(method, route, headers, body).unwrap()
    }

    pub(crate) fn fetch(&self, route: &str) -> Reply {
        self.send("GET", route, "", b"")
    }

    #[track_caller]
    pub(crate) fn get(&self, route: &str) -> Value {
        self.fetch(&format!("api/{route}")).is(200)
    }

    pub(crate) fn post(&self, route: &str, body: Value) -> Reply {
        let kind = "Content-Type: application/json\r\n";
        self.send("POST", &format!("api/{route}"), kind, body.to_string().as_bytes())
    }

    /// Uploads an `engine.toml`.
    pub(crate) fn upload(&self, recipe: &str) -> Reply {
        self.send("POST", "upload?name=engine.toml", "", recipe.as_bytes())
    }
}
