//! `arbiter doctor`: which protections hold on this machine.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use bot_arbiter_core::Inert;
use bot_arbiter_core::internal::{Examination, Walls, examine};
use clap::Args;
use serde_json::json;

use crate::terminal::{self, Console, GREEN, RED, print};

/// Try each protection, and say what holds on this machine
#[derive(Args)]
#[command(after_help = "Examples:\n  arbiter doctor\n  arbiter doctor /scratch/runs")]
pub(crate) struct Doctor {
    /// Where your runs go, or will: the sandbox is tried there [default: the current folder]
    folder: Option<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Doctor {
    /// The folder to try: the nearest to the one named that exists. With none named, it is this one
    /// if that can be written.
    fn folder(&self) -> PathBuf {
        let named =
            std::path::absolute(self.folder.as_deref().unwrap_or(".".as_ref())).unwrap_or_default();
        let nearest = named.ancestors().find(|folder| folder.is_dir()).unwrap_or(&named);
        let will_do = self.folder.is_some() || tempfile::tempfile_in(nearest).is_ok();
        if will_do { nearest.into() } else { std::env::temp_dir() }
    }

    pub(super) fn run(self) -> Result<ExitCode> {
        let folder = self.folder();
        let Examination { walls, protections, .. } =
            examine(&folder, &terminal::host(Console::Plain)?)?;
        let gaps = walls.clone().map(Walls::gaps).unwrap_or_default();
        let sound = protections.iter().all(|protection| protection.holds);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        if self.json {
            print(
                json!({"holds": sound, "cores": cores, "protections": protections, "folder": folder.to_string_lossy(), "walls": walls.as_ref().ok(), "problem": walls.as_ref().err(), "gaps": gaps}),
            )?;
        } else {
            for protection in &protections {
                print(match &protection.problem {
                    None => format!("{GREEN}ok  {GREEN:#}  {}", protection.title),
                    Some(why) => {
                        format!("{RED}FAIL{RED:#}  {}\n      {}", protection.title, Inert(why))
                    }
                })?;
            }
            let place = folder.to_string_lossy();
            print(match &walls {
                Ok(walls) => format!(
                    "\nThe sandbox is {}, with seccomp. It was tried in {}.",
                    walls.title(),
                    Inert(&place)
                ),
                Err(why) => why.lines().map(|line| format!("\n{}", Inert(line))).collect(),
            })?;
            for gap in gaps {
                print(format_args!("An engine can still {}.", gap.title))?;
            }
            let verdict =
                if sound { "Every protection holds" } else { "Some protections are missing" };
            print(format_args!("\n{verdict}. Cores available for games: {cores}."))?;
        }
        Ok(if sound { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
