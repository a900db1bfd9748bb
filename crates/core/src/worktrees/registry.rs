//! Which repositories mopup has seen, and whose each worktree is.
//!
//! git's own records say which worktrees exist, so one that was never registered is still found.

use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_git::{Checkout, folder_of};
use serde::{Deserialize, Serialize};

use crate::protocol::Writer;
use crate::{Context, Result};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KnownRepository {
    #[serde(with = "paths::lossless")]
    pub common_dir: PathBuf,
    /// When something last happened that the survey should show.
    pub changed: Timestamp,
}
listed!(KnownRepository, in "repositories", version 1);

impl KnownRepository {
    /// Adds the repository to those that `--all` and automatic passes cover.
    pub fn remember(context: &Context, common_dir: &Path) -> Result<()> {
        match Self::slot(context, common_dir).exists() {
            true => Ok(()),
            false => Self::note_change(context, common_dir),
        }
    }

    /// Remembers it, and has the next pass look at it again.
    pub fn note_change(context: &Context, common_dir: &Path) -> Result<()> {
        let record = Self { common_dir: common_dir.to_owned(), changed: Timestamp::now() };
        Self::slot(context, common_dir).save(&record)
    }

    pub fn forget(&self, context: &Context) -> Result<()> {
        Self::slot(context, &self.common_dir).remove()
    }

    pub(crate) fn slot<'a>(context: &'a Context, common_dir: &Path) -> Slot<'a, Self> {
        context.store().slot(&key(common_dir))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Registration {
    #[serde(with = "paths::lossless")]
    pub git_dir: PathBuf,
    /// Tells this worktree from a later one of the same name.
    born: Timestamp,
    pub owner: Option<Writer>,
    /// A clone that a person declared disposable. Nothing else lets a main checkout be swept.
    pub is_clone: bool,
    /// Made for WorktreeCreate, so the client will not remove it.
    pub made_by_hook: bool,
    /// The commit that it began on.
    pub base: Option<String>,
    /// The tip at which it was marked finished or was landed. A new commit voids the mark.
    pub finished_at: Option<String>,
    /// Its session has ended under `sweep.land_on_end`.
    pub awaits_landing: bool,
}
listed!(Registration, in "worktrees", version 1);

impl Registration {
    pub fn load(context: &Context, checkout: &Checkout) -> Result<Option<Self>> {
        let found = Self::slot(context, &checkout.git_dir).load()?;
        Ok(found.filter(Self::is_current))
    }

    /// Registers `checkout` if need be, and changes its record.
    pub fn update(
        context: &Context,
        checkout: &Checkout,
        change: impl FnOnce(&mut Self),
    ) -> Result<()> {
        let slot = Self::slot(context, &checkout.git_dir);
        slot.update(|record: &mut Option<Self>| {
            let known = record.take().filter(Self::is_current);
            change(record.insert(known.unwrap_or_else(|| Self {
                git_dir: checkout.git_dir.clone(),
                born: born(&checkout.git_dir).unwrap_or_default(),
                ..Self::default()
            })));
        })?;
        KnownRepository::note_change(context, &checkout.common_dir)
    }

    pub fn forget(context: &Context, git_dir: &Path) -> Result<()> {
        Self::slot(context, git_dir).remove()
    }

    /// Drops the record of a worktree that was removed. One on a disk that is not mounted stays
    /// for as long as its repository is remembered.
    pub fn forget_if_gone(context: &Context, git_dir: &Path) -> Result<()> {
        let is_away =
            |above: &Path| !above.exists() && KnownRepository::slot(context, above).exists();
        let is_barred = std::fs::read_dir(git_dir).is_err_and(|error| !paths::is_absent(&error));
        if is_barred || git_dir.ancestors().take(3).any(is_away) {
            return Ok(());
        }
        Self::slot(context, git_dir).update(|record: &mut Option<Self>| {
            record.take_if(|record| !record.is_current());
        })
    }

    /// Whether the worktree that was registered is still the one at that place.
    pub fn is_current(&self) -> bool {
        born(&self.git_dir) == Some(self.born)
    }

    pub(super) fn checkout(&self) -> Option<Checkout> {
        let checkout = Checkout::at(&folder_of(&self.git_dir)?)?;
        (self.is_current() && checkout.git_dir == self.git_dir).then_some(checkout)
    }

    pub(crate) fn slot<'a>(context: &'a Context, git_dir: &Path) -> Slot<'a, Self> {
        context.store().slot(&key(git_dir))
    }
}

/// When a worktree or clone was made, going by files that git writes once.
pub fn born(git_dir: &Path) -> Option<Timestamp> {
    let written = |name| paths::modified(git_dir.join(name));
    let created = || fs::metadata(git_dir).ok()?.created().ok();
    written("commondir").or_else(created).or_else(|| written("description")).map(Into::into)
}

/// Names a git folder in mopup's state.
pub fn key(git_dir: &Path) -> String {
    store::key(&[paths::encode(git_dir)])
}
