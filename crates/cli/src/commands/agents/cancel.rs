//! `mopup agents cancel`.

use std::process::ExitCode;

use mopup_cleanup::agents::{Order, Outcome, Row};
use mopup_cleanup::reap::Trigger;
use mopup_cleanup::{agents, pass};
use mopup_core::{Context, Result};
use serde_json::{Value, json};

use super::list;
use crate::output;

/// Cancel one agent, idle or not
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup agents cancel reviewer\n  mopup agents cancel a2935843 --force"
)]
pub struct Args {
    /// Its id or the start of it, its name, or its pid
    id: String,
    /// Send TERM, then KILL, to a teammate that does not exit when asked
    #[arg(long)]
    force: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let settings = context.require_settings()?;
    let _lock = pass::lock(context)?;
    let roster = super::roster(context, settings)?;
    let row = roster.find(&args.id)?;
    let order = Order { trigger: Trigger::ByHand, only_if_idle: false, force: args.force };
    let outcome = agents::cancel(context, settings, row, order);
    if args.json {
        output::json(&to_json(row, &outcome))?;
    } else {
        tell(row, &outcome);
    }
    Ok(output::exit_code(matches!(outcome, Outcome::Failed(_))))
}

pub(super) fn tell(row: &Row, outcome: &Outcome) {
    match (outcome, &row.resume) {
        (Outcome::Failed(_), _) => output::error(&outcome.describe(row)),
        (_, Some(resume)) if outcome.is_done() => {
            say!("{}; resume with: {resume}", outcome.describe(row))
        }
        _ => say!("{}", outcome.describe(row)),
    }
}

pub(super) fn to_json(row: &Row, outcome: &Outcome) -> Value {
    let mut report = json!(outcome);
    report["agent"] = list::to_json(row);
    report
}
