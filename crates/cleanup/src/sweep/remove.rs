//! The one way to remove a folder.
//!
//! 1. Examine it afresh, and write the rescue that leads back to it.
//! 2. Rename it, after which nothing finds it by its path.
//! 3. Check that nothing in it changed and nobody entered. If not so, rename it back.
//! 4. Move what git could not write again to the shelf, and delete the rest.
//!
//! The rescue's [`Stage`] is stored between the steps, so [`recover`] can undo a removal that was
//! killed before step 4, and finish one that was killed in it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use mopup_base::journal::{self, Entry, Logged};
use mopup_base::text::quote_path;
use mopup_base::time::MINUTE;
use mopup_core::rescue::{Rescue, Saved, SavedWorktree, Stage};
use mopup_core::worktrees::{KnownRepository, Registration, lock_repository};
use mopup_core::{Context, IoResultExt, Result, bail, failure};
use mopup_git::{Checkout, folder_of, in_checkout};

use super::examine::{Ask, Examined};
use super::history::Standing;
use super::inside::operation_in;
use super::users::{self, Caller, Sessions};
use super::verdict::{Reason, Verdict, forbids_abandoning};
use super::walk::walk;
use super::{Folder, Repository, branch, way_back};
use crate::{destroy, trees};

#[derive(Clone, Copy, Debug)]
pub enum Intent<'a> {
    /// Only if it passes the three checks. Its tip stood thus when the plan was made.
    Sweep(Option<Standing>),
    /// The same, for WorktreeRemove.
    Release(&'a Caller),
    /// A person gave it up, whatever it holds.
    Abandon,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    Removed { rescue: String },
    Kept(Reason),
}

/// `repository` and `folder` are as they were seen earlier. Nothing is taken from them on trust.
pub fn remove(
    context: &Context,
    repository: &Repository,
    folder: &Folder,
    intent: Intent,
) -> Result<Outcome> {
    context.require_settings()?;
    let _lock = lock_repository(context, &repository.common_dir, 2 * MINUTE)?;
    if !folder.git_dir.exists() {
        return Ok(Outcome::Kept(Reason::ChangedMeanwhile));
    }
    let now = Repository::open(context, &repository.common_dir)?;
    let fresh = Folder::open(context, &now, &folder.git_dir)?;
    let lost_its_mark = folder.is_finished() && !fresh.is_finished();
    if (&fresh.root, &fresh.head, fresh.born) != (&folder.root, &folder.head, folder.born)
        || lost_its_mark
    {
        return Ok(Outcome::Kept(Reason::ChangedMeanwhile));
    }
    let (known, ask, caller) = match intent {
        Intent::Sweep(standing) if now.targets == repository.targets => (standing, Ask::None, None),
        Intent::Sweep(_) | Intent::Abandon => (None, Ask::None, None),
        Intent::Release(caller) => (None, Ask::All, Some(caller)),
    };
    let index = index_stamp(&fresh.git_dir);
    let examined = Examined::alone(context, &now, &fresh, known, ask, caller)?;
    let is_abandoned = matches!(intent, Intent::Abandon);
    let objection = match &examined.verdict {
        _ if is_abandoned && examined.facts.inside.is_some() => forbids_abandoning(&examined.facts),
        Verdict::Keep(reason) => Some(reason.clone()),
        Verdict::Remove(_) => None,
    };
    if let Some(reason) = objection.or_else(|| holds_the_way_back(context, &now, &fresh)) {
        return Ok(Outcome::Kept(reason));
    }

    let reason = match is_abandoned {
        true => "abandoned".to_owned(),
        false => format!("swept: {}", examined.verdict.explain(&now.default_name())),
    };
    let mut removal = Removal::of(way_back::save(context, &now, &examined, &reason)?)?;
    let last_check = removal
        .set_aside(&fresh)
        .and_then(|()| removal.what_changed(context, &examined, index, caller));
    if !matches!(last_check, Ok(None)) {
        removal.put_back(context)?;
        return last_check.map(|reason| Outcome::Kept(reason.unwrap_or(Reason::ChangedMeanwhile)));
    }
    let kind = if is_abandoned { Logged::Abandoned } else { Logged::Swept };
    let entry = Entry::of(kind, reason)
        .with("rescue", &removal.rescue.id)
        .by(removal.rescue.session.as_ref());
    let entry = entry.with("disk_bytes", examined.bytes()).with("tip", &removal.saved.tip);
    let entry = entry.with("branch", &fresh.head.branch).with_path("path", &fresh.root);
    if let Err(error) = journal::append(context.store(), &entry)
        .and_then(|()| removal.reach(context, Stage::Removing))
    {
        return removal.put_back(context).and(Err(error));
    }
    removal.finish(context)?;
    Ok(Outcome::Removed { rescue: removal.rescue.id })
}

