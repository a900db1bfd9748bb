//! Stops a call that would hit a neighbour's work.

use std::process::ExitCode;

use mopup_core::hook::{self, Event, Hook, Reply};
use mopup_core::{Context, Result, ledger};

fn main() -> ExitCode {
    hook::run(Hook::CollisionChecker, handle)
}

fn handle(context: &Context, event: &Event, _reply: &mut Reply) -> Result<()> {
    ledger::note(context, event)?;
    Ok(())
}
