//! Brings back what a rescue holds. It never overwrites newer work, and leaves the rescue in place
//! until that expires.

mod files;
mod worktree;

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{quote, quote_path};
use mopup_base::time::{DAY, Timestamp};
use mopup_core::rescue::{Rescue, Saved, SavedFiles, Stage};
use mopup_core::worktrees::KnownRepository;
use mopup_core::{Context, Error, IoResultExt, Result, bail, failure};
use mopup_git::Checkout;

use crate::sweep::{self, Repository, branch};
use crate::{destroy, trees};

/// What came back.
#[derive(Clone, Debug, Default)]
pub struct Restored {
    /// A worktree or clone that was made again.
    pub folder: Option<PathBuf>,
    pub branch: Option<String>,
    pub is_stash: bool,
    /// Files that are as they were saved, in their own place.
    pub files: Vec<PathBuf>,
    /// Files whose place holds newer work, and where they were put instead.
    pub beside: Vec<(PathBuf, PathBuf)>,
    /// Files that had been deleted, and were left because they have changed since.
    pub not_deleted: Vec<PathBuf>,
}

/// The rescue whose id begins with `id`.
fn find(context: &Context, id: &str) -> Result<Rescue> {
    let mut all = Rescue::all(context)?;
    let is_exact = all.iter().any(|rescue| rescue.id == id);
    all.retain(|rescue| if is_exact { rescue.id == id } else { rescue.id.starts_with(id) });
    match (all.pop(), all.is_empty() && !id.is_empty()) {
        (Some(only), true) => Ok(only),
        (Some(_), false) => Err(Error::Usage(format!("give more of the id {}", quote(id)))),
        (None, _) => Err(failure!("there is no rescue {}; `mopup restore` lists them", quote(id))),
    }
}

/// Brings the rescue `id` back to where it came from, or else `to`.
pub fn restore(context: &Context, id: &str, to: Option<&Path>) -> Result<Restored> {
    let mut rescue = find(context, id)?;
    if is_half_saved(&rescue) {
        sweep::recover(context)?;
        match Rescue::load(context, &rescue.id)? {
            None => return Ok(Restored { folder: Some(rescue.origin), ..Restored::default() }),
            Some(now) if is_half_saved(&now) => {
                bail!("its removal was interrupted, and cannot be settled yet");
            }
            Some(now) => rescue = now,
        }
    }
    let place = to.unwrap_or(&rescue.origin);
    let restored = match &rescue.saved {
        Saved::Files(saved) => files::restore(context, &rescue, saved, place)?,
        Saved::Worktree(saved) => worktree::restore(context, &rescue, saved, place)?,
        Saved::Branch { repository, branch } => {
            let name =
                branch::recreate(&open(context, repository)?, branch, &suffix(&rescue), false)?;
            Restored { branch: Some(name), ..Restored::default() }
        }
        Saved::Stash { repository, commit } => restore_stash(&open(context, repository)?, commit)?,
        Saved::Moved => restore_moved(context, &rescue, place)?,
    };
    if let Some(repository) = rescue.repository() {
        context.or_warn(KnownRepository::note_change(context, repository));
    }
    context.log(
        Entry::of(Logged::Restored, &rescue.reason)
            .with("rescue", &rescue.id)
            .with_path("path", place),
    );
    Ok(restored)
}

fn is_half_saved(rescue: &Rescue) -> bool {
    let Saved::Worktree(saved) = &rescue.saved else { return false };
    matches!(saved.stage, Stage::Checking | Stage::Removing)
}

fn is_unfinished(rescue: &Rescue) -> bool {
    matches!(&rescue.saved, Saved::Worktree(saved) if saved.stage != Stage::Removed)
}

fn open(context: &Context, common_dir: &Path) -> Result<Repository> {
    if !common_dir.join("HEAD").exists() {
        let place = quote_path(common_dir);
        bail!("the repository {place}, which holds this rescue, is not there");
    }
    Repository::open(context, common_dir)
}

/// Marks the name of something whose own name is taken.
fn suffix(rescue: &Rescue) -> String {
    format!("rescued-{}", rescue.id)
}

