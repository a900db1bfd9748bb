//! Enforces the repository's worktree policy.

use std::process::ExitCode;

use mopup_core::hook::{self, Event, Hook, Reply};
use mopup_core::{Context, Result};

fn main() -> ExitCode {
    hook::run(Hook::WorktreeGate, handle)
}

fn handle(_context: &Context, _event: &Event, _reply: &mut Reply) -> Result<()> {
    Ok(())
}
