//! An autograder for Gradescope, as its published specification has it: the zip that is uploaded,
//! what it is told of a submission, and the `results.json` that it leaves.

mod archive;
mod metadata;
mod results;

use std::time::Duration;

use bot_arbiter_core::internal::{Limit, parse_duration};
use bot_arbiter_core::{Error, Limits};
use clap::{Args, ValueEnum};

pub(crate) use self::archive::{Archive, CLASS, executable_warning};
pub(crate) use self::metadata::is_late;
pub(crate) use self::results::Results;

/// Gradescope's smallest container.
const MIN_MEMORY_MB: u64 = 384;
const MIN_TIME: Duration = Duration::from_secs(10);

/// The settings of the assignment on Gradescope, which the autograder cannot ask for.
#[derive(Args, Clone, Copy)]
pub(crate) struct Assignment {
    /// The assignment's autograder timeout, which the games are fitted into
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = time)]
    pub(crate) timeout: Duration,

    /// The memory of the assignment's container
    #[arg(long = "memory", value_name = "SIZE", default_value = "768MB", value_parser = memory)]
    pub(crate) memory_mb: u64,

    /// When students see the goals and the games. They always see the checklist
    #[arg(long, value_name = "WHEN", default_value = "visible")]
    pub(crate) visibility: Visibility,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, serde::Serialize)]
#[value(rename_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub(crate) enum Visibility {
    Visible,
    AfterDueDate,
    AfterPublished,
    Hidden,
}

impl Assignment {
    /// The time for the checklist and the games. The rest is for starting the container and
    /// writing the result.
    pub(crate) fn working_time(self) -> Duration {
        self.timeout.mul_f64(0.85)
    }

    /// These settings, as the flags that give them.
    fn flags(self) -> String {
        let visibility = self.visibility.to_possible_value().unwrap_or_default();
        let (seconds, memory) = (self.timeout.as_secs(), self.memory_mb);
        format!("--timeout {seconds}s --memory {memory}MB --visibility {}", visibility.get_name())
    }
}

fn time(text: &str) -> Result<Duration, Error> {
    match parse_duration(text)? {
        time if time < MIN_TIME => {
            Err(Error::User(format!("give at least {}s", MIN_TIME.as_secs())))
        }
        time => Ok(time),
    }
}

fn memory(text: &str) -> Result<u64, Error> {
    let limits = Limits::resolve(false, [&Limit::parse("memory", text, ".".as_ref())?]);
    let enough = limits.memory_mb.filter(|&memory| memory >= MIN_MEMORY_MB);
    enough.ok_or_else(|| Error::User(format!("give at least {MIN_MEMORY_MB}MB")))
}
