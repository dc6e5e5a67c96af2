//! A client for the pages' server, over loopback.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::Value;

use crate::harness::{Lab, Running, assert_has, wait_until};

/// Starts `arbiter view` or `arbiter play` on a port of its own, and gives the links that it prints.
pub(crate) fn serve<'a>(lab: &'a Lab, arguments: &str) -> (Running<'a>, Vec<Link>) {
    let mut command = lab.command(&format!("{arguments} --port 0 --no-open"));
    // A file of its own, since other commands may run meanwhile.
    let server = lab.start(command.stdout(File::create(lab.path("links")).unwrap()));
    wait_until("it serves", || {
        assert!(!lab.read(".stderr").contains("error:"), "{}", lab.read(".stderr"));
        lab.read(".stderr").contains("Serving")
    });
    let link = |line: &str| {
        let (address, token) = line.split_once("http://").unwrap().1.split_once('/').unwrap();
        Link { address: address.into(), token: token.trim_end_matches('/').into() }
    };
    (server, lab.read("links").lines().map(link).collect())
}

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) address: String,
    pub(crate) token: String,
}

impl Link {
    /// Sends a request, and leaves its reply unread.
    pub(crate) fn open(&self, method: &str, route: &str, headers: &str, body: &str) -> TcpStream {
        let Self { address, token } = self;
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let request = format!("{method} /{token}/{route} HTTP/1.0\r\n{headers}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    /// The status and the JSON of the reply.
    pub(crate) fn send(
        &self,
        method: &str,
        route: &str,
        headers: &str,
        body: &str,
    ) -> (u16, Value) {
        let mut reply = String::new();
        self.open(method, route, headers, body).read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        assert_has(head, "content-security-policy: default-src 'none'");
        (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(body).unwrap())
    }

    pub(crate) fn try_get(&self, route: &str) -> (u16, Value) {
        self.send("GET", &format!("api/{route}"), "Host: localhost", "")
    }

    #[track_caller]
    pub(crate) fn get(&self, route: &str) -> Value {
        let (status, reply) = self.try_get(route);
        assert_eq!(status, 200, "{reply}");
        reply
    }

    /// The first snapshot of the event stream.
    pub(crate) fn first_event(&self, query: &str) -> Value {
        let events = self.open("GET", &format!("api/events{query}"), "Host: localhost", "");
        let data = |line: String| serde_json::from_str(line.strip_prefix("data: ")?).ok();
        BufReader::new(events).lines().map(Result::unwrap).find_map(data).unwrap()
    }

    /// The game that is on the board.
    #[track_caller]
    pub(crate) fn game(&self) -> Value {
        self.get("state")["game"].take()
    }

    /// Checks the reply's `status`, and returns its game or its error.
    #[track_caller]
    pub(crate) fn post(&self, route: &str, body: Value, status: u16) -> Value {
        let body = body.to_string();
        let (got, mut reply) =
            self.send("POST", &format!("api/{route}"), &json_headers(&body), &body);
        assert_eq!(got, status, "{reply}");
        reply[if status == 200 { "game" } else { "error" }].take()
    }
}

pub(crate) fn json_headers(body: &str) -> String {
    format!("Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {}", body.len())
}
