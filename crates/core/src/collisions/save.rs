//! Saves the uncommitted work that a permitted call is about to discard.

use mopup_git::Checkout;

use super::facts::{Loss, Losses};
use super::gather::{is_folder, repositories_in};
use crate::protocol::{Event, Reply};
use crate::{Context, Result, rescue, twin, worktrees};

/// Saves as much as it can. An error says why that was not all.
pub fn all(context: &Context, event: &Event, losses: Losses, reply: &mut Reply) -> Result<()> {
    let mut failure = losses.unknown;
    for (checkout, loss) in &losses.each {
        let is_doomed = losses.doomed.iter().any(|gone| checkout.common_dir.starts_with(gone));
        match save(context, checkout, loss, &event.writer.session) {
            Ok(Some(saved)) if is_doomed || twin::arrives_second(context, &saved.id, event) => {}
            Ok(Some(saved)) => reply.tell_model(format!(
                "the uncommitted work that this call discards was saved first; `mopup restore {}` brings it back.",
                saved.id
            )),
            Ok(None) => {}
            Err(error) => failure = Some(error),
        }
    }
    failure.map_or(Ok(()), Err)
}

fn save(
    context: &Context,
    checkout: &Checkout,
    loss: &Loss,
    session: &str,
) -> Result<Option<rescue::Rescue>> {
    match loss {
        Loss::Files { files, .. } if files.is_empty() => Ok(None),
        Loss::Files { files, may_be_caches } => {
            let files: Vec<_> = match may_be_caches {
                true => worktrees::irreplaceable_files(context, checkout)?
                    .into_iter()
                    .filter(|file| files.contains(file))
                    .chain(files.iter().filter(|file| is_folder(checkout, file)).cloned())
                    .collect(),
                false => files.iter().cloned().collect(),
            };
            rescue::save(
                context,
                checkout,
                &files,
                "a command was about to discard it",
                Some(session),
            )
        }
        Loss::Stash(commit) => rescue::save_stash(
            context,
            checkout,
            commit,
            "its stash entry was about to be dropped",
            Some(session),
        ),
        Loss::Worktree => {
            let reason = "its worktree was about to be removed";
            let mut files = repositories_in(checkout)?;
            if files.is_empty() {
                return rescue::save_worktree(context, checkout, reason, Some(session));
            }
            files.extend(worktrees::irreplaceable_files(context, checkout)?);
            rescue::save(context, checkout, &files, reason, Some(session))
        }
    }
}
