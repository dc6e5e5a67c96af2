//! `arbiter man`: the help of every subcommand, as manual pages.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bot_arbiter_core::Error;
use clap::{Args, Command};
use clap_mangen::Man as Renderer;
use clap_mangen::roff::{Roff, roman};

use crate::report::words::show_path;
use crate::terminal::print;

const EXAMPLES: &str = "\
Examples:
  arbiter man > arbiter.1
  arbiter man --to ~/.cargo/share/man/man1";

const EXIT_STATUS: [[&str; 2]; 3] = [
    ["0", "The command finished, whoever won or faulted."],
    ["1", "A check or a verification failed, or this machine did."],
    ["2", "Something that it was given is wrong. The message says what."],
];

/// Print the manual page, or write one for each subcommand
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Man {
    /// Write arbiter.1, arbiter-match.1 and the rest into this folder, replacing any that are there
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,
}

impl Man {
    pub(super) fn run(self, root: Command) -> Result<()> {
        let mut root = root.disable_help_subcommand(true);
        root.build();
        let Some(dir) = &self.to else { return Ok(print(whole_page(&root)?.trim_end())?) };
        let commands = command_tree(&root);
        write_pages(&commands, dir).map_err(|cause| {
            let dir = show_path(dir);
            Error::User(format!("cannot write in {dir}: {cause}. Choose another folder"))
        })?;
        Ok(print(format_args!("Wrote {} pages in {}", commands.len(), show_path(dir)))?)
    }
}

/// `command` and every subcommand below it that is not hidden, parents first.
pub(super) fn command_tree(command: &Command) -> Vec<&Command> {
    [command].into_iter().chain(children(command).flat_map(command_tree)).collect()
}

fn children(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|child| !child.is_hide_set())
}

fn write_pages(commands: &[&Command], dir: &Path) -> io::Result<()> {
    fs::create_dir_all(dir)?;
    commands.iter().try_for_each(|command| {
        let page = Page::of(command);
        fs::write(dir.join(page.man.get_filename()), tidy(&page.alone()?))
    })
}

/// The page of `root`, with a section for each subcommand in place of a page of its own.
fn whole_page(root: &Command) -> io::Result<String> {
    let top = Page::of(root);
    let mut text = top.head()? + &top.body()? + &top.examples() + &exit_status();
    for command in &command_tree(root)[1..] {
        let page = Page::of(command);
        let name = command.get_bin_name().unwrap_or_default().to_uppercase();
        text += &Roff::new().control("SH", [name.as_str()]).to_roff();
        text += &(page.body()? + &page.examples()).replace("\n.SH ", "\n.SS ");
    }
    Ok(tidy(&text))
}

/// Keeps one copy of the roff preamble that defines `\*(Aq`, which every rendered part repeats.
fn tidy(text: &str) -> String {
    let preamble = Roff::new().render();
    preamble.clone() + &text.replace(&preamble, "")
}

fn exit_status() -> String {
    let mut roff = Roff::new();
    roff.control("SH", ["EXIT STATUS"]);
    for [status, meaning] in EXIT_STATUS {
        roff.control("TP", []).text([roman(status)]).text([roman(meaning)]);
    }
    roff.render()
}

/// The parts of one command's page, in roff.
struct Page<'a> {
    command: &'a Command,
    man: Renderer,
}

type Part = fn(&Renderer, &mut dyn Write) -> io::Result<()>;

impl<'a> Page<'a> {
    fn of(command: &'a Command) -> Self {
        // The usage of --help is shorter than a list of every flag.
        let usage = command.clone().render_usage().to_string().replacen("Usage: ", "", 1);
        let title = command.get_display_name().unwrap_or(command.get_name()).to_uppercase();
        let man = Renderer::new(command.clone().override_usage(usage))
            .title(title)
            // Left empty, it would let the arguments after it slip forward.
            .date(r#""""#)
            .source(concat!("arbiter ", env!("CARGO_PKG_VERSION")));
        Self { command, man }
    }

    fn alone(&self) -> io::Result<String> {
        let mut text = self.head()? + &self.body()?;
        if children(self.command).next().is_some() {
            text += &self.render(&[Renderer::render_subcommands_section])?;
        }
        Ok(text + &self.examples() + &exit_status())
    }

    fn head(&self) -> io::Result<String> {
        self.render(&[Renderer::render_title, Renderer::render_name_section])
    }

    fn body(&self) -> io::Result<String> {
        self.render(&[
            Renderer::render_synopsis_section,
            Renderer::render_description_section,
            Renderer::render_options_section,
        ])
    }

    fn render(&self, parts: &[Part]) -> io::Result<String> {
        let mut bytes = Vec::new();
        parts.iter().try_for_each(|part| part(&self.man, &mut bytes))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    /// The EXAMPLES section: the command's `after_help`, with its line breaks kept.
    fn examples(&self) -> String {
        let text = self.command.get_after_help().map(ToString::to_string).unwrap_or_default();
        let mut roff = Roff::new();
        roff.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in text.lines().skip(1) {
            roff.text([roman(line.strip_prefix("  ").unwrap_or(line))]);
        }
        roff.control("fi", []).render()
    }
}
