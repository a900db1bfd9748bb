//! Gives an ending to what a session started.

use std::process::ExitCode;

use mopup_core::protocol::{Event, Hook, Reply};
use mopup_core::{Context, Result, agents, ledger, processes, worktrees};

fn main() -> ExitCode {
    mopup_core::run_hook(Hook::SessionCleaner, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    let me = ledger::note(context, event)?;
    context.or_warn(agents::on_event(context, event, &me));
    context.or_warn(processes::on_event(context, Hook::SessionCleaner, event, reply));
    if !me.session.is_parked() {
        context.or_warn(worktrees::on_event(context, event, &me, reply));
    }
    Ok(())
}
