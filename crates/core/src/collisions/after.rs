//! Puts what a finished call did in the history and on its writer's claim.

use std::collections::BTreeSet;
use std::path::Path;

use mopup_base::paths;
use mopup_base::time::Timestamp;
use mopup_git::{self as git, Checkout};

use super::pending::{Pending, Visited};
use crate::claims::{Area, ClaimFolder, Commits, File, by_area, written};
use crate::commands::Command;
use crate::history::{self, SLACK, TICK, Watch};
use crate::ledger::Party;
use crate::protocol::{Call, Event, Outcome, Tool};
use crate::{Context, Result};

pub fn after_call(
    context: &Context,
    event: &Event,
    me: &Party,
    call: &Call,
    outcome: &Outcome,
) -> Result<()> {
    match &call.tool {
        Tool::Write { .. } if !outcome.failed => {
            let files = File::written_by(call);
            history::after_write(context, me, call, outcome, files.clone());
            written::writes(context, me, files)
        }
        Tool::Shell { command } => {
            let pending = match Pending::take(context, &event.writer, call, command)? {
                None => Command::of(context, event, call)
                    .map_or(Ok(None), |it| recall(&it, me, outcome))?,
                pending => pending,
            };
            let has_committed = pending.iter().flat_map(|it| &it.checkouts).any(|it| it.commits);
            let over = context.or_warn(history::end_commits(context, me, has_committed));
            for visited in pending.iter().flat_map(|it| &it.checkouts) {
                context.or_warn(note_commits(context, me, visited, command));
            }
            let noted = after_command(context, me, pending, outcome);
            if let Some(roots) = over.filter(|roots| !roots.is_empty()) {
                let is_hit = |root: &Path| roots.iter().any(|it| it == root);
                context.or_warn(history::wait_for_git(context, me, is_hit));
            }
            noted
        }
        _ if outcome.failed => Ok(()),
        _ if call.tool_name.starts_with("mcp__") => history::end_turn(context, me),
        _ => super::reads::note(context, event, me, call, None),
    }
}

/// The best account of a command that the checker has no record of.
fn recall(command: &Command, me: &Party, outcome: &Outcome) -> Result<Option<Pending>> {
    if command.only_reads() {
        return Ok(None);
    }
    let (mut watch, started) =
        (Watch::of(command, me), Timestamp::now() - outcome.duration - SLACK);
    watch.began_at(started);
    let mut pending =
        Pending { started, ..Pending::before(command, &command.written_files(|_| true)?, watch) };
    for visited in &mut pending.checkouts {
        visited.stash.iter_mut().for_each(|entries| drop(entries.drain(..entries.len().min(1))));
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
    if let Some(mut pending) = pending {
        foreseen.extend(pending.files.iter().map(|path| File::at(&paths::decode(path))));
        // A command that failed may have stopped before some of its writes.
        foreseen.retain(|file| {
            !outcome.failed
                || file.changed().is_some_and(|changed| changed >= pending.started - TICK)
        });
        // The history speaks for a claim's file only if it was there first, and the scan that it then
        // asks for must find these on the claim.
        pending.watch.iter_mut().for_each(|watch| watch.record_named(context, outcome));
        context.or_warn(written::writes(context, me, foreseen.clone()));
        if let Some(watch) = pending.watch {
            let roots = pending.checkouts.iter().map(|visited| &visited.root);
            let failed_in: Vec<_> = roots.filter(|_| outcome.failed).collect();
            context.or_warn(watch.end(context, outcome, &failed_in));
        }
        for visited in &pending.checkouts {
            let Some(checkout) = Checkout::at(&visited.root) else { continue };
            note_git_state(context, me, &Area::of(checkout), visited)?;
        }
    }
    let foreseen: BTreeSet<_> = foreseen.iter().map(File::path).collect();
    let reported =
        outcome.changed_files.iter().flatten().map(|path| File::at(&paths::resolve_parent(path)));
    let surprises =
        reported.filter(|file| file.area.checkout.is_some() && !foreseen.contains(&file.path()));
    for (area, mut files) in by_area(surprises) {
        let names: Vec<_> = files.iter().map(|file| &file.relative).collect();
        let ignored = git::ignored(area.root(), &names)?;
        files.retain(|file| !ignored.contains(&file.relative));
        written::unforeseen(context, me, &area, files, false)?;
    }
    Ok(())
}

fn note_commits(context: &Context, me: &Party, visited: &Visited, command: &str) -> Result<()> {
    let Some(checkout) = Checkout::at(&visited.root) else { return Ok(()) };
    match visited.new_commits(&checkout) {
        ids if ids.is_empty() => Ok(()),
        ids => Commits::note(context, &checkout, &me.writer, &ids, command),
    }
}

/// Follows the writer's own moves of HEAD, and notes the stash entries that it made.
fn note_git_state(context: &Context, me: &Party, area: &Area, before: &Visited) -> Result<()> {
    let Some(checkout) = &area.checkout else { return Ok(()) };
    let head = checkout.head()?;
    let has_moved = before.head.as_ref() != Some(&head);
    if !has_moved && before.stash.is_none() {
        return Ok(());
    }
    let stash = before.stash.as_ref().map(|_| git::stash_entries(&checkout.root)).transpose()?;
    ClaimFolder::of(context, area).renew(&me.writer, |claim| {
        // Someone else's earlier switch is still news if this command only moved along that branch.
        let then = before.head.as_ref().map(|head| &head.branch);
        let is_unaware = !before.commits
            && then == Some(&head.branch)
            && claim.head.as_ref().map(|head| &head.branch) != then;
        if has_moved && !is_unaware && claim.head.is_some() {
            claim.head = Some(head);
        }
        if let (Some(then), Some(mut now)) = (&before.stash, stash) {
            now.retain(|entry| !then.contains(entry) || claim.stashes.contains(entry));
            claim.stashes = now;
        }
    })
}
