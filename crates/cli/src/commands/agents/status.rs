//! `mopup agents status`.

use std::process::ExitCode;

use mopup_base::text::{count, size};
use mopup_core::{Context, Result};

use crate::output;

/// Count the agents, and how many are active and idle
#[derive(clap::Args, Default)]
#[command(after_help = "Example:\n  mopup agents status --json")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let counts = super::roster(context, context.settings())?.counts();
    if args.json {
        return output::json(&counts).map(|()| ExitCode::SUCCESS);
    }
    let mut line =
        format!("{}: {} active, {} idle", count(counts.total, "agent"), counts.active, counts.idle);
    if counts.unknown > 0 {
        line += &format!(", {} unknown (`mopup agents list` says why)", counts.unknown);
    }
    say!("{line}");
    if counts.memory_bytes > 0 {
        let (all, idle) = (size(counts.memory_bytes), size(counts.idle_memory_bytes));
        say!("They use {all}, of which the idle ones hold {idle}.");
    }
    if counts.idle > 0 {
        say!("Close the idle ones with: mopup agents cleanup --yes");
    }
    Ok(ExitCode::SUCCESS)
}
