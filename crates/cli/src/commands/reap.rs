//! `mopup reap`.

use std::process::ExitCode;

use mopup_base::time::rough;
use mopup_cleanup::reap::Focus;
use mopup_cleanup::{pass, reap, review};
use mopup_core::{Context, Result};

use super::watch;
use crate::{output, trees};

/// List leaked processes, and end them with --yes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup reap                 show what would be ended, and why\n  mopup reap --yes           end what is abandoned\n  mopup reap --yes --likely  also end what is only likely abandoned"
)]
pub struct Args {
    /// End what is abandoned. Without it, nothing is touched
    #[arg(short, long)]
    yes: bool,
    /// Also end what is only likely abandoned
    #[arg(long)]
    likely: bool,
    /// Only this client, dead or alive, and what came from it
    #[arg(long, value_name = "PID")]
    session_pid: Option<u32>,
    /// List every process, with the reason why it stays
    #[arg(long, conflicts_with = "session_pid")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Run one automatic pass, as the timer does. It ends nothing if the config file is missing
    #[arg(long, conflicts_with_all = ["likely", "session_pid", "all", "json"])]
    scheduled: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    if args.scheduled {
        pass::require_config_file(context)?;
        let mut has_failed = false;
        pass::run_until_settled(None, |context, report| {
            context.or_warn(pass::LastScheduled::note(context, report));
            has_failed |= !watch::print(context, report)
        })?;
        // A scheduler may end what the pass has detached as soon as this exits.
        if !context.system.is_simulated() {
            super::doctor::checkup(context);
        }
        return Ok(output::exit_code(has_failed));
    }
    let focus = match args.session_pid {
        Some(pid) => Focus::Client(pid),
        None if args.all => Focus::Everything,
        None => Focus::Leftovers,
    };
    let settings = if args.yes { context.require_settings()? } else { context.settings() };
    let _lock = args.yes.then(|| pass::lock(context)).transpose()?;
    let mut plan = reap::plan(context, settings, focus, &[])?;
    if args.yes {
        context.or_warn(plan.remember(context));
        if let Some(wait) = plan.short_wait() {
            output::aside(format!("Watching for {} whether a quiet job stays quiet.", rough(wait)));
            std::thread::sleep(wait);
            plan = reap::plan(context, settings, focus, &[])?;
            context.or_warn(plan.remember(context));
        }
    }

    let outcomes = args.yes.then(|| plan.end_by_hand(context, args.likely)).transpose()?;
    if args.json {
        trees::json(&plan.findings, outcomes.as_deref())?;
    } else {
        trees::table(&plan.findings, outcomes.as_deref().unwrap_or_default());
        match &outcomes {
            Some(outcomes) => trees::what_was_freed(&plan.findings, outcomes),
            None => trees::what_can_be_freed(&plan.findings, &command_for(args)),
        }
        trees::what_is_left_behind(&review::left_behind(context, &plan.findings));
    }
    let has_survivor = outcomes.iter().flatten().any(|outcome| !outcome.has_died());
    Ok(output::exit_code(has_survivor))
}

fn command_for(args: &Args) -> String {
    let limit = args.session_pid.map(|pid| format!(" --session-pid {pid}"));
    format!("mopup reap{} --yes", limit.unwrap_or_default())
}

/// Prints what `mopup reap` does: a dry run.
pub fn print_plan(context: &Context) -> Result<()> {
    let plan = reap::plan(context, context.settings(), Focus::Leftovers, &[])?;
    trees::table(&plan.findings, &[]);
    trees::what_can_be_freed(&plan.findings, "mopup reap --yes");
    Ok(())
}
