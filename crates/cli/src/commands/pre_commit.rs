//! `mopup pre-commit`.

use std::process::ExitCode;

use mopup_core::{Context, Error, Result, collisions};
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

impl Args {
    pub fn is_check(&self) -> bool {
        !self.install && !self.remove
    }
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    if args.is_check() {
        return Ok(check(context).unwrap_or_else(|fault| let_through(&fault)));
    }
    let checkout = crate::here::require_checkout()?;
    if args.install {
        let hook = Setup::begin(context, false)?.install_git_hook(&checkout)?;
        say!("{} now runs `mopup pre-commit` first.", short_path(context, &hook));
        if !hook.starts_with(&checkout.common_dir) && !hook.starts_with(&checkout.root) {
            say!("That holds for every repository whose hooks are in that folder.");
        }
    } else {
        let hook = git_hook::path(&checkout)?;
        match Setup::begin(context, false)?.remove_git_hook(&hook)? {
            true => say!("Took mopup out of {}", short_path(context, &hook)),
            false => say!("mopup is not in {}", short_path(context, &hook)),
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn check(context: &Context) -> Result<ExitCode> {
    let denial = collisions::before_commit(context, &crate::here::require_checkout()?)?;
    denial.iter().for_each(|denial| output::error(&denial.message));
    Ok(output::exit_code(denial.is_some()))
}

/// Exit code 1 would refuse the commit, which a fault of ours must not.
pub fn let_through(fault: &Error) -> ExitCode {
    output::warning(format!("the commit is not checked: {fault}"));
    ExitCode::SUCCESS
}
