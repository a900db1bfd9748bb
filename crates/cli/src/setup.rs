//! What `init`, `policy` and `uninstall` share.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mopup_base::Problem;
use mopup_base::text::clean;
use mopup_core::config::Policy;
use mopup_core::{Context, Result, failure};
use mopup_install::{Change, Scope, Setup, Unwritable};

use crate::output::short_path;

pub fn describe(policy: Policy) -> &'static str {
    match policy {
        Policy::OneFolder => "agents share one folder, and may make no worktree",
        Policy::Worktrees => "agents may not change the main checkout on its default branch",
        Policy::Either => "agents may work in the main checkout or in worktrees",
    }
}

pub fn policy_parser() -> impl TypedValueParser<Value = Policy> {
    let values = Policy::ALL.map(|policy| PossibleValue::new(policy.name()).help(describe(policy)));
    PossibleValuesParser::new(values).try_map(|name| name.parse::<Policy>())
}

/// The repository that the command runs in. `otherwise` is the advice for when there is none.
pub fn require_repository(otherwise: &str) -> Result<Scope> {
    let folder = crate::here::current_dir()?;
    Scope::repository_at(&folder).ok_or_else(|| {
        Problem::NoRepository(folder.to_path_buf()).advise(&format!("go to one, or {otherwise}"))
    })
}

/// Makes the planned changes and lists them.
pub fn commit(context: &Context, setup: &mut Setup) -> Result<()> {
    match setup.commit() {
        Ok(changes) => {
            print_changes(context, &changes, setup.is_rehearsal());
            Ok(())
        }
        Err(Unwritable { error, snippet: None }) => Err(error),
        Err(Unwritable { error, snippet: Some(snippet) }) if snippet.is_empty() => Err(failure!(
            "{error}. Take mopup's Worktree entries out of it by hand, then run this again"
        )),
        Err(Unwritable { error, snippet: Some(snippet) }) => {
            say!("{}", snippet.lines().map(clean).collect::<Vec<_>>().join("\n"));
            Err(failure!(
                "{error}. Nothing was changed. Paste the entries above into it, in place of any of mopup's, then run this again"
            ))
        }
    }
}

pub fn print_changes(context: &Context, changes: &[Change], rehearsal: bool) {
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
