//! Puts what a finished call did on its writer's claim.

use std::collections::BTreeSet;
use std::time::Duration;

use mopup_base::paths;
use mopup_base::time::Timestamp;
use mopup_git as git;
use mopup_git::Checkout;

use super::pending::{Pending, Visited};
use super::{compare, written};
use crate::claims::{Area, ClaimFolder, File, by_area};
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{Call, Event, Outcome, Tool};
use crate::{Context, Result};

/// Added to a call's stated duration where the checker did not see it begin.
const SLACK: Duration = Duration::from_secs(2);

pub fn after_call(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    outcome: &Outcome,
) -> Result<()> {
    match &call.tool {
        Tool::Write { .. } if !outcome.failed => {
            written::writes(context, me, File::written_by(call))
        }
        Tool::Shell { command } => {
            let pending = match Pending::take(context, event, call, command)? {
                Some(pending) => Some(pending),
                None => reconstruct(context, event, call, outcome)?,
            };
            after_command(context, me, pending, outcome)
        }
        _ => Ok(()),
    }
}

/// The best account of a command that the checker has no record of.
fn reconstruct(
    context: &Context,
    event: &Event,
    call: &Call,
    outcome: &Outcome,
) -> Result<Option<Pending>> {
    let command = Command::of(context, event, call);
    let Some(command) =
        command.filter(|command| !command.effects().is_empty() || command.reading.may_write_unseen)
    else {
        return Ok(None);
    };
    let mut pending = Pending::before(context, event, &command, &command.written_files(|_| true)?);
    pending.started = Timestamp::now() - outcome.duration - SLACK;
    for visited in &mut pending.checkouts {
        visited
            .stash
            .iter_mut()
            .filter(|entries| !entries.is_empty())
            .for_each(|entries| _ = entries.remove(0));
        if command.git_operations().any(|(checkout, _)| checkout.root == visited.root) {
            visited.head = None;
        }
    }
    Ok(Some(pending))
}

fn after_command(
    context: &Context,
    me: &Party,
    pending: Option<Pending>,
    outcome: &Outcome,
) -> Result<()> {
    let mut foreseen = Vec::new();
    if let Some(pending) = &pending {
        foreseen.extend(pending.files.iter().map(|path| File::at(&paths::decode(path))));
        // A command that failed may have stopped before some of its writes.
        foreseen.retain(|file| {
            !outcome.failed
                || file.changed().is_some_and(|changed| changed >= pending.started - compare::TICK)
        });
        written::writes(context, me, foreseen.iter().cloned())?;
        for visited in &pending.checkouts {
            let Some(checkout) = Checkout::at(&visited.root) else { continue };
            note_git_state(context, me, &checkout, visited)?;
            if (pending.may_write_unseen || outcome.failed) && outcome.changed_files.is_none() {
                compare::request(context, &me.writer, &checkout, pending.started)?;
            }
        }
    }
    let foreseen: BTreeSet<_> = foreseen.iter().map(File::path).collect();
    let reported =
        outcome.changed_files.iter().flatten().map(|path| File::at(&paths::resolve_parent(path)));
    let surprises =
        reported.filter(|file| file.area.checkout.is_some() && !foreseen.contains(&file.path()));
    for (area, mut files) in by_area(surprises) {
        let ignored = git::ignored(
            area.root(),
            &files.iter().map(|file| &file.relative).collect::<Vec<_>>(),
        )?;
        files.retain(|file| !ignored.contains(&file.relative));
        written::unforeseen(context, me, &area, files, false)?;
    }
    Ok(())
}

/// Follows the writer's own moves of HEAD, and notes the stash entries that it made.
fn note_git_state(
    context: &Context,
    me: &Party,
    checkout: &Checkout,
    before: &Visited,
) -> Result<()> {
    let head = checkout.head()?;
    let has_moved = before.head.as_ref() != Some(&head);
    if !has_moved && before.stash.is_none() {
        return Ok(());
    }
    let stash =
        if before.stash.is_some() { Some(mopup_git::stash_entries(&checkout.root)?) } else { None };
    ClaimFolder::of(context, &Area::of(checkout.clone())).renew(&me.writer, |claim| {
        // Someone else's earlier switch is still news if this command only moved along that branch.
        let then = before.head.as_ref().map(|head| &head.branch);
        let is_unaware = !before.commits
            && then == Some(&head.branch)
            && claim.head.as_ref().map(|head| &head.branch) != then;
        if has_moved && !is_unaware && claim.head.is_some() {
            claim.head = Some(head);
        }
        if let (Some(then), Some(now)) = (&before.stash, stash) {
            claim.stashes = now
                .into_iter()
                .filter(|entry| !then.contains(entry) || claim.stashes.contains(entry))
                .collect();
        }
    })
}
