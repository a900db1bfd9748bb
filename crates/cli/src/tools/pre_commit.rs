//! `mopup pre-commit`.

use std::process::ExitCode;

use mopup_core::checkout::Checkout;
use mopup_core::{Context, Error, Result, guard};
use mopup_install::{Setup, git_hook};

use crate::output::{self, short_path};

/// Refuse a commit that holds a live neighbour's files, as git's pre-commit hook
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup pre-commit --install")]
pub struct Args {
    /// Have git run this before each commit here. An existing hook keeps running
    #[arg(long, conflicts_with = "remove")]
    install: bool,
    /// Undo --install
    #[arg(long)]
    remove: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let checkout = Checkout::containing(&crate::current_dir()?)
        .ok_or_else(|| Error::Usage("this is not a git repository".into()))?;
    if args.install {
        let hook = Setup::begin(context, false)?.install_git_hook(&checkout)?;
        say!("{} now runs `mopup pre-commit` first.", short_path(context, &hook));
        if !hook.starts_with(&checkout.common_dir) && !hook.starts_with(&checkout.root) {
            say!("That holds for every repository whose hooks are in that folder.");
        }
    } else if args.remove {
        let hook = git_hook::path(&checkout)?;
        match Setup::begin(context, false)?.remove_git_hook(&hook)? {
            true => say!("Took mopup out of {}", short_path(context, &hook)),
            false => say!("mopup is not in {}", short_path(context, &hook)),
        }
    } else if let Some(denial) = context.or_warn(guard::before_commit(context, &checkout)).flatten()
    {
        // A fault of ours has become a warning, and stops no commit.
        output::error(&denial.message);
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
