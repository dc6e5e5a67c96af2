//! `arbiter new` and `arbiter new-game`: writing a starter into a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::Error;
use bot_arbiter_core::internal::on_path;
use bot_arbiter_engines::internal::{GameStarter, Starter};
use clap::Args;

use crate::human::HUMAN;
use crate::report::words::{show_argument, show_path};
use crate::terminal::{print, warn};

/// Write a working engine to make your own, in one of eight languages
#[derive(Args)]
#[command(after_help = "Example:\n  arbiter new python mybot")]
pub(crate) struct New {
    #[arg(value_parser = starter, help = format!("One of {}", languages()))]
    language: &'static Starter,
    /// Where to write it. The folder is made if need be, and no file is ever overwritten
    folder: PathBuf,
}

impl New {
    pub(super) fn run(self) -> Result<()> {
        let Self { language: starter, folder } = self;
        write_folder(&folder, starter.files, starter.tools)?;
        let engine = argument(&folder);
        Ok(print(format_args!(
            "Wrote a {} engine that plays at random. Make it yours in {}, in {}.\n\n\
             Next:\n  arbiter check hex {engine}\n  arbiter match hex {engine} builtin:random",
            starter.language,
            starter.function,
            show_path(&folder.join(starter.source)),
        ))?)
    }
}

/// Write the rules of a game to make your own, in Python
#[derive(Args)]
#[command(
    after_help = "Example:\n  arbiter new-game mygame\n  arbiter new-game dicegame --like pig"
)]
pub(crate) struct NewGame {
    /// Where to write it. The folder is made if need be, and no file is ever overwritten
    folder: PathBuf,

    #[arg(long, value_name = "NAME", value_parser = game, default_value = GameStarter::ALL[0].name)]
    #[arg(help = format!("The example to begin from: {}", games()))]
    like: &'static GameStarter,
}

impl NewGame {
    pub(super) fn run(self) -> Result<()> {
        write_folder(&self.folder, self.like.files, &["python3"])?;
        let game = argument(&self.folder);
        Ok(print(format_args!(
            "Wrote the rules of {}. Make them your game's in {}.\n\n\
             Next:\n  arbiter check-game {game}\n  arbiter play {game} human builtin:random",
            self.like.title,
            show_path(&self.folder.join("rules.py")),
        ))?)
    }
}

/// Writes `files` unless one is in the way, and warns of the `tools` that are not installed.
fn write_folder(folder: &Path, files: &[(&str, &str)], tools: &[&str]) -> Result<(), Error> {
    refuse_to_overwrite(folder, files)?;
    for (name, text) in files {
        let path = folder.join(name);
        create(&path, text).map_err(|error| {
            let path = show_path(&path);
            Error::User(format!("cannot write {path}: {error}. Choose another folder"))
        })?;
    }
    for tool in tools.iter().filter(|tool| on_path(tool).is_none()) {
        warn(&format!("{tool} is not on your PATH. Install it first."));
    }
    Ok(())
}

fn languages() -> String {
    Starter::ALL.iter().map(|starter| starter.language).collect::<Vec<_>>().join(", ")
}

fn starter(language: &str) -> Result<&'static Starter, String> {
    Starter::find(language).ok_or_else(|| {
        format!("the starters are {}. For any other language, see protocol.md", languages())
    })
}

fn games() -> String {
    let described = |game: &GameStarter| format!("{} ({})", game.name, game.shows);
    GameStarter::ALL.iter().map(described).collect::<Vec<_>>().join(", ")
}

fn game(name: &str) -> Result<&'static GameStarter, String> {
    GameStarter::find(name).ok_or_else(|| format!("the examples are {}", games()))
}

/// Fails if anything stands where a file, or a folder above it, must go.
fn refuse_to_overwrite(folder: &Path, files: &[(&str, &str)]) -> Result<(), Error> {
    for (name, _) in files {
        let file = folder.join(name);
        // Unlike `exists`, this sees a link that leads nowhere.
        let blocks =
            |path: &&Path| path.symlink_metadata().is_ok() && (*path == file || !path.is_dir());
        if let Some(path) = file.ancestors().find(blocks) {
            return Err(Error::User(format!(
                "{} already exists, so nothing was written. Move it, or choose another folder",
                show_path(path)
            )));
        }
    }
    Ok(())
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}

/// The folder as a shell word that cannot be taken for a flag, or for a built-in name.
fn argument(folder: &Path) -> String {
    let name = folder.to_string_lossy();
    let ambiguous = name.starts_with('-')
        || name.contains(':')
        || name == HUMAN
        || bot_arbiter_games::about(&name).is_ok();
    let path = if ambiguous { Path::new(".").join(folder) } else { folder.into() };
    show_argument(&path)
}
