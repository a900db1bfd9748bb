//! `mopup agents cleanup`.

use std::process::ExitCode;
use std::time::Duration;

use mopup_base::text::{count, size};
use mopup_base::time::parse_duration;
use mopup_cleanup::agents::{Order, Outcome};
use mopup_cleanup::reap::Trigger;
use mopup_cleanup::{agents, pass};
use mopup_core::{Context, Result};
use serde_json::json;

use super::{cancel, list};
use crate::output;

/// List the idle teammates, and close them with --yes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup agents cleanup                 show which would be closed\n  mopup agents cleanup --yes --keep 2  close all but each lead's last two"
)]
pub struct Args {
    /// Close them. Without it, nothing is touched
    #[arg(short, long)]
    yes: bool,
    /// Send TERM, then KILL, to an idle teammate that does not exit when asked
    #[arg(long)]
    force: bool,
    /// Keep each live lead's N most recent [default: agents.keep_recent]
    #[arg(long, value_name = "N")]
    keep: Option<usize>,
    /// How long any teammate must have waited [default: agents.idle_after]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    idle_after: Option<Duration>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let mut settings =
        if args.yes { context.require_settings()? } else { context.settings() }.clone();
    if let Some(idle_after) = args.idle_after {
        settings.agents.idle_after = idle_after;
        settings.agents.idle_after_by_type.clear();
    }
    let _lock = args.yes.then(|| pass::lock(context)).transpose()?;
    let roster = super::roster(context, &settings)?;
    let order = Order { trigger: Trigger::ByHand, only_if_idle: true, force: args.force };

    let (due, kept) = roster.due_and_kept(args.keep.unwrap_or(settings.agents.keep_recent));
    let mut outcomes = Vec::new();
    for row in due.iter().filter(|_| args.yes) {
        let outcome = agents::cancel(context, &settings, row, order);
        if !args.json {
            cancel::tell(row, &outcome);
        }
        outcomes.push((*row, outcome));
    }

    if args.json {
        let planned = due.iter().filter(|_| !args.yes);
        let planned =
            planned.map(|row| json!({"outcome": "would-close", "agent": list::to_json(row)}));
        let kept = kept.iter().map(
            |(row, cause)| json!({"outcome": "kept", "cause": cause, "agent": list::to_json(row)}),
        );
        let done = outcomes.iter().map(|(row, outcome)| cancel::to_json(row, outcome));
        let results: Vec<_> = planned.chain(done).chain(kept).collect();
        output::json(&json!({"dry_run": !args.yes, "results": results}))?;
    } else {
        kept.iter().for_each(|(row, cause)| say!("keeping {}: {cause}", row.identity));
        if due.is_empty() {
            say!("No idle teammate to close.");
        } else if !args.yes {
            list::table(&due);
            let memory = size(due.iter().filter_map(|row| row.memory_bytes).sum());
            say!(
                "\nWould close {} and free {memory}. Add --yes to do it.",
                count(due.len(), "teammate")
            );
        }
    }
    let has_failed = outcomes.iter().any(|(_, outcome)| matches!(outcome, Outcome::Failed(_)));
    Ok(output::exit_code(has_failed))
}
