//! Saves the uncommitted work that a permitted call is about to discard.

use mopup_git::Checkout;

use super::facts::{Loss, Losses};
use super::gather::{is_folder, repositories_in};
use crate::protocol::{Event, Reply};
use crate::rescue::{Rescue, Saving};
use crate::worktrees::irreplaceable_files;
use crate::{Context, Result, twin};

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

fn save(context: &Context, checkout: &Checkout, loss: &Loss, by: &str) -> Result<Option<Rescue>> {
    let saving = |reason| Saving::new(context, checkout, reason, Some(by));
    match loss {
        Loss::Files { files, may_be_caches } => {
            let mut wanted = Vec::from_iter(files.iter().cloned());
            if *may_be_caches && !files.is_empty() {
                let precious = irreplaceable_files(context, checkout)?;
                wanted.retain(|file| {
                    precious.binary_search(file).is_ok() || is_folder(checkout, file)
                });
            }
            saving("a command was about to discard it").files(&wanted)
        }
        Loss::Stash(commit) => saving("its stash entry was about to be dropped").stash(commit),
        Loss::Worktree => {
            let mut files = repositories_in(checkout)?;
            let saving = saving("its worktree was about to be removed");
            files.extend(irreplaceable_files(context, checkout)?);
            saving.worktree(&files)
        }
    }
}
