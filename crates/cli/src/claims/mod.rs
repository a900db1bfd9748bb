//! Commands that read and change the board.

mod claim;
mod list;
mod release;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::claims::compare;
use mopup_core::journal::Entry;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    Claims(list::ClaimsArgs),
    Claim(claim::ClaimArgs),
    Release(release::ReleaseArgs),
    /// Finds what finished commands wrote. The claim poster starts this.
    #[command(hide = true)]
    CompareCheckouts {
        queue: char,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Claims(args) => list::run(context, &args)?,
            Self::Claim(args) => claim::run(context, &args)?,
            Self::Release(args) => release::run(context, &args)?,
            Self::CompareCheckouts { queue } => {
                context.or_warn(compare::work(context, queue));
                // Nobody reads a detached worker's stderr.
                context
                    .take_warnings()
                    .into_iter()
                    .for_each(|warning| context.log(Entry::new("fault", warning)));
            }
        }
        Ok(ExitCode::SUCCESS)
    }
}
