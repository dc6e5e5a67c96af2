//! The lines that pass between the arbiter and an engine.

use bot_arbiter_core::Inert;
use bot_arbiter_protocol::internal::{EngineLine, LineBuffer, read_ask, write_line};
use bot_arbiter_protocol::{Choice, Engine, Ready, Reply, Reporter, Request, Start, Turn, serve};

use crate::game::search_info::SearchInfo;
use crate::mistake::Mistake;
use crate::trace::Trace;

/// An engine's output: its framing, what each line is, and the diagnosis of what is no reply.
pub fn replies(bytes: &[u8]) {
    let (mut buffer, mut lines) = (LineBuffer::default(), Vec::new());
    for mut piece in bytes.chunks(1 + bytes.len() % 61) {
        while buffer.fill(&mut piece).unwrap() > 0 {
            while let Some(line) = buffer.next_line().unwrap() {
                lines.push(line.to_vec());
            }
        }
    }
    lines.push(buffer.pending().to_vec());
    assert!(lines.iter().eq(bytes.split(|&byte| byte == b'\n')), "framing changed the lines");
    lines.iter().for_each(|line| reply(line));

    let text = String::from_utf8_lossy(bytes);
    assert!(!Inert(&text).to_string().contains(char::is_control));
    if let Some(trace) = Trace::find(&text) {
        assert!(text.contains(trace.summary));
        trace.abridged("");
    }
}

fn reply(line: &[u8]) {
    let heard = EngineLine::from_line(line);
    read_ask(line);
    let mut info = SearchInfo::default();
    info.update(line);
    let stored = serde_json::to_string(&info).unwrap();
    assert!(serde_json::from_str::<SearchInfo>(&stored).is_ok(), "a record could not hold it");
    // The space keeps the line off the fast path.
    assert_eq!(
        heard,
        EngineLine::from_line(&[line, b" "].concat()),
        "the fast path is not serde's"
    );
    if let EngineLine::Reply(reply) = &heard {
        let mut written = Vec::new();
        write_line(&mut written, reply);
        assert_eq!(EngineLine::from_line(written.trim_ascii_end()), heard);
        assert_eq!(Mistake::in_unfinished(line, false), Some(Mistake::NoNewline));
    } else {
        Mistake::in_line(line, &heard, &|text| text == "a1");
        Mistake::in_unfinished(line, false);
    }
}

/// An engine that keeps its turns, and answers each with the last move played.
#[derive(Default)]
struct Echo(Vec<Turn>);

impl Engine for Echo {
    fn start(&mut self, _: &Start) -> Result<Ready, String> {
        Ok(Ready::default())
    }

    fn turn(&mut self, turn: &Turn, _: &mut Reporter<'_>) -> Result<Choice, String> {
        self.0.push(turn.clone());
        Ok(turn.played.last().cloned().map_or(Choice::Resign, Choice::Move))
    }
}

/// An engine's input. The fast paths must read and write what serde does.
pub fn requests(bytes: &[u8]) {
    let (mut echo, mut output) = (Echo::default(), Vec::new());
    serve(&mut echo, bytes, &mut output).unwrap();

    let lines = bytes.split_inclusive(|&byte| byte == b'\n').map(String::from_utf8_lossy);
    let turns = lines.filter_map(|line| match Request::parse(&line) {
        Ok(Request::Turn(turn)) => Some(turn),
        _ => None,
    });
    assert_eq!(echo.0, turns.collect::<Vec<_>>());
    for turn in echo.0 {
        let mut quick = Vec::new();
        turn.write_line(&mut quick);
        assert_eq!(quick, by_serde(&Request::Turn(turn)));
    }
    for line in output.split_inclusive(|&byte| byte == b'\n') {
        assert_eq!(line, by_serde(&serde_json::from_slice::<Reply>(line).unwrap()));
    }
}

fn by_serde(message: &impl serde::Serialize) -> Vec<u8> {
    let mut line = Vec::new();
    write_line(&mut line, message);
    line
}
