//! GTP's framing: a command, and the response that ends at an empty line.

use std::time::Instant;

use bot_arbiter_protocol::MAX_LINE_BYTES;

use crate::bridge::program::Program;

pub(super) struct Session {
    program: Program,
    /// The commands that the program lists.
    commands: Vec<String>,
    /// During a turn, when its move is overdue, if ever.
    turn: Option<Option<Instant>>,
}

impl Session {
    pub(super) fn new(program: Program) -> Self {
        Self { program, commands: Vec::new(), turn: None }
    }

    pub(super) fn program(&self) -> &Program {
        &self.program
    }

    /// Asks the program what it can do, and gives its name. Small programs often lack even these
    /// required commands, and can play all the same.
    pub(super) fn begin_game(&mut self) -> Result<String, String> {
        self.turn = None;
        let name = self.request("name")?.unwrap_or_else(|_| "gtp".into());
        let version = self.request("version")?.unwrap_or_default();
        let commands = self.request("list_commands")?.unwrap_or_default();
        self.commands = commands.split_whitespace().map(Into::into).collect();
        Ok(format!("{name} {version}").trim().into())
    }

    pub(super) fn begin_turn(&mut self, overdue: Option<Instant>) {
        self.turn = Some(overdue);
        self.program.clear_log();
    }

    pub(super) fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// The error `why`, with the program's commands if `command` is not among them.
    pub(super) fn with_commands(&self, command: &str, why: String) -> String {
        match self.commands.is_empty() || self.knows(command) {
            true => why,
            false => format!("{why}. Its commands: {}", self.commands.join(", ")),
        }
    }

    /// The response to a command that must succeed.
    pub(super) fn require(&mut self, command: &str) -> Result<String, String> {
        self.request(command)?.map_err(|why| self.program.failure(&format!("refused ({why})")))
    }

    /// The response to `command`. The inner error is a refusal, after which the program goes on.
    pub(super) fn request(&mut self, command: &str) -> Result<Result<String, String>, String> {
        self.program.ask(command, self.turn.unwrap_or_else(Program::slow_start));
        // Banners and debug prints are no part of a response.
        let mut response = loop {
            let line = self.program.line(None)?;
            if begins_response(&line) {
                break line;
            }
        };
        loop {
            let line = self.program.line(None)?;
            if line.is_empty() {
                break;
            }
            if response.len() + line.len() > MAX_LINE_BYTES {
                let what = format!("wrote a response of over {MAX_LINE_BYTES} bytes");
                return Err(self.program.failure(&what));
            }
            response.extend(["\n", &line]);
        }
        self.program.answered();
        let text = response[1..].trim().to_owned();
        Ok(if response.starts_with('=') { Ok(text) } else { Err(text) })
    }
}

/// Whether `line` begins with a response's mark, and is not a rule such as `=====`.
fn begins_response(line: &str) -> bool {
    line.strip_prefix(['=', '?']).is_some_and(|rest| !rest.starts_with(['=', '?']))
}
