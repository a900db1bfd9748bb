//! Enters a session in the ledger, briefs it, and records what it wrote and started.

use std::process::ExitCode;

use mopup_core::protocol::{Event, Hook, Kind, Reply};
use mopup_core::{
    Context, Result, agents, briefing, collisions, health, history, ledger, mail, policy, ports,
    processes, resume, turns, worktrees,
};

fn main() -> ExitCode {
    mopup_core::run_hook(Hook::ClaimPoster, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    let me = ledger::note(context, event)?;
    match &event.kind {
        Kind::SessionStart { .. } | Kind::SubagentStart => {
            if let Some(briefing) =
                context.or_warn(briefing::arrive(context, &me, &event.cwd)).flatten()
            {
                reply.tell_model(briefing);
            }
        }
        Kind::PostToolUse(call, outcome) => {
            context.or_warn(turns::end(context, &me.writer, call));
            context.or_warn(ports::after_call(context, event, &me, call, reply));
            context.or_warn(collisions::after_call(context, event, &me, call, outcome));
            context.or_warn(mail::deliver(context, &me.writer, reply));
        }
        _ => {}
    }
    if let Kind::SessionStart { .. } = event.kind
        && context.product.is_claude()
        && let Some(gap) = policy::missing_client_settings(context, &event.cwd)
    {
        reply.tell_user(gap);
    }
    context.or_warn(resume::on_event(context, event, &me));
    context.or_warn(history::on_event(context, event, &me));
    context.or_warn(health::on_event(context, event, reply));
    context.or_warn(agents::on_event(context, event, &me));
    context.or_warn(processes::on_event(context, Hook::ClaimPoster, event, reply));
    context.or_warn(worktrees::on_event(context, event, &me, reply));
    Ok(())
}
