//! A package index on loopback, which serves the files in some folders.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread;

pub(super) struct Index {
    pub(super) url: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Index {
    /// Serves each path from the first of the `folders` that has it, until the tests end.
    pub(super) fn serve(folders: Vec<PathBuf>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let noted = Arc::clone(&requests);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folders, noted) = (folders.clone(), Arc::clone(&noted));
                thread::spawn(move || answer(&stream, &folders, &noted));
            }
        });
        Self { url, requests }
    }

    /// The paths that have been asked for since the last call.
    pub(super) fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn answer(mut stream: &TcpStream, folders: &[PathBuf], noted: &Mutex<Vec<String>>) -> Option<()> {
    let lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let (method, rest) = head.first()?.split_once(" /")?;
    let path = rest.split(' ').next()?;
    noted.lock().unwrap().push(path.into());
    let is_page = path.ends_with('/');
    let file = if is_page { format!("{path}index.html") } else { path.into() };
    let body = folders.iter().find_map(|folder| fs::read(folder.join(&file)).ok());
    let status = if body.is_some() { "200 OK" } else { "404 Not Found" };
    let kind = if is_page { "text/html" } else { "application/octet-stream" };
    let body = body.unwrap_or_default();
    let headers =
        format!("Content-Type: {kind}\r\nContent-Length: {}\r\nConnection: close", body.len());
    write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\n\r\n").ok()?;
    stream.write_all(if method == "HEAD" { &[] } else { &body }).ok()
}
