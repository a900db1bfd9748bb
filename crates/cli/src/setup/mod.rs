//! Commands that install and remove mopup.

mod init;
mod policy;
mod uninstall;

use std::process::ExitCode;

use clap::Subcommand;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mopup_base::text::clean;
use mopup_core::config::Policy;
use mopup_core::{Context, Error, Result};
use mopup_install::{Change, Scope, Setup, Unwritable};

use crate::output::short_path;

#[derive(Subcommand)]
pub enum Command {
    Init(init::Args),
    Uninstall(uninstall::Args),
    Policy(policy::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Init(args) => init::run(context, &args),
            Self::Uninstall(args) => uninstall::run(context, &args),
            Self::Policy(args) => policy::run(context, &args),
        }
    }
}

fn describe(policy: Policy) -> &'static str {
    match policy {
        Policy::OneFolder => "agents share one folder, and may make no worktree",
        Policy::Worktrees => "agents may not change the main checkout on its default branch",
        Policy::Either => "agents may work in the main checkout or in worktrees",
    }
}

fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    let values = Policy::ALL.map(|policy| PossibleValue::new(policy.name()).help(describe(policy)));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Policy>())
}

/// The repository that the command runs in. `otherwise` is the advice for when there is none.
fn require_repository(otherwise: &str) -> Result<Scope> {
    let folder = crate::current_dir()?;
    Scope::repository_at(&folder)
        .ok_or_else(|| crate::outside_repository(&folder, &format!("go to one, or {otherwise}")))
}

/// Makes the planned changes and lists them.
fn commit(context: &Context, setup: &mut Setup) -> Result<()> {
    match setup.commit() {
        Ok(changes) => {
            print_changes(context, &changes, setup.is_rehearsal());
            Ok(())
        }
        Err(Unwritable { error, snippet: None }) => Err(error),
        Err(Unwritable { error, snippet: Some(snippet) }) if snippet.is_empty() => {
            Err(Error::Failed(format!(
                "{error}. Take mopup's Worktree entries out of it by hand, then run this again"
            )))
        }
        Err(Unwritable { error, snippet: Some(snippet) }) => {
            say!("{}", snippet.lines().map(clean).collect::<Vec<_>>().join("\n"));
            Err(Error::Failed(format!(
                "{error}. Nothing was changed. Paste the entries above into it, in place of any of mopup's, then run this again"
            )))
        }
    }
}

fn print_changes(context: &Context, changes: &[Change], rehearsal: bool) {
    for change in changes {
        let (done, planned) = match (&change.before, &change.after) {
            (None, _) => ("Created", "Would create"),
            (_, None) => ("Removed", "Would remove"),
            _ => ("Changed", "Would change"),
        };
        say!("{} {}", if rehearsal { planned } else { done }, short_path(context, &change.path));
        if let Some(backup) = &change.backup {
            say!("  backup: {}", short_path(context, backup));
        }
    }
}
