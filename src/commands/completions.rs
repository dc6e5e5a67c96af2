//! `arbiter completions`: a script that teaches a shell the subcommands and their flags.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::terminal::print;

const EXAMPLES: &str = "\
Example:
  arbiter completions bash > arbiter.bash

To load them in every shell, add a line to its start-up file:
  ~/.bashrc                   eval \"$(arbiter completions bash)\"
  ~/.zshrc, after compinit    source <(arbiter completions zsh)
  ~/.config/fish/config.fish  arbiter completions fish | source
  PowerShell's $PROFILE       arbiter completions powershell | Out-String | Invoke-Expression
  ~/.config/elvish/rc.elv     eval (arbiter completions elvish | slurp)";

/// Print a script that makes Tab complete subcommands and flags
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Completions {
    /// The shell that is to read it
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, root: &Command) -> Result<()> {
        // The generators would offer hidden subcommands too.
        let shown = root.get_subcommands().filter(|command| !command.is_hide_set());
        let mut offered =
            Command::new("arbiter").version(env!("CARGO_PKG_VERSION")).subcommands(shown);
        // They also panic if they cannot write.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut offered, root.get_name(), &mut script);
        let mut script = String::from_utf8_lossy(&script).into_owned();
        if self.shell == Shell::Zsh {
            // With two colons before a list of words, zsh would complete no flag in their place.
            script = script.replace("\n'*::", "\n'*:");
        }
        Ok(print(script.trim())?)
    }
}
