//! Tells an agent, once, when a port that it uses is another's.

mod listeners;
mod mentions;

use std::collections::BTreeSet;
use std::path::Path;

pub use listeners::{Listener, free_port, listeners};
use mopup_git::Checkout;

use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{Call, Event, Reply, Tool};
use crate::{Context, Result, mail};

pub fn before_command(command: &Command, me: &Party, reply: &mut Reply) -> Result<()> {
    if command.asides.programs.iter().all(|it| mopup_shell::is_text_tool(&it[0])) {
        return Ok(());
    }
    let is_anothers = |listener: &Listener| is_anothers(listener, me, &command.event.cwd);
    tell(command.context, me, &mentions::in_command(command.text), is_anothers, reply)
}

/// For a command that could not have its port.
pub fn after_call(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    reply: &mut Reply,
) -> Result<()> {
    let Tool::Shell { command } = &call.tool else { return Ok(()) };
    let outputs: [Option<String>; 3] =
        [event.fields.get("error"), event.response("stderr"), event.response("stdout")];
    let Some(mut ports) = outputs.iter().flatten().find_map(|it| mentions::taken(it)) else {
        return Ok(());
    };
    ports.extend(mentions::in_command(command));
    tell(context, me, &ports, |it| it.owner.is_none() || is_anothers(it, me, &event.cwd), reply)
}

/// A person's server in this very checkout is there to be used, and so is one in none, such as a database.
fn is_anothers(listener: &Listener, me: &Party, cwd: &Path) -> bool {
    let elsewhere = || {
        let (its, own) =
            (listener.checkout.as_ref()?, Checkout::containing(cwd).map(|it| it.outermost()));
        (own.as_ref() != Some(its)).then(|| own.is_some_and(|own| own.common_dir == its.common_dir))
    };
    match &listener.owner {
        Some(owner) if owner.is_neighbour_of(me) => true,
        // A subagent in a worktree of its own would test its parent's code.
        Some(_) => me.writer.agent.is_some() && elsewhere() == Some(true),
        None => elsewhere().is_some(),
    }
}

fn tell(
    context: &Context,
    me: &Party,
    ports: &BTreeSet<u16>,
    matters: impl Fn(&Listener) -> bool,
    reply: &mut Reply,
) -> Result<()> {
    if ports.is_empty() || context.system.is_in_sandbox() {
        return Ok(());
    }
    for listener in listeners(context, &|port| ports.contains(&port))?.into_iter().filter(matters) {
        let (Listener { port, process, .. }, asker) = (&listener, me.writer.key());
        if mail::note_if_news(
            context,
            &me.writer.session,
            &format!("port {port} {} {} {asker}", process.pid, process.start),
        )? {
            let free = free_port(context, *port, &asker)
                .map(|it| format!(" For a server of your own, port {it} is free."));
            reply.tell_model(format!(
                "port {port} belongs to {}. What answers there may not be your code, and it is not yours to end.{}",
                listener.describe(),
                free.unwrap_or_default()
            ));
        }
    }
    Ok(())
}
