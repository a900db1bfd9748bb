//! Commands for tools that have no hooks.

mod pre_commit;
mod run;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Error, Result};

#[derive(Subcommand)]
pub enum Command {
    Run(run::Args),
    PreCommit(pre_commit::Args),
    /// Keeps the session of a program under `mopup run`, which starts this.
    #[command(hide = true)]
    RunWatcher {
        session: String,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Run(args) => Ok(run::run(&args)),
            Self::PreCommit(args) => pre_commit::run(context, &args),
            Self::RunWatcher { session } => run::watch(&session),
        }
    }

    /// For when `fault` leaves mopup with no [`Context`]. It stops neither a commit nor a program.
    pub fn run_despite(&self, fault: Error) -> Result<ExitCode> {
        match self {
            Self::Run(args) => Ok(run::run(args)),
            Self::PreCommit(args) if args.is_check() => Ok(pre_commit::let_through(&fault)),
            Self::PreCommit(_) | Self::RunWatcher { .. } => Err(fault),
        }
    }
}
