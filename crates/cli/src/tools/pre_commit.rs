//! `mopup pre-commit`.

use std::process::ExitCode;

use mopup_core::checkout::Checkout;
use mopup_core::{Context, Error, Result, guard};

use crate::output;

/// Refuse a commit that holds a live neighbour's files, as git's pre-commit hook
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup pre-commit --install")]
pub struct Args {}

pub fn run(context: &Context, _args: &Args) -> Result<ExitCode> {
    let checkout = Checkout::containing(&crate::current_dir()?)
        .ok_or_else(|| Error::Usage("this is not a git repository".into()))?;
    // A fault of ours is told of, and stops no commit.
    let Some(denial) = context.or_warn(guard::before_commit(context, &checkout)).flatten() else {
        return Ok(ExitCode::SUCCESS);
    };
    output::error(&denial.message);
    Ok(ExitCode::FAILURE)
}