/// Undoes or finishes the removals that were interrupted.
pub fn recover(context: &Context) -> Result<()> {
    let unfinished =
        |rescue| Removal::of(rescue).ok().filter(|found| found.saved.stage != Stage::Removed);
    for seen in Rescue::all(context)?.into_iter().filter_map(unfinished) {
        let resume = || {
            // Its own process may still be at it, and holds this lock if so.
            let _lock = lock_repository(context, &seen.saved.repository, 2 * MINUTE)?;
            match Rescue::load(context, &seen.rescue.id)?.and_then(unfinished) {
                // On a disk that is not mounted, "not there" proves nothing.
                Some(removal) if !removal.aside.parent().is_some_and(Path::exists) => Ok(()),
                Some(removal) if removal.saved.stage == Stage::Checking => {
                    removal.put_back(context)
                }
                Some(mut removal) => removal.finish(context),
                None => Ok(()),
            }
        };
        context.or_warn(resume());
    }
    Ok(())
}

/// A folder cannot go if its own rescue would be inside it.
fn holds_the_way_back(
    context: &Context,
    repository: &Repository,
    folder: &Folder,
) -> Option<Reason> {
    let state = mopup_base::paths::resolve(&context.dirs.state);
    if !folder.is_clone() && repository.common_dir.starts_with(&folder.root) {
        return Some(Reason::Nested(vec![repository.common_dir.clone()]));
    }
    state.starts_with(&folder.root).then(|| Reason::Ignored(vec![state]))
}

fn index_stamp(git_dir: &Path) -> Option<(SystemTime, u64)> {
    let found = fs::metadata(git_dir.join("index")).ok()?;
    Some((found.modified().ok()?, found.len()))
}

struct Removal {
    rescue: Rescue,
    saved: SavedWorktree,
    /// Where the folder is from step 2 on.
    aside: PathBuf,
}

impl Removal {
    fn of(rescue: Rescue) -> Result<Self> {
        let Saved::Worktree(saved) = rescue.saved.clone() else {
            bail!("the rescue {} is not of a worktree", rescue.id);
        };
        let aside = rescue.origin.with_file_name(format!(".mopup-removing-{}", rescue.id));
        Ok(Self { rescue, saved, aside })
    }

    /// The folder's git folder, once the folder has been renamed.
    fn git_dir(&self) -> PathBuf {
        let inside = self.saved.git_dir.strip_prefix(&self.rescue.origin);
        inside.map_or_else(|_| self.saved.git_dir.clone(), |inside| self.aside.join(inside))
    }

    fn is_clone(&self) -> bool {
        self.saved.git_dir == self.saved.repository
    }

    fn reach(&mut self, context: &Context, stage: Stage) -> Result<()> {
        self.saved.stage = stage;
        self.rescue.saved = Saved::Worktree(self.saved.clone());
        self.rescue.store(context)
    }

