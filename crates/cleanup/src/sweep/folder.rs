//! A linked worktree or a registered clone.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_base::time::Timestamp;
use mopup_core::protocol::Writer;
use mopup_core::worktrees::{Registration, born};
use mopup_core::{Context, Result, failure};
use mopup_git::{Checkout, Head, folder_of};

use super::Repository;

#[derive(Clone, Debug)]
pub struct Folder {
    /// The last part of its path, or all of it where that is not unique.
    pub name: String,
    pub root: PathBuf,
    pub(crate) git_dir: PathBuf,
    /// `None` if the folder is out of sight, or no longer points back at git's record of it.
    pub(crate) checkout: Option<Checkout>,
    pub head: Head,
    pub(crate) born: Option<Timestamp>,
    pub(crate) registration: Registration,
}

impl Folder {
    pub(crate) fn open(context: &Context, repository: &Repository, git_dir: &Path) -> Result<Self> {
        let root = match git_dir == repository.common_dir {
            true => Some(repository.root().to_owned()).filter(|_| repository.is_clone),
            false => folder_of(git_dir),
        };
        let root = root.ok_or_else(|| {
            failure!("{} is no worktree or registered clone", quote_path(git_dir))
        })?;
        let record = Checkout::of_git_dir(git_dir, &repository.common_dir);
        let head = match record.branch()? {
            Some(branch) => {
                Head { commit: repository.branches.get(&branch).cloned(), branch: Some(branch) }
            }
            None => record.head()?,
        };
        Ok(Self {
            name: paths::name(&root).into_owned(),
            checkout: Checkout::at(&root).filter(|checkout| checkout.git_dir == git_dir),
            git_dir: git_dir.to_owned(),
            born: born(git_dir),
            registration: Registration::load(context, &record)?.unwrap_or_default(),
            head,
            root,
        })
    }

    pub(crate) fn is_clone(&self) -> bool {
        self.registration.is_clone
    }

    pub fn is_finished(&self) -> bool {
        self.head.commit.is_some() && self.registration.finished_at == self.head.commit
    }

    pub fn owner(&self) -> Option<&Writer> {
        self.registration.owner.as_ref()
    }

    pub(crate) fn owner_session(&self) -> Option<String> {
        self.owner().map(|owner| owner.session.clone())
    }

    pub(crate) fn require_checkout(&self) -> Result<&Checkout> {
        self.checkout.as_ref().ok_or_else(|| {
            failure!("{} is out of sight or has lost its .git", quote_path(&self.root))
        })
    }

    /// Lets the next pass sweep it, if it passes the checks at this tip.
    pub fn mark_finished(&mut self, context: &Context) -> Result<()> {
        let mark = |record: &mut Registration| {
            (record.finished_at, record.awaits_landing) = (self.head.commit.clone(), false);
        };
        Registration::update(context, self.require_checkout()?, mark)?;
        mark(&mut self.registration);
        Ok(())
    }
}
