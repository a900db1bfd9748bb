//! The guard on neighbours' work: judges a call by whose work it would hit, and records what it did.

mod after;
mod commit;
mod git_objections;
mod git_plan;
mod kills;
mod nested;
mod net;
mod objection;
mod pending;
mod stash;
mod work;
mod writes;

pub use after::after_call;
pub use commit::before_commit;
pub(crate) use pending::CALLS;

use self::objection::Case;
use self::pending::Pending;
use crate::claims::File;
use crate::hook::{Call, Denial, Event, Reply, Tool};
use crate::ledger::Party;
use crate::shell::Command;
use crate::{Context, Result, gate};

/// Judges a call that is about to run, and reserves the files that it will write.
pub fn before_call(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    command: Option<&Command>,
    reply: &mut Reply,
) -> Result<()> {
    let files = File::written_by(call);
    // The model is shown only one of two denials, so a warning given now could go unseen.
    if matches!(gate::judge(context, event, call, &files, command), Ok(Some(_))) {
        return Ok(());
    }
    let denial = match (&call.tool, command) {
        (Tool::Write { .. }, _) => {
            let mut case = Case::new(context, me);
            case.add_writes(files);
            case.settle(reply)?
        }
        (Tool::ExitWorktree { removes: true }, _) => net::before_exit(context, event, me, reply)?,
        (_, Some(command)) => before_command(context, event, me, call, command, reply)?,
        _ => None,
    };
    if let Some(denial) = denial {
        reply.deny(denial);
    }
    Ok(())
}

fn before_command(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    command: &Command,
    reply: &mut Reply,
) -> Result<Option<Denial>> {
    if command.effects().is_empty() && !command.reading.may_write_unseen {
        return Ok(None);
    }
    // A part that fails is told of, and the others still guard.
    let mut case = Case::new(context, me);
    let mut net = net::Net::default();
    let written = context.or_warn(command.written_files(|_| true)).unwrap_or_default();
    case.add_writes(written.iter().map(|written| written.file.clone()));
    context.or_warn(kills::object(context, event, me, command, &mut case));
    git_objections::object(context, event, me, command, &mut case, &mut net);
    if let Some(denial) = context.or_warn(case.settle(reply)).flatten() {
        return Ok(Some(denial));
    }
    net.add_writes(context, me, &written);
    net.add_repositories(command, &written);
    net.add_removals(command);
    if let Some(denial) = net.spread(context, event, me, command.text, reply)? {
        return Ok(Some(denial));
    }
    Pending::before(context, event, command, &written).save(context, event, call, command.text)?;
    Ok(None)
}