/// The first name beside `path` that `is_usable`.
fn beside(path: &Path, suffix: &str, is_usable: impl Fn(&Path) -> bool) -> PathBuf {
    let named = |number: usize| {
        let mut name = path.as_os_str().to_owned();
        name.push(format!(".{suffix}"));
        name.push(if number > 1 { format!("-{number}") } else { String::new() });
        PathBuf::from(name)
    };
    (1..1_000).map(named).find(|name| is_usable(name)).unwrap_or_else(|| named(1))
}

fn restore_stash(repository: &Repository, commit: &str) -> Result<Restored> {
    let entries = ["rev-list", "--ignore-missing", "--walk-reflogs", "refs/stash", "--"];
    if !repository.git().args(entries).text()?.contains(commit) {
        let subject = ["log", "-1", "--no-show-signature", "--format=%s", commit, "--"];
        let message = repository.git().args(subject).text()?;
        let push = ["update-ref", "--create-reflog", "-m", &message, "refs/stash", commit];
        repository.git().args(push).succeed()?;
    }
    Ok(Restored { is_stash: true, ..Restored::default() })
}

fn restore_moved(context: &Context, rescue: &Rescue, place: &Path) -> Result<Restored> {
    let saved = rescue.shelf(context).join(rescue.origin.file_name().unwrap_or_default());
    let is_free = |path: &Path| matches!(trees::is_present(path), Ok(false));
    let folder = place.parent().unwrap_or(place);
    fs::create_dir_all(folder).cannot("create", folder)?;
    let target =
        if is_free(place) { place.to_owned() } else { beside(place, &suffix(rescue), is_free) };
    // A socket cannot be copied, only moved.
    let kind = fs::symlink_metadata(&saved).cannot("read", &saved)?.file_type();
    match kind.is_file() {
        true => trees::copy(&saved, &target)?,
        false => destroy::rename(&saved, &target).cannot("move", &saved)?,
    }
    Ok(match target == place {
        true => Restored { files: vec![target], ..Restored::default() },
        false => Restored { beside: vec![(place.to_owned(), target)], ..Restored::default() },
    })
}

/// Deletes the rescues that are older than `sweep.keep_rescues`, and were so a day ago already. That
/// day is for putting right a clock that has jumped ahead.
pub(crate) fn expire(context: &Context) -> Result<()> {
    let keep = context.require_settings()?.sweep.keep_rescues;
    let is_due = |rescue: &Rescue| rescue.at.elapsed() > keep && !is_unfinished(rescue);
    let is_concerned = |rescue: &Rescue| is_due(rescue) || rescue.due_since.is_some();
    for old in Rescue::all(context)?.into_iter().filter(is_concerned) {
        // A hook may have renewed it since the list was read.
        let _lock = old.lock(context)?;
        let Some(mut rescue) = Rescue::load(context, &old.id)? else { continue };
        let now = Timestamp::now();
        let due_since = is_due(&rescue).then(|| rescue.due_since.unwrap_or(now).min(now));
        if due_since != rescue.due_since {
            rescue.due_since = due_since;
            context.or_warn(rescue.store(context));
        } else if due_since.is_some_and(|since| now.since(since) >= keep.min(DAY))
            && context.or_warn(destroy::discard_rescue(context, &rescue)).is_some()
        {
            let entry = Entry::of(Logged::RescueExpired, &rescue.reason).with("rescue", &rescue.id);
            context.log(entry.with_path("path", &rescue.origin));
        }
    }
    Ok(())
}

/// Every rescue, the newest first, but for those of a hook that was killed before it had saved anything.
pub fn offered(context: &Context) -> Result<Vec<Rescue>> {
    let is_empty = |rescue: &Rescue| match &rescue.saved {
        Saved::Files(SavedFiles { repository, .. }) | Saved::Stash { repository, .. } => {
            let refs = Checkout::of_git_dir(repository, repository);
            repository.exists() && matches!(refs.commit_at(&rescue.git_ref()), Ok(None))
        }
        _ => false,
    };
    Ok(Rescue::all(context)?.into_iter().filter(|rescue| !is_empty(rescue)).collect())
}
