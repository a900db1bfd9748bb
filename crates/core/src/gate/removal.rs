//! Under every policy, a worktree is not removed by force or from under a live session.

use std::path::Path;

use mopup_shell::{Effect, Git, GitOp, How, Ignored, Reach};

use crate::checkout::Checkout;
use crate::hook::{Denial, Event};
use crate::ledger::{self, Party};
use crate::shell::{Command, checkout_of, target_of};
use crate::text::quote_path;
use crate::{Context, Result, git, paths, store};

const USE_SWEEP: &str = "`mopup sweep` shows which worktrees can go without loss, and `mopup sweep --yes` removes those; \
                         `mopup worktree abandon NAME` saves a worktree's work and then removes it.";

fn forced(what: String) -> Denial {
    Denial { rule: "forced-removal", message: format!("stopped {what}. {USE_SWEEP}") }
}

pub(super) fn judge_command(
    context: &Context,
    event: &Event,
    command: &Command,
) -> Result<Option<Denial>> {
    command
        .effects()
        .iter()
        .map(|effect| judge_effect(context, event, effect))
        .find_map(Result::transpose)
        .transpose()
}

fn judge_effect(context: &Context, event: &Event, effect: &Effect) -> Result<Option<Denial>> {
    match effect {
        Effect::KillHolders { path } => Ok(Some(forced(format!(
            "killing whatever holds {}, which may be a session or a person's shell",
            quote_path(path)
        )))),
        Effect::Git(Git { op: GitOp::WorktreeRemove { force: true, .. }, .. }) => Ok(Some(forced(
            "`git worktree remove --force`, which deletes work that exists nowhere else".into(),
        ))),
        Effect::Git(git @ Git { op: GitOp::WorktreeRemove { .. }, .. }) => worktree_to_remove(git)
            .map_or(Ok(None), |worktree| occupied(context, event, &worktree.root, |_| true)),
        Effect::Git(Git { op: GitOp::WorktreeMove { from: Some(from), .. }, .. }) => {
            occupied(context, event, &paths::resolve(from), |_| true)
        }
        Effect::Git(Git { place, op: GitOp::Clean { force: 2.., ignored, paths: specs, .. } }) => {
            let Some(checkout) = checkout_of(place) else { return Ok(None) };
            let folders = if specs.specs.is_empty() {
                vec![place.dir.clone()]
            } else {
                specs.specs.iter().map(|spec| place.dir.join(spec)).collect()
            };
            for worktree in checkout.linked() {
                let Ok(relative) = worktree.root.strip_prefix(&checkout.root) else { continue };
                if worktree == checkout
                    || !folders
                        .iter()
                        .any(|folder| worktree.root.starts_with(paths::resolve(folder)))
                {
                    continue;
                }
                let is_ignored = !git::ignored(&checkout.root, &[relative])?.is_empty();
                if *ignored == Ignored::Too || is_ignored == (*ignored == Ignored::Only) {
                    return Ok(Some(forced(format!(
                        "`git clean -ff`, which deletes the worktree {}",
                        quote_path(&worktree.root)
                    ))));
                }
            }
            Ok(None)
        }
        Effect::Write(write) if write.how == How::Remove && write.reach == Reach::Tree => {
            judge_deletion(context, event, &target_of(write))
        }
        _ => Ok(None),
    }
}

/// Judges `rm -r folder`.
fn judge_deletion(context: &Context, event: &Event, folder: &Path) -> Result<Option<Denial>> {
    if !folder.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        return Ok(None);
    }
    let children = store::entries(folder).unwrap_or_default();
    let mut checkouts: Vec<_> = children
        .iter()
        .take(500)
        .filter(|child| !child.is_symlink())
        .filter_map(|child| Checkout::at(child))
        .collect();
    for near in [Checkout::containing_resolved(folder), Checkout::containing(&event.cwd)]
        .into_iter()
        .flatten()
    {
        checkouts.extend(near.linked());
        checkouts.push(near);
    }
    checkouts.retain(|checkout| checkout.root.starts_with(folder));
    // A scratch repository may go whole, together with its worktrees.
    if let Some(worktree) = checkouts
        .iter()
        .find(|checkout| checkout.is_linked() && !checkout.common_dir.starts_with(folder))
    {
        return Ok(Some(forced(format!(
            "deleting the worktree {}, which may hold work that exists nowhere else",
            quote_path(&worktree.root)
        ))));
    }
    if checkouts.is_empty() {
        Ok(None)
    } else {
        occupied(context, event, folder, |party| party.writer != event.writer)
    }
}

pub(super) fn judge_exit(context: &Context, event: &Event) -> Result<Option<Denial>> {
    let Some(worktree) = Checkout::containing(&event.cwd)
        .map(|checkout| checkout.outermost())
        .filter(Checkout::is_linked)
    else {
        return Ok(None);
    };
    occupied(context, event, &worktree.root, |party| party.writer != event.writer)
}

fn occupied(
    context: &Context,
    event: &Event,
    folder: &Path,
    counts: impl Fn(&Party) -> bool,
) -> Result<Option<Denial>> {
    let mut occupants = ledger::occupants(context, folder)?;
    // The ledger may be one event behind on where the caller is.
    occupants.retain(|party| party.writer != event.writer);
    if paths::resolve(&event.cwd).starts_with(folder) {
        occupants
            .push(Party { writer: event.writer.clone(), ..Party::load(context, &event.writer)? });
    }
    Ok(occupants.into_iter().find(counts).map(|party| {
        let why = match party.writer == event.writer {
            true => "you are in it, and a session whose folder is gone is left unguarded. Leave it first, in a call of its own".into(),
            false => format!("{} is working in it. Leave it in place; once that session has ended it can go", party.label()),
        };
        Denial { rule: "occupied", message: format!("stopped the removal of {}: {why}. {USE_SWEEP}", quote_path(folder)) }
    }))
}

/// The worktree that a `git worktree remove` names, by its path or by the last parts of its path.
pub fn worktree_to_remove(git: &Git) -> Option<Checkout> {
    let GitOp::WorktreeRemove { path, written, .. } = &git.op else { return None };
    let by_ending = || {
        let mut matching = checkout_of(&git.place)?.linked();
        matching.retain(|worktree| {
            written.as_ref().is_some_and(|written| worktree.root.ends_with(written))
        });
        matching.pop().filter(|_| matching.is_empty())
    };
    by_ending()
        .or_else(|| Checkout::at(&paths::resolve(path.as_ref()?)).filter(Checkout::is_linked))
}
