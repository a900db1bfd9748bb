//! The trip of a call that is about to run.

use mopup_base::paths;
use mopup_git::Checkout;

use super::facts::{Facts, Loss, Losses, Place, Threat};
use super::pending::Pending;
use super::{gather, record, save};
use crate::claims::{Area, File};
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{Call, Denial, Event, Reply, Tool};
use crate::{Context, Result, policy};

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
    if matches!(policy::judge(context, event, call, &files, command), Ok(Some(_))) {
        return Ok(());
    }
    let mut facts = Facts::default();
    let denial = match (&call.tool, command) {
        (Tool::Write { .. }, _) => {
            facts.add_writes(files);
            record::verdict(context, me, &facts.places, reply)?
        }
        (Tool::ExitWorktree { removes: true }, _) => {
            let worktree = Checkout::worktree_containing(&event.cwd);
            facts.losses.each.extend(worktree.map(|worktree| (worktree, Loss::Worktree)));
            save_or_warn(context, event, me, "ExitWorktree", facts.losses, reply)?
        }
        (_, Some(command)) => before_command(context, event, me, call, command, reply)?,
        _ => None,
    };
    denial.into_iter().for_each(|denial| reply.deny(denial));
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
    let written = context.or_warn(command.written_files(|_| true)).unwrap_or_default();
    let Facts { places, mut losses } = gather::command(context, event, me, command, &written);
    if let Some(denial) = context.or_warn(record::verdict(context, me, &places, reply)).flatten() {
        return Ok(Some(denial));
    }
    // These do not bear on the verdict, so a call that is stopped is spared them.
    losses.add_writes(context, me, &written);
    losses.add_repositories(command, &written);
    losses.add_removals(command);
    if let Some(denial) = save_or_warn(context, event, me, command.text, losses, reply)? {
        return Ok(Some(denial));
    }
    Pending::before(context, event, command, &written).save(context, event, call, command.text)?;
    Ok(None)
}

/// If not all can be saved, the call is stopped once.
fn save_or_warn(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &str,
    losses: Losses,
    reply: &mut Reply,
) -> Result<Option<Denial>> {
    let Err(error) = save::all(context, event, losses, reply) else { return Ok(None) };
    let threats = vec![Threat::Unsaved { call: call.to_owned(), error }];
    let area = Area::containing(&paths::resolve(&event.cwd));
    record::verdict(context, me, &[Place { area, files: Vec::new(), threats }], reply)
}
