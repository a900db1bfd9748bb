//! Commands that make, land, sweep and restore worktrees.

mod land;
mod progress;
mod restore;
mod review;
mod sweep;
mod worktree;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Make, register, finish, land or abandon a worktree
    #[command(subcommand, after_help = "Example:\n  cd \"$(mopup worktree new api)\"")]
    Worktree(worktree::Command),
    Sweep(sweep::Args),
    Review(review::Args),
    Restore(restore::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Worktree(command) => command.run(context),
            Self::Sweep(args) => sweep::run(context, &args),
            Self::Review(args) => review::run(context, &args),
            Self::Restore(args) => restore::run(context, &args).map(|()| ExitCode::SUCCESS),
        }
    }
}

/// Does each of `items`. One that fails is reported, and the rest go on.
fn each<T>(items: impl IntoIterator<Item = T>, act: impl FnMut(T) -> Result<()>) -> ExitCode {
    let failures = items.into_iter().map(act).filter_map(Result::err);
    crate::exit_code(failures.inspect(crate::output::error).count() > 0)
}
