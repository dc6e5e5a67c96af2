//! `arbiter doctor`: which protections hold on this machine.

use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::examine;
use clap::Args;
use serde_json::json;

use crate::terminal::{self, Console, GREEN, RED, print};

/// Try each protection, and say what holds on this machine
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter doctor")]
pub(crate) struct Doctor {
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Doctor {
    pub(super) fn run(self) -> Result<ExitCode> {
        let protections = examine(&terminal::host(Console::Plain)?)?;
        let sound = protections.iter().all(|protection| protection.holds);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.json {
            print(json!({"holds": sound, "cores": cores, "protections": protections}))?;
        } else {
            for protection in &protections {
                print(match &protection.problem {
                    None => format!("{GREEN}ok  {GREEN:#}  {}", protection.title),
                    Some(why) => {
                        format!("{RED}FAIL{RED:#}  {}\n      {}", protection.title, Inert(why))
                    }
                })?;
            }
            let verdict =
                if sound { "Every protection holds" } else { "Some protections are missing" };
            print(format_args!("\n{verdict}. Cores available for games: {cores}."))?;
        }
        Ok(if sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
