//! `mopup statusline`.

use std::io::{self, IsTerminal, Read};

use mopup_base::text::{count, size};
use mopup_core::{Context, Result, briefing, ledger};
use serde_json::Value;

const LONGEST_INPUT: u64 = 1 << 20;

/// Print neighbours, conflicts and short memory in one line, for the client's status bar
#[derive(clap::Args)]
#[command(
    after_help = "Example, in Claude Code's settings.json:\n  \"statusLine\": {\"type\": \"command\", \"command\": \"mopup statusline\"}"
)]
pub struct Args {}

pub fn run(context: &Context) -> Result<()> {
    // Run by hand, it has no input and speaks of the current folder.
    let piped = (!io::stdin().is_terminal())
        .then(|| serde_json::from_reader(io::stdin().lock().take(LONGEST_INPUT)).ok());
    let input: Value = piped.flatten().unwrap_or_default();
    let session = input["session_id"]
        .as_str()
        .map(String::from)
        .or_else(|| ledger::enclosing_sessions(context).into_iter().next());
    let cwd = input["cwd"].as_str().or(input["workspace"]["current_dir"].as_str());
    let cwd = cwd.map_or_else(|| crate::here::or_home(context), Into::into);
    let glance = briefing::glance(context, &session.unwrap_or_default(), &cwd)?;
    let mut parts = vec![if glance.neighbours == 0 {
        "no neighbours".into()
    } else {
        count(glance.neighbours, "neighbour")
    }];
    parts.extend((glance.conflicts > 0).then(|| count(glance.conflicts, "conflict")));
    parts.extend(
        context
            .short_memory()
            .map(|(memory, _)| format!("memory is short: {} left", size(memory.available))),
    );
    say!("mopup: {}", parts.join(" · "));
    Ok(())
}