    fn set_aside(&self, folder: &Folder) -> Result<()> {
        if folder.git_dir.join("fsmonitor--daemon").exists() {
            let stop = in_checkout(folder.require_checkout()?).args(["fsmonitor--daemon", "stop"]);
            let _ = stop.deadline(MINUTE).output();
        }
        if std::env::current_dir().is_ok_and(|here| here.starts_with(&folder.root)) {
            let above = folder.root.parent().unwrap_or(&folder.root);
            std::env::set_current_dir(above).cannot("enter", above)?;
        }
        destroy::rename(&folder.root, &self.aside).cannot("rename", &folder.root)
    }

    /// Holders come before files: one that wrote and left in between is then caught by the walk.
    fn what_changed(
        &self,
        context: &Context,
        before: &Examined,
        index: Option<(SystemTime, u64)>,
        caller: Option<&Caller>,
    ) -> Result<Option<Reason>> {
        let git_dir = self.git_dir();
        let process = users::by_processes(
            context,
            std::slice::from_ref(&self.aside),
            users::part_of(context, caller),
        )?
        .pop()
        .flatten();
        let session = Sessions::load(context, caller)?.holding(&before.folder);
        if let Some(user) = session.or(users::by_lock(context, &git_dir, caller)?).or(process) {
            return Ok(Some(Reason::InUse(user)));
        }
        let common_dir = if self.is_clone() { &git_dir } else { &self.saved.repository };
        let is_same = Checkout::of_git_dir(&git_dir, common_dir).head()? == before.folder.head
            && operation_in(&git_dir)?.is_none()
            && index_stamp(&git_dir) == index
            && Some(walk(&self.aside)?.fingerprint)
                == before.walk.as_ref().map(|walk| walk.fingerprint);
        Ok((!is_same).then_some(Reason::ChangedMeanwhile))
    }

    fn put_back(&self, context: &Context) -> Result<()> {
        let origin = &self.rescue.origin;
        if self.aside.exists() {
            // A rename replaces nothing but an empty folder.
            destroy::rename(&self.aside, origin).map_err(|error| {
                let (origin, aside) = (quote_path(origin), quote_path(&self.aside));
                failure!("{origin} is whole at {aside}, but cannot be put back: {error}")
            })?;
        }
        destroy::discard_rescue(context, &self.rescue)
    }

    /// Each step can be taken again after a crash.
    fn finish(&mut self, context: &Context) -> Result<()> {
        // Once something is left over, the worktree may have been restored.
        let is_saved = self.saved.stage == Stage::LeftOver;
        if !is_saved {
            self.shelve(context)?;
        }
        let deleted = destroy::delete(&self.aside).inspect_err(|error| {
            let aside = quote_path(&self.aside);
            context.warn(format!("{aside} is left over: {error}"));
        });
        if let Some(saved) =
            self.saved.branch.as_ref().filter(|_| self.saved.deletes_branch && !is_saved)
        {
            let repository = Repository::open(context, &self.saved.repository);
            context.or_warn(repository.and_then(|repository| branch::delete(&repository, saved)));
        }
        context.or_warn(KnownRepository::note_change(context, &self.saved.repository));
        self.reach(context, if deleted.is_ok() { Stage::Removed } else { Stage::LeftOver })
    }

    fn shelve(&self, context: &Context) -> Result<()> {
        let (shelf, git_dir) = (self.rescue.shelf(context), self.git_dir());
        // After a `git worktree prune`, the record of that name may be another worktree's.
        let is_orphan =
            |folder: PathBuf| folder == self.rescue.origin && !folder.join(".git").exists();
        if self.is_clone() || folder_of(&git_dir).is_some_and(is_orphan) {
            destroy::put(&git_dir, &shelf.join(trees::GIT))?;
            Registration::forget(context, &self.saved.git_dir)?;
        }
        for file in &self.saved.shelved {
            destroy::take(&self.aside.join(&file.0), &shelf.join(trees::FILES).join(&file.0))?;
        }
        Ok(())
    }
}
