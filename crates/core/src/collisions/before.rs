//! The trip of a call that is about to run.

use mopup_base::paths;
use mopup_git::Checkout;

use super::facts::{Facts, Loss, Place, Threat};
use super::intent::Intent;
use super::pending::Pending;
use super::{gather, reads, record, save};
use crate::claims::{Area, File};
use crate::commands::Command;
use crate::history::{self, Watch};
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
    context.or_warn(history::before_any_call(context, me));
    let (mut facts, by_mcp) = (Facts::default(), history::written_by_mcp(event, call));
    let denial = match (&call.tool, command) {
        (Tool::Write { .. }, _) => before_write(context, event, me, call, files, reply)?,
        // The gate is not called for these.
        _ if !by_mcp.is_empty() => match policy::judge_files(context, event, &by_mcp)? {
            None => before_write(context, event, me, call, by_mcp, reply)?,
            denial => denial,
        },
        (Tool::ExitWorktree { removes: true }, _) => {
            let worktree = Checkout::worktree_containing(&event.cwd);
            facts.losses.each.extend(worktree.map(|worktree| (worktree, Loss::Worktree)));
            let saved = save::all(context, event, None, facts.losses, reply);
            record::verdict(context, me, unsaved(saved, event, "ExitWorktree").as_slice(), reply)?
        }
        (_, Some(command)) => before_command(command, me, reply)?,
        _ => None,
    };
    match denial {
        Some(denial) => reply.deny(denial),
        None => _ = context.or_warn(reads::note(context, event, me, call, command)),
    }
    Ok(())
}

fn before_write(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    files: Vec<File>,
    reply: &mut Reply,
) -> Result<Option<Denial>> {
    let (mut facts, intent) =
        (gather::wait(context, me, &files, |_| false), Intent::of_tool(event, call));
    facts.add_writes(files.clone(), |_| intent.clone());
    let verdict = record::verdict(context, me, &facts.places, reply);
    // A call whose verdict could not be written down runs all the same.
    if !matches!(verdict, Ok(Some(_))) {
        history::before_write(context, Some(&me.writer), files.clone());
        if call.tool == Tool::Other {
            context.or_warn(history::expect_mcp_write(context, &me.writer, call, &files));
        }
    }
    verdict
}

fn before_command(command: &Command, me: &Party, reply: &mut Reply) -> Result<Option<Denial>> {
    let &Command { context, event, text, .. } = command;
    if command.only_reads() {
        return Ok(None);
    }
    let written = context.or_warn(command.written_files(|_| true)).unwrap_or_default();
    let Facts { places, mut losses } = gather::command(command, me, &written);
    if let Some(denial) = context.or_warn(record::verdict(context, me, &places, reply)).flatten() {
        return Ok(Some(denial));
    }
    // These do not bear on the verdict, so a call that is stopped is spared them.
    losses.add_writes(context, me, &written);
    losses.add_repositories(command, &written);
    losses.add_removals(command);
    let mut watch = Watch::of(command, me);
    let unsaved =
        unsaved(save::all(context, event, Some(watch.origin()), losses, reply), event, text);
    let verdict = record::verdict(context, me, unsaved.as_slice(), reply);
    if !matches!(verdict, Ok(Some(_))) {
        context.or_warn(watch.begin(context));
        context.or_warn(history::before_commit(command, me));
        Pending::before(command, &written, watch).save(command)?;
    }
    verdict
}

/// If not all could be saved, the call is stopped once.
fn unsaved(saved: Result<()>, event: &Event, call: &str) -> Option<Place> {
    let threats = vec![Threat::Unsaved { call: call.to_owned(), error: saved.err()? }];
    Some(Place { threats, ..Place::new(Area::containing(&paths::resolve(&event.cwd))) })
}
