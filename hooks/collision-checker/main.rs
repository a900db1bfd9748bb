//! Stops a call that would hit a neighbour's work.

use std::process::ExitCode;

use mopup_core::commands::Command;
use mopup_core::protocol::{Event, Hook, Kind, Reply};
use mopup_core::{Context, Result, agents, collisions, ledger, mail, processes};

fn main() -> ExitCode {
    mopup_core::run_hook(Hook::CollisionChecker, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    let Kind::PreToolUse(call) = &event.kind else { return Ok(()) };
    let me = ledger::note(context, event)?;
    if agents::stop_if_cancelled(&me, reply) {
        return Ok(());
    }
    let command = Command::of(context, event, call);
    collisions::before_call(context, event, &me, call, command.as_ref(), reply)?;
    if reply.denial().is_none() {
        if let Some(command) = &command {
            context.or_warn(processes::before_command(context, event, call, command));
        }
        mail::deliver(context, &me.writer, reply)?;
    }
    Ok(())
}
