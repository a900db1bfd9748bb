//! Whatever mopup saved before something was discarded or removed, so that `mopup restore` can
//! bring it back.
//!
//! A rescue is a record in the state folder. Its files lie in the history's store or on its shelf, a
//! folder beside the record. A private ref of its repository keeps commits, and nothing uncommitted.

mod disk;
mod import;
mod objects;
mod save;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths::{self, lossless};
use mopup_base::store::{self, Lock, Slot, Stored};
use mopup_base::time::Timestamp;
use mopup_git::Head;
use mopup_history::{Origin, Version};
use serde::{Deserialize, Serialize};

use crate::{Context, Result};

pub use import::{FILES, Import, STAGED, StagedFile, path_in_checkout, staged_files};
pub(crate) use save::Saving;
pub use save::save;

const ID_LENGTH: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rescue {
    pub id: String,
    pub at: Timestamp,
    pub reason: String,
    pub session: Option<String>,
    /// Where it came from: the root of a checkout, or the file that was moved.
    #[serde(with = "lossless")]
    pub origin: PathBuf,
    /// The same for rescues of the same content, so that those do not pile up.
    #[serde(default)]
    digest: String,
    pub saved: Saved,
    /// When a pass first found it older than `sweep.keep_rescues`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub due_since: Option<Timestamp>,
    /// Of [`Saved::Files`]. Version 1 had them in the tree under its ref instead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<KeptFile>,
    /// The call that was about to discard them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<Origin>,
    /// What the session's client called it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// False for one that has no commit to keep.
    #[serde(default = "yes")]
    pub has_ref: bool,
}
mopup_base::stored!(Rescue, in "rescues", version 2);

