//! Finds the checkout that holds a path by reading git's own files, which is three times faster
//! than starting git.

mod refs;

use std::fs;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::{Result, paths, store};

pub use refs::Head;

/// Where a repository keeps its own settings for mopup.
pub const REPOSITORY_FILE: &str = ".mopup.toml";

/// One working folder, main or linked. Every path in it is resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkout {
    pub root: PathBuf,
    /// Holds this checkout's HEAD and index.
    pub git_dir: PathBuf,
    /// Shared by all checkouts of the repository.
    pub common_dir: PathBuf,
}

impl Checkout {
    /// The innermost checkout that holds `path`, which need not exist.
    pub fn containing(path: &Path) -> Option<Self> {
        Self::containing_resolved(&paths::resolve(path))
    }

    pub fn containing_resolved(path: &Path) -> Option<Self> {
        path.ancestors().find_map(Self::at)
    }

    /// The linked worktree that holds `path`, directly or in one of its submodules.
    pub fn worktree_containing(path: &Path) -> Option<Self> {
        Some(Self::containing(path)?.outermost()).filter(Self::is_linked)
    }

    /// The checkout whose root is `root`, which must be resolved.
    pub fn at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let found = fs::symlink_metadata(&dot_git).ok()?;
        let git_dir = match found.is_dir() {
            true => dot_git,
            false if dot_git.is_dir() => paths::resolve(&dot_git),
            false => paths::resolve(
                &root.join(paths::from_bytes(read_line(&dot_git)?.strip_prefix(b"gitdir: ")?)),
            ),
        };
        if !git_dir.join("HEAD").exists() {
            return None;
        }
        let common_dir = match read_line(&git_dir.join("commondir")) {
            Some(relative) => paths::resolve(&git_dir.join(paths::from_bytes(&relative))),
            None => git_dir.clone(),
        };
        Some(Self { root: root.to_owned(), git_dir, common_dir })
    }

    /// A git folder taken as a checkout, to read its refs where its working folder may be gone.
    pub fn of_git_dir(git_dir: &Path, common_dir: &Path) -> Self {
        Self { root: git_dir.into(), git_dir: git_dir.into(), common_dir: common_dir.into() }
    }

    pub fn is_linked(&self) -> bool {
        self.git_dir != self.common_dir
    }

    /// Whether the repository has no main checkout of its own.
    pub fn is_bare(&self) -> bool {
        let is_bare = |config: &str| {
            config_values(&self.common_dir.join(config), "bare").contains(&"true".to_owned())
        };
        is_bare("config") || is_bare("config.worktree")
    }

    /// The repository's main checkout. In a bare layout, the worktree on the default branch plays
    /// that part.
    pub fn main(&self) -> Option<Self> {
        if !self.is_linked() && self.common_dir.parent() != Some(&self.root) {
            return Some(self.clone());
        }
        if self.is_bare() {
            let default = self.default_branch().ok()??;
            // `core.bare` also gets set by accident, in a repository that has its files beside it.
            let beside = self.common_dir.parent().and_then(Self::at);
            let beside = beside
                .filter(|it| it.git_dir == self.common_dir && it.git_dir.join("index").exists());
            return self.linked().into_iter().find(|linked| linked.is_on(&default)).or(beside);
        }
        if !self.is_linked() {
            return Some(self.clone());
        }
        let root = match config_values(&self.common_dir.join("config"), "worktree").pop() {
            Some(relative) => paths::resolve(&self.common_dir.join(relative)),
            None => self.common_dir.parent()?.to_owned(),
        };
        Self::at(&root).filter(|main| main.git_dir == self.common_dir)
    }

    /// The repository's linked worktrees that are within reach.
    pub fn linked(&self) -> Vec<Self> {
        let open = |record: PathBuf| {
            Self::at(&folder_of(&record)?).filter(|linked| linked.git_dir == record)
        };
        worktree_records(&self.common_dir)
            .unwrap_or_default()
            .into_iter()
            .filter_map(open)
            .collect()
    }

    /// This checkout or, if it is a submodule, the outermost checkout that it is part of.
    pub fn outermost(&self) -> Self {
        self.superproject().map_or_else(|| self.clone(), |outer| outer.outermost())
    }

    fn superproject(&self) -> Option<Self> {
        if self.is_linked() {
            return None;
        }
        let outer = Self::containing_resolved(self.root.parent()?)?;
        let relative = paths::encode_with_slashes(self.root.strip_prefix(&outer.root).ok()?);
        config_values(&outer.root.join(".gitmodules"), "path").contains(&relative).then_some(outer)
    }

    /// The `.mopup.toml` that rules here, which need not exist.
    pub fn config_file(&self) -> PathBuf {
        let outermost = self.outermost();
        outermost.main().unwrap_or(outermost).root.join(REPOSITORY_FILE)
    }
}

/// Whether `folder` has a `.git` file that leads nowhere, as after its repository was moved.
pub fn is_cut_off(folder: &Path) -> bool {
    read_line(&folder.join(".git")).is_some_and(|line| line.starts_with(b"gitdir: "))
        && Checkout::at(folder).is_none()
}

/// The git folders of a repository's linked worktrees, whether or not those are within reach.
pub fn worktree_records(common_dir: &Path) -> Result<Vec<PathBuf>> {
    store::folders(&common_dir.join("worktrees"))
}

/// Where git's record of a linked worktree says that its folder is.
pub fn folder_of(git_dir: &Path) -> Option<PathBuf> {
    let dot_git = git_dir.join(paths::from_bytes(&read_line(&git_dir.join("gitdir"))?));
    Some(paths::resolve(dot_git.parent()?))
}

/// The content of a one-line file.
fn read_line(path: &Path) -> Option<Vec<u8>> {
    Some(fs::read(path).ok()?.trim_end_with(|end| end == '\n' || end == '\r').to_vec())
}

/// The values of `key` in a git config file, in any section. It is enough for the few keys that git
/// writes itself, each of which has one meaning.
fn config_values(file: &Path, key: &str) -> Vec<String> {
    let bytes = if file.is_file() { fs::read(file).unwrap_or_default() } else { Vec::new() };
    let value = |line: &str| {
        let (name, value) = line.split_once('=')?;
        name.trim().eq_ignore_ascii_case(key).then(|| value.trim().trim_matches('"').to_owned())
    };
    bytes.to_str_lossy().lines().filter_map(value).collect()
}
