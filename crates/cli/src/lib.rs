//! The `mopup` command: arguments and rendering. The logic is in the other crates.

#[macro_use]
mod output;

mod agents;
mod claims;
mod look;
mod man;
mod processes;
mod setup;
mod tools;
mod worktrees;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use mopup_base::journal::Entry;
use mopup_base::text::quote_path;
use mopup_core::{Context, Error, IoResultExt, Result};
use mopup_git::Checkout;

const EXAMPLES: &str = "With no command, mopup is `mopup status`.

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
    status: look::StatusFlags,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Look(look::Command),
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Claims(claims::Command),
    #[command(flatten)]
    Processes(processes::Command),
    #[command(flatten)]
    Agents(agents::Command),
    #[command(flatten)]
    Worktrees(worktrees::Command),
    Man(man::Args),
    #[command(flatten)]
    Tools(tools::Command),
}

pub fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|error| {
        output::error(&error);
        ExitCode::from(if matches!(error, Error::Usage(_)) { 2 } else { 1 })
    })
}

fn run(cli: Cli) -> Result<ExitCode> {
    if let Some(directory) = &cli.directory {
        std::env::set_current_dir(directory).cannot("enter", directory)?;
    }
    let command = match cli.command {
        None => Command::Look(look::Command::Status(cli.status)),
        Some(command) if cli.status == look::StatusFlags::default() => command,
        Some(_) => return Err(Error::Usage("a command's flags go after its name".into())),
    };
    let context = match (Context::from_env(), &command) {
        (Err(fault), Command::Tools(command)) => return command.run_despite(fault),
        (context, _) => context?,
    };
    let result = match command {
        Command::Look(command) => command.run(&context),
        Command::Setup(command) => command.run(&context),
        Command::Claims(command) => command.run(&context),
        Command::Processes(command) => command.run(&context),
        Command::Agents(command) => command.run(&context),
        Command::Worktrees(command) => command.run(&context),
        Command::Man(args) => man::run(&args),
        Command::Tools(command) => command.run(&context),
    };
    let failure = result.as_ref().err().map(Error::to_string).unwrap_or_default();
    let problems = context.settings_problems().into_iter().map(|problem| problem.to_string());
    problems
        .chain(context.take_warnings())
        .filter(|warning| !failure.contains(warning))
        .for_each(output::warning);
    result
}

fn exit_code(has_failed: bool) -> ExitCode {
    if has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// For a detached process, whose stderr nobody reads.
fn log_warnings(context: &Context, session: Option<&str>) {
    for warning in context.take_warnings() {
        let session = session.map(str::to_owned);
        context.log(Entry { session, ..Entry::new("fault", warning) });
    }
}

/// The folder that the command runs in, with its links resolved.
fn current_dir() -> Result<PathBuf> {
    Ok(mopup_base::paths::resolve(&std::env::current_dir().cannot("find", ".".as_ref())?))
}

/// The checkout that the command runs in.
fn require_checkout() -> Result<Checkout> {
    let folder = current_dir()?;
    Checkout::containing(&folder).ok_or_else(|| outside_repository(&folder, "name one with -C"))
}

fn outside_repository(folder: &Path, advice: &str) -> Error {
    Error::Failed(format!("{} is not in a git repository; {advice}", quote_path(folder)))
}
