//! The folder or branch that a name on the command line means.

use std::path::Path;

use mopup_base::paths;
use mopup_base::text::{quote, quote_path};
use mopup_core::{Context, Error, Result, bail, failure};
use mopup_git::Checkout;

use super::{Folder, Repository};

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
                    bail!(
                        "git has {} on record as {}; `git worktree repair` mends that",
                        quote_path(&checkout.root),
                        quote_path(&folder.root)
                    );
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
            let own = folder.root.file_name().unwrap_or_default();
            folder.root == name || own == name.as_os_str() || *own == *text.replace('/', "+")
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
            (None, None) => Err(failure!(
                "no worktree or branch is called {}; `mopup sweep` lists them",
                quote(&text)
            )),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Folder(folder) => &folder.name,
            Self::Branch { name, .. } => name,
        }
    }

    pub(crate) fn tip(&self) -> Option<&str> {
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
