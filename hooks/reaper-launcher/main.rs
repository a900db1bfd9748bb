//! Starts a clean-up pass, detached. On Windows the scheduled task runs it too, so it opens no console.
#![windows_subsystem = "windows"]

use std::process::ExitCode;

use mopup_core::protocol::{Event, Hook, Reply};
use mopup_core::{Context, Result, ledger, processes};

fn main() -> ExitCode {
    mopup_core::run_hook(Hook::ReaperLauncher, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    ledger::note(context, event)?;
    context.or_warn(processes::on_event(context, Hook::ReaperLauncher, event, reply));
    Ok(())
}
