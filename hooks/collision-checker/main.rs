//! Stops a call that would hit a neighbour's work.

use std::process::ExitCode;

use mopup_core::commands::Command;
use mopup_core::protocol::{Event, Hook, Kind, Reply};
use mopup_core::{Context, Result, agents, collisions, ledger, mail, ports, processes, turns};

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
    if let Some(denial) = command.as_ref().and_then(|it| context.or_warn(turns::wait(it, &me))?) {
        reply.deny(denial);
        return Ok(());
    }
    collisions::before_call(context, event, &me, call, command.as_ref(), reply)?;
    if reply.denial().is_some() {
        turns::end(context, &me.writer, call)?;
    } else {
        if let Some(command) = &command {
            context.or_warn(processes::before_command(context, event, call, command));
            context.or_warn(ports::before_command(command, &me, reply));
        }
        mail::deliver(context, &me.writer, reply)?;
    }
    Ok(())
}
