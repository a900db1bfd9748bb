//! A linked worktree or a registered clone, and how a name on the command line finds one.

use std::path::{Path, PathBuf};

use mopup_core::checkout::{Checkout, Head};
use mopup_core::ledger::Writer;
use mopup_core::text::{quote, quote_path};
use mopup_core::time::Timestamp;
use mopup_core::worktrees::{Registration, born, folder_of};
use mopup_core::{Context, Error, Result, paths};

use super::Repository;
use super::repository::git_folder;

#[derive(Clone, Debug)]
pub struct Folder {
    /// The last part of its path, or all of it where that is not unique.
    pub name: String,
    pub root: PathBuf,
    pub git_dir: PathBuf,
    /// `None` if the folder is out of sight, or no longer points back at git's record of it.
    pub checkout: Option<Checkout>,
    pub head: Head,
    pub born: Option<Timestamp>,
    pub registration: Registration,
}

impl Folder {
    pub fn open(context: &Context, repository: &Repository, git_dir: &Path) -> Result<Self> {
        let root = match git_dir == repository.common_dir {
            true => Some(repository.root().to_owned()).filter(|_| repository.is_clone),
            false => folder_of(git_dir),
        };
        let root = root.ok_or_else(|| {
            Error::Failed(format!("{} is no worktree or registered clone", quote_path(git_dir)))
        })?;
        let record = git_folder(git_dir, &repository.common_dir);
        let head = match record.branch()? {
            Some(branch) => {
                Head { commit: repository.branches.get(&branch).cloned(), branch: Some(branch) }
            }
            None => record.head()?,
        };
        Ok(Self {
            name: root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            checkout: Checkout::at(&root).filter(|checkout| checkout.git_dir == git_dir),
            git_dir: git_dir.to_owned(),
            born: born(git_dir),
            registration: Registration::load(context, &record)?.unwrap_or_default(),
            head,
            root,
        })
    }

    pub fn is_clone(&self) -> bool {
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

    pub fn require_checkout(&self) -> Result<&Checkout> {
        self.checkout.as_ref().ok_or_else(|| {
            Error::Failed(format!(
                "{} is out of sight or has lost its .git",
                quote_path(&self.root)
            ))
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

/// What can be landed or abandoned.
#[derive(Clone, Debug)]
pub enum Work {
    Folder(Box<Folder>),
    /// A branch that no linked worktree is on.
    Branch {
        name: String,
        tip: String,
    },
}

impl Work {
    /// Finds what `name` means in the folder `here`: a path, a worktree's name or a branch. No name
    /// means the worktree that `here` is in.
    pub fn find(context: &Context, here: &Path, name: Option<&Path>) -> Result<(Repository, Self)> {
        let by_path = match name {
            Some(name) => Checkout::at(&paths::resolve(&here.join(name))),
            None => Checkout::containing(here).map(|checkout| checkout.outermost()),
        };
        let is_spelt_as_path = name.is_none_or(|name| name.file_name() != Some(name.as_os_str()));
        if let Some(checkout) = &by_path {
            let repository = Repository::open(context, &checkout.common_dir)?;
            if checkout.is_linked() || repository.is_clone {
                let folder = Folder::open(context, &repository, &checkout.git_dir)?;
                if folder.root != checkout.root {
                    return Err(Error::Failed(format!(
                        "git has {} on record as {}; `git worktree repair` mends that",
                        quote_path(&checkout.root),
                        quote_path(&folder.root)
                    )));
                }
                return Ok((repository, Self::Folder(Box::new(folder))));
            }
            if is_spelt_as_path {
                let root = quote_path(&checkout.root);
                return Err(Error::Usage(format!("{root} is a main checkout; name a worktree")));
            }
        }
        let repository = Repository::containing(context, here)?;
        let name = name.ok_or_else(|| Error::Usage("name a worktree".into()))?;
        Self::by_name(context, &repository, name).map(|work| (repository, work))
    }

    /// A worktree's own name wins over a branch's.
    fn by_name(context: &Context, repository: &Repository, name: &Path) -> Result<Self> {
        let text = name.to_string_lossy();
        let branch = text.strip_prefix("refs/heads/").unwrap_or(&text);
        let is_called = |folder: &Folder| {
            folder.root == name
                || folder
                    .root
                    .file_name()
                    .is_some_and(|own| own == name.as_os_str() || *own == *text.replace('/', "+"))
        };
        let (mut found, mut others): (Vec<_>, Vec<_>) =
            repository.folders(context)?.into_iter().partition(is_called);
        if found.is_empty() {
            others.retain(|folder| folder.head.branch.as_deref() == Some(branch));
            found = others;
        }
        match (found.pop(), repository.branches.get(branch)) {
            (Some(only), _) if found.is_empty() => Ok(Self::Folder(Box::new(only))),
            (Some(_), _) => Err(Error::Usage(format!(
                "{} could be several worktrees; give the whole path",
                quote(&text)
            ))),
            (None, Some(tip)) => Ok(Self::Branch { name: branch.to_owned(), tip: tip.clone() }),
            (None, None) => Err(Error::Failed(format!(
                "no worktree or branch is called {}; `mopup sweep` lists them",
                quote(&text)
            ))),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Folder(folder) => &folder.name,
            Self::Branch { name, .. } => name,
        }
    }

    pub fn tip(&self) -> Option<&str> {
        match self {
            Self::Folder(folder) => folder.head.commit.as_deref(),
            Self::Branch { tip, .. } => Some(tip),
        }
    }

    pub fn branch(&self) -> Option<&str> {
        match self {
            Self::Folder(folder) => folder.head.branch.as_deref(),
            Self::Branch { name, .. } => Some(name),
        }
    }

    pub fn folder(&self) -> Option<&Folder> {
        match self {
            Self::Folder(folder) => Some(folder),
            Self::Branch { .. } => None,
        }
    }
}