fn yes() -> bool {
    true
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeptFile {
    /// Relative to the root of the checkout.
    #[serde(with = "lossless")]
    pub path: PathBuf,
    pub version: Version,
    /// For the version in the index, its object. A submodule has nothing else.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub staged_as: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Saved {
    /// A checkout's uncommitted files, and the commit that it was on.
    Files(SavedFiles),
    /// A swept or abandoned worktree or clone.
    Worktree(SavedWorktree),
    /// An abandoned branch that had no worktree.
    Branch {
        #[serde(with = "lossless")]
        repository: PathBuf,
        branch: SavedBranch,
    },
    /// An entry of the stash, at which the rescue's ref points.
    Stash {
        #[serde(with = "lossless")]
        repository: PathBuf,
        commit: String,
    },
    /// One file or folder, moved to the shelf.
    Moved,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedFiles {
    /// The repository's common git folder.
    #[serde(with = "lossless")]
    pub repository: PathBuf,
    /// The checkout's HEAD at the time.
    pub head: Head,
    pub count: usize,
    pub bytes: u64,
    /// Tracked files that had been deleted.
    pub deleted: Vec<StoredPath>,
    /// Whether its commit has a tree of its own.
    pub has_tree: bool,
    pub empty_folders: Vec<StoredPath>,
    /// The permissions of files that not everyone may read, which git does not record.
    pub permissions: Vec<(StoredPath, u32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedWorktree {
    #[serde(with = "lossless")]
    pub repository: PathBuf,
    /// Its own git folder, which for a clone is the repository. It goes to the shelf.
    #[serde(with = "lossless")]
    pub git_dir: PathBuf,
    pub tip: String,
    pub branch: Option<SavedBranch>,
    pub deletes_branch: bool,
    /// Files and folders that git could not write again as they were. They go to the shelf.
    pub shelved: Vec<StoredPath>,
    /// Tracked files that were not in the folder.
    pub deleted: Vec<StoredPath>,
    pub stage: Stage,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedBranch {
    pub name: String,
    pub tip: String,
    /// Its `branch.NAME.*` settings.
    pub config: Vec<(String, String)>,
}

/// How far the removal of a folder has come. It tells the next sweep what to do after a crash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// The folder is whole, though perhaps renamed. It is to be put back.
    Checking,
    /// The last check has passed. The removal is to be finished.
    Removing,
    /// All is saved and can be restored, but some of the folder could not be deleted.
    LeftOver,
    Removed,
}

/// A path that need not be UTF-8, in a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPath(#[serde(with = "lossless")] pub PathBuf);

impl Rescue {
    /// A rescue that is not stored yet, with an id that no other has.
    pub fn new(context: &Context, origin: &Path, reason: &str, saved: Saved) -> Self {
        let at = Timestamp::now();
        let id = |attempt: u32| {
            let parts = [paths::encode(origin), format!("{} {attempt}", at.0)];
            store::key(&parts)[..ID_LENGTH].to_owned()
        };
        let id = (0..).map(id).find(|id| !Self::slot(context, id).exists()).unwrap_or_default();
        let (reason, origin, digest) = (reason.to_owned(), origin.to_owned(), String::new());
        let (session, due_since, files, call, name) = Default::default();
        Self {
            id,
            at,
            reason,
            session,
            origin,
            digest,
            saved,
            due_since,
            files,
            call,
            name,
            has_ref: true,
        }
    }

    pub(crate) fn slot<'a>(context: &'a Context, id: &str) -> Slot<'a, Self> {
        context.store().slot(id)
    }

    pub fn load(context: &Context, id: &str) -> Result<Option<Self>> {
        Self::slot(context, id).load_strictly()
    }

    /// Newest first.
    pub fn all(context: &Context) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = context.store().all()?;
        all.sort_by_key(|rescue| std::cmp::Reverse(rescue.at));
        Ok(all)
    }

    /// The versions that rescues need the history to keep. One that cannot be read is an error.
    pub fn pinned(context: &Context) -> Result<Vec<Version>> {
        let mut versions = Vec::new();
        for slot in context.store().slots::<Self>()? {
            versions
                .extend(slot.load()?.into_iter().flat_map(|it| it.files).map(|file| file.version));
        }
        Ok(versions)
    }

    /// The files that it is known to hold or to delete, relative to its origin.
    pub fn file_names(&self) -> BTreeSet<&Path> {
        let listed: &[&[StoredPath]] = match &self.saved {
            Saved::Files(saved) => &[&saved.deleted],
            Saved::Worktree(saved) => &[&saved.shelved, &saved.deleted],
            _ => &[],
        };
        let listed = listed.iter().copied().flatten().map(|file| &*file.0);
        self.files.iter().map(|file| &*file.path).chain(listed).collect()
    }

    pub fn store(&self, context: &Context) -> Result<()> {
        Self::slot(context, &self.id).save(self)
    }

    /// Stores the record, and then has `save` put the content under its ref or on its shelf. The
    /// record comes first, since only a record leads expiry to the content if this process is killed.
    pub fn keep(&self, context: &Context, save: impl FnOnce() -> Result<()>) -> Result<()> {
        self.store(context)?;
        save().inspect_err(|_| {
            // A `save` that failed half-way may have left something that is worth having.
            let has_ref =
                |folder: &Path| !matches!(mopup_git::commit_of(folder, &self.git_ref()), Ok(None));
            let is_shelved = store::entries(&self.shelf(context)).is_ok_and(|all| !all.is_empty());
            if !is_shelved && self.files.is_empty() && !self.repository().is_some_and(has_ref) {
                context.or_warn(self.forget(context));
            }
        })
    }

    /// Keeps a hook from renewing it while it expires.
    pub fn lock(&self, context: &Context) -> Result<Lock> {
        lock(context, &self.id, store::LOCK_DEADLINE)
    }

    /// Removes the record alone.
    pub fn forget(&self, context: &Context) -> Result<()> {
        Self::slot(context, &self.id).remove()
    }

    pub fn git_ref(&self) -> String {
        format!("refs/mopup/rescues/{}", self.id)
    }

    /// The folder for what was moved rather than copied into git. It need not exist.
    pub fn shelf(&self, context: &Context) -> PathBuf {
        context.store().path(Self::FOLDER).join(&self.id)
    }

    /// The common git folder that holds its ref.
    pub fn repository(&self) -> Option<&Path> {
        match &self.saved {
            Saved::Files(SavedFiles { repository, .. })
            | Saved::Worktree(SavedWorktree { repository, .. })
            | Saved::Stash { repository, .. }
            | Saved::Branch { repository, .. } => Some(repository),
            Saved::Moved => None,
        }
    }
}

fn lock(context: &Context, id: &str, deadline: std::time::Duration) -> Result<Lock> {
    context.store().lock(&format!("rescue-{}", id.get(..1).unwrap_or_default()), deadline)
}
