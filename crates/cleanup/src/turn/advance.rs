//! Moves the branch and the shared index together, keeping what anyone has staged.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::paths;
use mopup_core::Result;
use mopup_git::{self as git, Difference, Head, Side, blobs, differences, nul_separated, records};
use mopup_history::{Content, merged};

use super::Turn;
use crate::destroy::{COPIES, IndexLock, copy_index};

/// Says what to stage for a file that has a staged version of its own. It is given the merge of that
/// with the new commit's, unless they conflict.
pub type Resolve<'a> = &'a dyn Fn(&Difference, Option<Side>) -> Result<Side>;

impl Turn<'_> {
    /// False, with nothing changed, if HEAD is no longer at `from`.
    ///
    /// The index goes first. A kill in between then leaves the new commit staged, and never its reverse.
    pub fn advance(&self, from: &Head, to: &str, reason: &str, resolve: Resolve) -> Result<bool> {
        let lock = IndexLock::take(self.checkout, from)?;
        if self.checkout.head()? != *from {
            return Ok(false);
        }
        let [new, old] = COPIES.map(|name| self.scratch.join(name));
        [&new, &old].into_iter().try_for_each(|copy| copy_index(self.checkout, copy))?;
        let (entries, flags) = (self.index_entries(from, to, resolve)?, self.flags()?);
        let git = || self.git_with(COPIES[0]);
        git::stage(git(), entries.iter().map(|(path, side)| (path.as_path(), side)))?;
        for option in ["--skip-worktree", "--assume-unchanged"] {
            let has_it = |path: &&PathBuf| {
                flags.get(*path).is_some_and(|it| it.contains(&option))
                    && !entries[*path].is_absent()
            };
            let flagged = nul_separated(entries.keys().filter(has_it));
            if !flagged.is_empty() {
                git().args(["update-index", option, "-z", "--stdin"]).stdin(flagged).succeed()?;
            }
        }
        git().args(["update-index", "-q", "--unmerged", "--refresh"]).output()?;
        lock.replace_with(&new)?;
        let expected = from.commit.as_deref().unwrap_or_default();
        match self.git().args(["update-ref", "-m", reason, "HEAD", to, expected]).succeed() {
            Ok(()) => Ok(true),
            Err(error) => {
                lock.replace_with(&old)?;
                if self.checkout.head()? == *from { Err(error) } else { Ok(false) }
            }
        }
    }

    /// What the index must have for each file that differs between the two commits.
    pub fn index_entries(
        &self,
        from: &Head,
        to: &str,
        resolve: Resolve,
    ) -> Result<BTreeMap<PathBuf, Side>> {
        let base = self.tree_of(from.commit.as_deref())?;
        let staged = differences(self.git(), &["diff-index", "--cached", &base])?;
        let staged: BTreeMap<_, _> = staged.into_iter().map(|it| (it.path, it.new)).collect();
        let entry = |change: Difference| {
            let side = match staged.get(&change.path).filter(|staged| **staged != change.new) {
                None => change.new.clone(),
                Some(staged) => resolve(&change, self.merge_staged(&change, staged)?)?,
            };
            Ok((change.path, side))
        };
        differences(self.git(), &["diff-tree", "-r", &base, to])?.into_iter().map(entry).collect()
    }

    fn merge_staged(&self, change: &Difference, staged: &Side) -> Result<Option<Side>> {
        let sides = [&change.old, staged, &change.new];
        if !sides.iter().all(|side| side.is_regular()) {
            return Ok(None);
        }
        let blobs = blobs(self.git(), sides.map(|side| &side.id))?;
        let [base, ours, theirs] = sides.map(|Side { mode, id }| Content {
            mode: u32::from_str_radix(mode, 8).ok(),
            bytes: blobs[id].clone(),
        });
        let Some(both) = merged(&base, &ours, theirs) else { return Ok(None) };
        let mode = both.git_mode().unwrap_or_default().to_owned();
        let store = self.git().args(["hash-object", "-w", "--no-filters", "--stdin"]);
        Ok(Some(Side { mode, id: store.stdin(both.bytes).text()? }))
    }

    /// The files that git is told not to look at, with the options that say so.
    pub fn flags(&self) -> Result<BTreeMap<PathBuf, &'static [&'static str]>> {
        let listing = self.git().args(["ls-files", "-v", "-z"]).stdout()?;
        let flagged = records(&listing).filter_map(|record| {
            let options: &[_] = match record[0] {
                b'S' => &["--skip-worktree"],
                b's' => &["--skip-worktree", "--assume-unchanged"],
                b'h' => &["--assume-unchanged"],
                _ => return None,
            };
            Some((paths::from_bytes(record.get(2..)?), options))
        });
        Ok(flagged.collect())
    }
}
