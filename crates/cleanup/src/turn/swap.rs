//! The files that a pull replaces, each with its old and new version on disk, so that all can be put back.

use std::path::{Path, PathBuf};

use mopup_base::text::quote_path;
use mopup_base::{paths, store};
use mopup_core::{Result, failure};
use mopup_git::{nul_separated, records};
use mopup_history::Content;

use crate::destroy;
use crate::rewrites::remove_empty_folders;

const LIST: &str = "swapped";

pub struct Swap<'a> {
    pub root: &'a Path,
    pub scratch: &'a Path,
}

impl Swap<'_> {
    /// Numbers name the copies, since a file on one side may be a folder on the other.
    fn copy(&self, side: &str, number: usize) -> PathBuf {
        self.scratch.join(side).join(number.to_string())
    }

    pub fn prepare(&self, number: usize, old: &Content, new: &Content) -> Result<()> {
        let kept = [("old", old), ("new", new)].into_iter().filter(|(_, it)| it.mode.is_some());
        kept.into_iter().try_for_each(|(side, content)| {
            destroy::rewrite(&self.copy(side, number), &Content::default(), content)
        })
    }

    /// `files` are in the order in which they were prepared.
    pub fn forward(&self, files: &[PathBuf]) -> Result<()> {
        store::write_bytes(&self.scratch.join(LIST), &nul_separated(files))?;
        self.in_order(files, "new")
            .try_for_each(|(number, file)| self.step(number, file, "old", "new"))
    }

    /// Puts back those that are as the pull left them, and returns why it could not put back others.
    pub fn back(&self) -> Result<Vec<String>> {
        let list = store::read_bytes(&self.scratch.join(LIST))?.unwrap_or_default();
        let files: Vec<_> = records(&list).map(paths::from_bytes).collect();
        let is_old = |number, file: &Path| {
            let [now, old] = [self.root.join(file), self.copy("old", number)]
                .map(|it| Content::at(&it, u64::MAX).ok());
            now == old
        };
        let changed = self.in_order(&files, "old").filter(|(number, file)| !is_old(*number, file));
        let failed =
            changed.filter_map(|(number, file)| self.step(number, file, "new", "old").err());
        Ok(failed.map(|error| error.to_string()).collect())
    }

    /// Deletions go first: a file may have to make way for a folder.
    fn in_order<'f>(
        &self,
        files: &'f [PathBuf],
        to: &str,
    ) -> impl Iterator<Item = (usize, &'f PathBuf)> + use<'f> {
        let mut all: Vec<_> = files.iter().enumerate().collect();
        all.sort_by_cached_key(|(number, _)| self.copy(to, *number).symlink_metadata().is_ok());
        all.into_iter()
    }

    fn step(&self, number: usize, file: &Path, from: &str, to: &str) -> Result<()> {
        let [from, to] = [from, to].map(|side| Content::at(&self.copy(side, number), u64::MAX));
        let (path, to) = (self.root.join(file), to?);
        destroy::rewrite(&path, &from?, &to)
            .map_err(|error| failure!("{}: {error}", quote_path(file)))?;
        if to.mode.is_none() {
            remove_empty_folders(&path);
        }
        Ok(())
    }
}
