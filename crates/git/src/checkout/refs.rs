//! HEAD and branches: from git's files, or from git itself where the refs are in a reftable.

use std::fs;

use bstr::ByteSlice;
use mopup_base::{Result, store};
use serde::{Deserialize, Serialize};

use super::{Checkout, config_values, read_line};
use crate::runner::{commit_of, git};

const USUAL_DEFAULTS: [&str; 3] = ["main", "master", "trunk"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// `None` when HEAD is detached.
    pub branch: Option<String>,
    /// `None` before the first commit.
    pub commit: Option<String>,
}

impl Checkout {
    /// The branch that is checked out, without `refs/heads/`.
    pub fn branch(&self) -> Result<Option<String>> {
        Ok(self.target_of("HEAD")?.and_then(|it| Some(it.strip_prefix("refs/heads/")?.into())))
    }

    /// False too if that cannot be told.
    pub fn is_on(&self, branch: &str) -> bool {
        matches!(self.branch(), Ok(Some(own)) if own == branch)
    }

    pub fn head(&self) -> Result<Head> {
        let branch = self.branch()?;
        let name = branch.as_ref().map_or("HEAD".into(), |branch| format!("refs/heads/{branch}"));
        Ok(Head { commit: self.commit_at(&name)?, branch })
    }

    /// The default branch, whatever it is called: what a remote's HEAD names, else a branch with a
    /// usual name, else the branch that the repository began on.
    pub fn default_branch(&self) -> Result<Option<String>> {
        let others = store::entries(&self.common_dir.join("refs/remotes")).unwrap_or_default();
        let others = others.iter().filter_map(|remote| remote.file_name()?.to_str());
        for remote in ["origin", "upstream"].into_iter().chain(others) {
            let prefix = format!("refs/remotes/{remote}/");
            let target = self.target_of(&format!("{prefix}HEAD"))?;
            if let Some(branch) = target.as_ref().and_then(|target| target.strip_prefix(&prefix)) {
                return Ok(Some(branch.to_owned()));
            }
        }
        let mut candidates = config_values(&self.common_dir.join("config"), "defaultBranch");
        if self.is_bare() {
            candidates.extend(self.first_branch()?);
        }
        candidates.extend(USUAL_DEFAULTS.map(str::to_owned));
        for branch in candidates {
            if self.commit_at(&format!("refs/heads/{branch}"))?.is_some() {
                return Ok(Some(branch));
            }
        }
        self.first_branch()
    }

    /// The first branch that the repository's own HEAD was on and that still exists.
    fn first_branch(&self) -> Result<Option<String>> {
        let own = Self::of_git_dir(&self.common_dir, &self.common_dir);
        let log = match self.uses_reftable() {
            true => {
                let newest_first =
                    git(&own.git_dir).args(["reflog", "--format=%gs", "HEAD"]).output()?.stdout;
                bstr::join("\n", newest_first.lines().rev())
            }
            false => fs::read(own.git_dir.join("logs/HEAD")).unwrap_or_default(),
        };
        let left = log.lines().filter_map(|line| {
            line.split_once_str("checkout: moving from ")?.1.split_once_str(" to ")
        });
        for branch in left.map(|(branch, _)| branch.to_str_lossy()).take(20) {
            if self.commit_at(&format!("refs/heads/{branch}"))?.is_some() {
                return Ok(Some(branch.into_owned()));
            }
        }
        own.branch()
    }

    pub fn uses_reftable(&self) -> bool {
        self.common_dir.join("reftable").is_dir()
    }

    fn read_loose(&self, name: &str) -> Option<String> {
        let folder = if name == "HEAD" { &self.git_dir } else { &self.common_dir };
        read_line(&folder.join(name)).map(|line| line.to_str_lossy().into_owned())
    }

    /// Where the symbolic ref `name` points.
    fn target_of(&self, name: &str) -> Result<Option<String>> {
        if self.uses_reftable() {
            let output = git(&self.root).args(["symbolic-ref", "--quiet", name]).output()?;
            return Ok(output.answer());
        }
        Ok(self.read_loose(name).and_then(|line| line.strip_prefix("ref: ").map(str::to_owned)))
    }

    /// The commit at the full ref `name`, if the ref exists.
    pub fn commit_at(&self, name: &str) -> Result<Option<String>> {
        match self.read_loose(name) {
            Some(commit) if !commit.starts_with("ref: ") && !self.uses_reftable() => {
                Ok(Some(commit))
            }
            None if !self.uses_reftable() => {
                let packed =
                    store::read_bytes(&self.common_dir.join("packed-refs"))?.unwrap_or_default();
                let commit = packed
                    .find(format!(" {name}\n"))
                    .and_then(|end| packed[..end].lines().next_back());
                Ok(commit.map(|commit| commit.to_str_lossy().into_owned()))
            }
            _ => commit_of(&self.root, name),
        }
    }
}
