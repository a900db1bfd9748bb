//! `mopup uninstall`.

use std::path::PathBuf;
use std::process::ExitCode;

use mopup_core::protocol::Hook;
use mopup_core::{Context, Result, background};
use mopup_git::Checkout;
use mopup_install::{Scope, Setup, registrations};

use crate::output;
use crate::output::short_path;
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
    for unit in &report.units {
        say!(
            "{} {}",
            if args.dry_run { "Would remove" } else { "Removed" },
            short_path(context, unit)
        );
    }
    for hook in &report.git_hooks {
        say!(
            "{} mopup out of {}",
            if args.dry_run { "Would take" } else { "Took" },
            short_path(context, hook)
        );
    }
    if !report.failures.is_empty() {
        report.failures.iter().for_each(output::error);
        output::error(&"not everything is undone; fix the above and run `mopup uninstall` again");
        return Ok(ExitCode::FAILURE);
    }
    if report.changes.is_empty() && report.units.is_empty() && report.git_hooks.is_empty() {
        say!("Nothing of mopup's was registered.");
    }

    say!("\nWhat remains:");
    let mut remains: Vec<(PathBuf, &str)> = Vec::new();
    remains.extend(
        report.kept.into_iter().map(|path| (path, "settings that you edited or committed")),
    );
    if let Some(checkout) = Checkout::containing(&folder) {
        let shared = checkout.root.join(".claude/settings.json");
        let is_users = shared == Scope::User.settings_file(context);
        if !is_users && registrations(&shared).is_ok_and(|found| !found.is_empty()) {
            remains.push((shared, "registers mopup's hooks, but `mopup init` did not write it"));
        }
    }
    remains.push((
        context.dirs.state.clone(),
        "the journal, backups and rescues (`mopup restore` lists those)",
    ));
    for name in ["mopup"].into_iter().chain(Hook::ALL.map(Hook::executable)) {
        remains.push((background::executable(name)?, "an executable"));
    }
    for (path, what) in remains.iter().filter(|(path, _)| path.exists()) {
        say!("  {}: {what}", short_path(context, path));
    }
    if std::env::consts::FAMILY == "unix" {
        say!("If you added a cron line for mopup, take it out with `crontab -e`.");
    }
    Ok(ExitCode::SUCCESS)
}
