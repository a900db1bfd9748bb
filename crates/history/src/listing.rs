//! Which files of a place hold what no commit has.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::{paths, walk};
use mopup_git::{Checkout, Contents, is_cache};

use crate::glance::Outline;
use crate::history::History;

/// An ignored folder or a folder outside any repository with more files is data, and not work.
const MOST_FILES: usize = 2_000;
const MOST_INNER_CHECKOUTS: usize = 16;

/// Full paths, and whether git ignores each.
pub(crate) type Listed = Vec<(PathBuf, bool)>;

impl Outline {
    pub fn of(contents: &Contents) -> Self {
        // Of the folders that git tracks nothing in, the outermost one around each file counts.
        let loose: BTreeSet<_> = contents.folders_without_caches().map(PathBuf::as_path).collect();
        let mut sizes: BTreeMap<&Path, usize> = BTreeMap::new();
        for path in &contents.precious {
            if let Some(top) = path.ancestors().filter(|it| loose.contains(it)).last() {
                *sizes.entry(top).or_default() += 1;
            }
        }
        sizes.retain(|_, size| *size > MOST_FILES);
        let encoded = |all: &[PathBuf]| all.iter().map(|path| paths::encode(path)).collect();
        Self {
            submodules: encoded(&contents.submodules),
            nested: encoded(&contents.nested),
            data: sizes.into_keys().map(paths::encode).collect(),
        }
    }

    /// The roots of the checkouts inside it, but for linked worktrees.
    pub fn inner(&self, root: &Path) -> Vec<PathBuf> {
        let full = |path: &String| root.join(paths::decode(path));
        let nested = self.nested.iter().filter_map(|path| Checkout::at(&full(path)));
        let nested = nested.filter(|it| !it.is_linked()).map(|it| it.root);
        self.submodules.iter().map(full).chain(nested).take(MOST_INNER_CHECKOUTS).collect()
    }
}

impl History<'_> {
    pub(crate) fn list_checkout(
        &self,
        root: &Path,
        contents: &Contents,
        outline: &Outline,
    ) -> Listed {
        let is_in = |folders: &[String], path: &Path| {
            folders.iter().any(|folder| path.starts_with(paths::decode(folder)))
        };
        let precious = contents.precious.iter().filter(|path| !is_in(&outline.data, path));
        let all =
            contents.uncommitted().map(|path| (path, false)).chain(precious.map(|it| (it, true)));
        let own = all.filter(|(path, _)| !is_in(&outline.submodules, path));
        let mut own: Listed = own.map(|(path, is_ignored)| (root.join(path), is_ignored)).collect();
        // git does not list a folder that has taken the name of a tracked file.
        let folders = contents.changed.iter().map(|path| root.join(path));
        let is_plain_folder =
            |path: &PathBuf| path.is_dir() && !path.is_symlink() && !path.join(".git").exists();
        own.extend(folders.filter(is_plain_folder).flat_map(|folder| self.list_folder(&folder)));
        own
    }

    /// The files of a folder outside any repository, but for caches, repositories and hidden folders.
    pub(crate) fn list_folder(&self, root: &Path) -> Listed {
        let is_wanted = |entry: &walk::Entry| {
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let is_folder = entry.file_type().is_dir();
            let is_apart =
                || paths::name(relative).starts_with('.') || entry.path().join(".git").exists();
            entry.depth() == 0
                || !(is_cache(root, relative, is_folder, self.limits.caches)
                    || is_folder && is_apart())
        };
        let entries = walk::tree(root).into_iter().filter_entry(is_wanted).flatten();
        let entries: Vec<_> = entries.take(MOST_FILES + 1).collect();
        let files =
            entries.iter().filter(|it| entries.len() <= MOST_FILES && !it.file_type().is_dir());
        files.map(|entry| (entry.path().to_owned(), false)).collect()
    }
}
