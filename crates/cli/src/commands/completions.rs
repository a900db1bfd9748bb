//! `mopup completions`.

use clap::Command;
use clap_complete::Shell;

/// Print the script that completes mopup's commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mopup completions bash > ~/.local/share/bash-completion/completions/mopup
  mopup completions zsh > \"${fpath[1]}/_mopup\"
  mopup completions fish > ~/.config/fish/completions/mopup.fish")]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, definition: &Command) {
    // Into memory, since the generator panics when its reader has gone.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut public(definition), "mopup", &mut script);
    say!("{}", String::from_utf8_lossy(&script).trim_end());
}

/// The commands that are not hidden. The generator would offer the others too.
fn public(all: &Command) -> Command {
    Command::new("mopup")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments().cloned())
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()).cloned())
}
