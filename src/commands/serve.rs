//! `arbiter serve`: a term's ladder, to which students upload.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use bot_arbiter_core::internal::{LadderService, Tournament};
use bot_arbiter_core::{Error, Execution, Inert};
use clap::Args;

use super::running;
use crate::bundled::Engines;
use crate::terminal::{self, Console};
use crate::web::{self, PublicUrl, ServeArguments, Server};

const EXAMPLES: &str = "\
Examples:
  arbiter serve ladder.toml --out ladder
  arbiter serve ladder.toml --out ladder --port 8400 --url https://cs.example.edu/ladder/";

/// Run a ladder: students upload by a private link, and see where they stand
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Serve {
    /// The tournament file, with format = "ladder" and a roster
    file: PathBuf,

    /// The ladder's folder; one that holds a ladder is continued
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How many games to play at once [default: as many as there are cores for]
    #[arg(long, value_name = "N", value_parser = running::jobs)]
    jobs: Option<NonZero<usize>>,

    #[command(flatten)]
    serving: ServeArguments,

    /// The address at which a proxy offers this server, which links then begin with
    #[arg(long, value_name = "URL")]
    url: Option<PublicUrl>,
}

impl Serve {
    pub(super) fn run(self) -> Result<()> {
        let host = terminal::host(Console::Plain)?;
        let class = Tournament::read(&self.file, &host)?;
        let out = self.out.or(class.out.clone()).ok_or_else(|| {
            Error::User("give --out the folder that is to keep the ladder all term".into())
        })?;
        let host = class.host_for_builds(host);
        let observers =
            running::start_observers(class.observers.iter().map(|it| (it, &*class.dir)), &host)?;
        let mut execution = Execution::default();
        (execution.jobs, execution.keep_logs) = (self.jobs.or(class.jobs), class.keep_logs);
        execution.observers = Some(&observers);
        let service = LadderService::open(class, &out, &Engines, &host)?;
        for member in service.members().members.iter().filter(|member| member.has_left) {
            let name = Inert(&member.name);
            terminal::warn(&format!("{name} is no longer on the roster, so their link is shut"));
        }
        let server = Server::bind_as_before(&self.serving, service.members().port, self.url)?;
        web::ladder::serve(server, service, &out, execution, host.interrupt())
    }
}
