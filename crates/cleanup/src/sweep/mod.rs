//! Gives worktrees an ending. A folder goes only if its tip is covered by the default branch
//! (`history`), it holds nothing that exists only there (`inside`), and nobody holds it (`holds`).

pub(crate) mod branch;
pub(crate) mod caches;
mod discover;
mod examine;
mod folder;
mod github;
mod history;
mod inside;
mod mounts;
mod needed;
mod remove;
mod repository;
mod stranded;
mod users;
mod verdict;
mod walk;
mod way_back;
mod work;

use std::path::Path;

pub use discover::all_repositories;
pub use examine::{Ask, Examined, Plan, Progress};
pub use folder::Folder;
pub(crate) use history::standings;
pub use history::{Cover, Standing};
pub(crate) use inside::operation_in;
use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_core::protocol::Writer;
use mopup_core::worktrees::Registration;
use mopup_core::{Context, Result, bail, failure};
use mopup_git::Checkout;
use remove::{Intent, remove};
pub use remove::{Outcome, recover};
pub use repository::Repository;

pub use users::{Caller, User};
pub use verdict::{Reason, Verdict};
pub use work::Work;

pub use crate::released::in_sweep::*;

/// A folder that a sweep set out to remove.
#[derive(Debug)]
pub struct Swept {
    pub examined: Examined,
    pub outcome: Result<Outcome>,
}

impl Plan {
    /// Removes the removable folders that are `chosen`, and takes them out of the plan. A failure
    /// with one does not stop the rest.
    pub fn carry_out(
        &mut self,
        context: &Context,
        chosen: impl Fn(&Examined) -> bool,
        progress: &dyn Progress,
    ) -> Vec<Swept> {
        let is_due = |examined: &Examined| examined.is_removable() && chosen(examined);
        let count = self.folders.iter().filter(|examined| is_due(examined)).count();
        if count == 0 {
            return Vec::new();
        }
        context.or_warn(self.note_pull_requests(context));
        progress.begin("Removing", count);
        let mut swept = Vec::new();
        self.folders.retain_mut(|examined| {
            if !is_due(examined) {
                return true;
            }
            let intent = Intent::Sweep(examined.facts.standing);
            let outcome = remove(context, &self.repository, &examined.folder, intent);
            if let Ok(Outcome::Kept(reason)) = &outcome {
                examined.verdict = Verdict::Keep(reason.clone());
            }
            let stays = !matches!(outcome, Ok(Outcome::Removed { .. }));
            swept.push(Swept { examined: examined.clone(), outcome });
            progress.step();
            stays
        });
        swept
    }
}

/// Saves all of `work`, then removes it with its branch. Returns the id of the rescue.
pub fn abandon(context: &Context, repository: &Repository, work: &Work) -> Result<String> {
    match work {
        Work::Branch { name, tip } => branch::abandon(context, repository, name, tip),
        Work::Folder(folder) => {
            removed(repository, folder, remove(context, repository, folder, Intent::Abandon)?)
        }
    }
}

/// Answers WorktreeRemove: the folder counts as finished, and goes if it passes the checks.
pub fn release(context: &Context, path: &Path, writer: Writer) -> Result<()> {
    if std::fs::symlink_metadata(path)
        .is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    {
        return Ok(());
    }
    let no_worktree = || failure!("kept {}: it is no worktree", quote_path(path));
    let checkout = Checkout::at(&paths::resolve(path)).ok_or_else(no_worktree)?;
    let (repository, Work::Folder(mut folder)) = Work::find(context, path, Some(&checkout.root))?
    else {
        return Err(no_worktree());
    };
    folder.mark_finished(context)?;
    if context.require_settings()?.dry_run {
        bail!("kept {}: dry_run is set", quote_path(path));
    }
    let caller =
        Caller { client: mopup_core::ledger::calling_client(context, &writer.session), writer };
    removed(&repository, &folder, remove(context, &repository, &folder, Intent::Release(&caller))?)
        .map(drop)
}

fn removed(repository: &Repository, folder: &Folder, outcome: Outcome) -> Result<String> {
    match outcome {
        Outcome::Removed { rescue } => Ok(rescue),
        Outcome::Kept(reason) => {
            let reason = reason.explain(&repository.default_name());
            Err(failure!("kept {}: {reason}", quote_path(&folder.root)))
        }
    }
}

/// Registers a worktree to `owner`, or declares a clone disposable.
pub fn register(context: &Context, path: &Path, owner: Option<Writer>) -> Result<Checkout> {
    let refuse = |why: &str| failure!("{} {why}", quote_path(path));
    let checkout = Checkout::at(&paths::resolve(path));
    let checkout = checkout.ok_or_else(|| refuse("is not the root of a clone or worktree"))?;
    if !checkout.is_linked() {
        let repository = Repository::open(context, &checkout.common_dir)?;
        if checkout.git_dir != checkout.root.join(".git") {
            return Err(refuse("keeps its repository elsewhere, so it is no one-off clone"));
        }
        if repository.origin()?.is_none() {
            return Err(refuse("has no remote, so it is no one-off clone"));
        }
        if !checkout.linked().is_empty() {
            return Err(refuse("has worktrees of its own, so it is no one-off clone"));
        }
    }
    Registration::update(context, &checkout, |record| {
        record.is_clone = !checkout.is_linked();
        record.owner = owner.or(record.owner.take());
    })?;
    Ok(checkout)
}
