//! `mopup uninstall`.

use std::path::Path;
use std::process::ExitCode;

use mopup_core::protocol::Hook;
use mopup_core::{Context, Result, background};
use mopup_git::Checkout;
use mopup_install::{Scope, Setup, registrations};

use crate::output::{self, short_path};
use crate::setup::print_changes;

/// Undo what `init`, `policy` and `pre-commit --install` did, and list what remains
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup uninstall --dry-run")]
pub struct Args {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let folder = crate::here::current_dir()?;
    let report = Setup::begin(context, args.dry_run)?.uninstall(&folder);
    print_changes(context, &report.changes, args.dry_run);
    let (removed, took) =
        if args.dry_run { ("Would remove", "Would take") } else { ("Removed", "Took") };
    report.units.iter().for_each(|unit| say!("{removed} {}", short_path(context, unit)));
    report.git_hooks.iter().for_each(|it| say!("{took} mopup out of {}", short_path(context, it)));
    if !report.failures.is_empty() {
        report.failures.iter().for_each(output::error);
        output::error(&"not everything is undone; fix the above and run `mopup uninstall` again");
        return Ok(ExitCode::FAILURE);
    }
    if report.changes.is_empty() && report.units.is_empty() && report.git_hooks.is_empty() {
        say!("Nothing of mopup's was registered.");
    }

    say!("\nWhat remains:");
    let remains = |path: &Path, what| {
        if path.exists() {
            say!("  {}: {what}", short_path(context, path));
        }
    };
    report.kept.iter().for_each(|path| remains(path, "settings that you edited or committed"));
    if let Some(checkout) = Checkout::containing(&folder) {
        let shared = checkout.root.join(".claude/settings.json");
        let is_users = shared == Scope::User.settings_file(context);
        if !is_users && registrations(&shared).is_ok_and(|found| !found.is_empty()) {
            remains(&shared, "registers mopup's hooks, but `mopup init` did not write it");
        }
    }
    remains(
        &context.dirs.state,
        "the journal, backups, the history of files and rescues (`mopup restore` lists those)",
    );
    for name in ["mopup"].into_iter().chain(Hook::ALL.map(Hook::executable)) {
        remains(&background::executable(name)?, "an executable");
    }

    if std::env::consts::FAMILY == "unix" {
        say!("If you added a cron line for mopup, take it out with `crontab -e`.");
    }
    Ok(ExitCode::SUCCESS)
}
