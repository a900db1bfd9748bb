//! Commands that read and change claims.

mod claim;
mod list;
pub mod machines;
mod release;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::collisions::compare;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    Claims(list::Args),
    Claim(claim::Args),
    Release(release::Args),
    /// Finds what finished commands wrote. The claim poster starts this.
    #[command(hide = true)]
    CompareCheckouts {
        queue: char,
    },
    /// Keeps the copy of other machines' claims fresh. The hooks start this.
    #[command(hide = true)]
    KeepBoard,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Claims(args) => list::run(context, &args)?,
            Self::Claim(args) => claim::run(context, &args)?,
            Self::Release(args) => release::run(context, &args)?,
            Self::CompareCheckouts { queue } => log_faults(context, compare::work(context, queue)),
            Self::KeepBoard => log_faults(context, mopup_board::run_keeper(context)),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn log_faults(context: &Context, result: Result<()>) {
    context.or_warn(result);
    crate::log_warnings(context, None);
}
