//! Saves the uncommitted work that a permitted call is about to discard.

use mopup_base::text::quote;
use mopup_git::Checkout;
use mopup_history::Origin;

use super::facts::{Loss, Losses};
use super::gather::{is_folder, repositories_in};
use crate::ledger::Party;
use crate::protocol::{Event, Reply};
use crate::rescue::{Rescue, Saving};
use crate::worktrees::irreplaceable_files;
use crate::{Context, Error, Result, mail, twin};

/// Saves as much as it can. An error says which of the user's files were left out. A fault in
/// mopup's own folder, such as a full disk, is only told of.
pub fn all(
    context: &Context,
    event: &Event,
    call: Option<&Origin>,
    losses: Losses,
    reply: &mut Reply,
) -> Result<()> {
    let mut failure = losses.unknown;
    for (checkout, loss) in &losses.each {
        let is_doomed = losses.doomed.iter().any(|gone| checkout.common_dir.starts_with(gone));
        let mut saving =
            Saving::for_call(context, checkout, reason(loss), &event.writer.session, call);
        match save(&mut saving, context, checkout, loss) {
            Ok(Some(saved)) if is_doomed || twin::arrives_second(context, &saved.id, event) => {}
            Ok(Some(saved)) if matches!(loss, Loss::Commits { .. }) => {
                context.or_warn(tell_of_commits(context, event, loss, &saved, reply));
            }
            Ok(Some(saved)) => reply.tell_model(format!(
                "the uncommitted work that this call discards was saved first; `mopup restore {}` brings it back.",
                saved.id
            )),
            Ok(None) => {}
            Err(error) if matches!(&error, Error::Io { path, .. } if path.starts_with(&context.dirs.state)) => {
                context.warn(format!("the work that this call discards could not be saved: {error}"));
            }
            Err(error) => failure = Some(error),
        }
        failure = saving.require_all().err().or(failure);
    }
    failure.map_or(Ok(()), Err)
}

fn tell_of_commits(
    context: &Context,
    event: &Event,
    loss: &Loss,
    saved: &Rescue,
    reply: &mut Reply,
) -> Result<()> {
    let Loss::Commits { branch, owners, .. } = loss else { return Ok(()) };
    let way_back = format!("`mopup restore {}` brings them back on a branch.", saved.id);
    reply.tell_model(format!("the commits that this call drops were saved first; {way_back}"));
    let who = Party::load(context, &event.writer)?.label();
    let news = format!(
        "{who} is rewriting or dropping unpushed commits of yours on {}. {way_back}",
        quote(branch)
    );
    owners
        .iter()
        .filter(|it| it.standing.is_live())
        .try_for_each(|it| mail::send(context, &it.writer, news.clone()))
}

fn reason(loss: &Loss) -> &'static str {
    match loss {
        Loss::Files { .. } => "a command was about to discard it",
        Loss::Stash(_) => "its stash entry was about to be dropped",
        Loss::Commits { .. } => "a command was about to drop a neighbour's commits",
        Loss::Worktree => "its worktree was about to be removed",
    }
}

fn save(
    saving: &mut Saving,
    context: &Context,
    checkout: &Checkout,
    loss: &Loss,
) -> Result<Option<Rescue>> {
    match loss {
        Loss::Files { files, may_be_caches } => {
            let mut wanted = Vec::from_iter(files.iter().cloned());
            if *may_be_caches && !files.is_empty() {
                let precious = irreplaceable_files(context, checkout)?;
                wanted.retain(|file| {
                    precious.binary_search(file).is_ok() || is_folder(checkout, file)
                });
            }
            saving.files(&wanted)
        }
        Loss::Stash(commit) => saving.stash(commit),
        Loss::Commits { branch, tip, .. } => saving.branch(branch, tip),
        Loss::Worktree => {
            let mut files = repositories_in(checkout)?;
            files.extend(irreplaceable_files(context, checkout)?);
            saving.worktree(&files)
        }
    }
}
