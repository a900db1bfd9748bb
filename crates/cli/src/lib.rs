//! The `mopup` command: arguments and rendering. The logic is in the other crates.

mod help;
mod here;
#[macro_use]
mod output;
mod period;
mod progress;

mod lookback;
mod prose;
mod setup;
mod trees;

mod commands;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use mopup_core::{Context, Error, IoResultExt, Result, sandbox};

use crate::commands::{Command, StatusFlags};

const EXAMPLES: &str =
    "With no command, mopup is `mopup status`. `mopup help COMMAND` tells more of one.

Examples:
  mopup init      # register the hooks
  mopup           # what is going on, and what to do
  mopup doctor    # look for silent traps";

/// Keeps many coding agents on one machine from losing work, leaking processes or forgetting worktrees.
#[derive(Parser)]
#[command(name = "mopup", version, after_help = EXAMPLES)]
struct Cli {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", global = true)]
    directory: Option<PathBuf>,
    #[command(flatten)]
    status: StatusFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

pub fn main() -> ExitCode {
    let matches = help::by_task(Cli::command()).get_matches();
    run(Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())).unwrap_or_else(
        |error| {
            output::error(&error);
            ExitCode::from(if matches!(error, Error::Usage(_)) { 2 } else { 1 })
        },
    )
}

fn run(cli: Cli) -> Result<ExitCode> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory).cannot("enter", directory)?;
    }
    let command = match cli.command {
        None => Command::Status(cli.status),
        Some(command) if cli.status == StatusFlags::default() => command,
        Some(_) => return Err(Error::Usage("a command's flags go after its name".into())),
    };
    let context = match Context::from_env() {
        Ok(context) => context,
        Err(fault) => return command.run_despite(fault),
    };
    let result =
        command.run(&context, Cli::command).map_err(|it| sandbox::advise(it, &context.dirs.state));
    let failure = result.as_ref().err().map(Error::to_string).unwrap_or_default();
    let problems = context.settings_problems().into_iter().map(|problem| problem.to_string());
    problems
        .chain(context.take_warnings())
        .filter(|warning| !failure.contains(warning))
        .for_each(output::warning);
    result
}
