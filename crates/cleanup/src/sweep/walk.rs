//! One walk through a folder, following no link: its size, the repositories in it, and a
//! fingerprint that changes when any file does.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use mopup_core::{IoResultExt, Result};

#[derive(Clone, Debug, Default)]
pub struct Walk {
    pub bytes: u64,
    /// It does not depend on where the folder is.
    pub fingerprint: u64,
    /// Every `.git` but the folder's own, relative to the folder.
    pub dot_gits: Vec<PathBuf>,
    pub has_bare_repository: bool,
}

pub fn walk(root: &Path) -> Result<Walk> {
    let mut found = Walk::default();
    for entry in mopup_base::walk::tree(root).min_depth(1) {
        let read = entry.and_then(|entry| Ok((entry.metadata()?, entry)));
        let (facts, entry) = read.map_err(io::Error::from).cannot("list", root)?;
        let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let mut print = DefaultHasher::new();
        (relative, facts.file_type()).hash(&mut print);
        if !facts.is_dir() {
            found.bytes += facts.len();
            (facts.len(), facts.modified().ok(), mopup_os::fs::changed_at(&facts)).hash(&mut print);
        }
        found.has_bare_repository |= entry.file_name() == "HEAD"
            && ["objects", "refs"].iter().all(|it| entry.path().with_file_name(it).is_dir());
        // A clone's own git folder changes when its rescue is saved. It is kept whole anyway.
        if entry.depth() == 1 || !relative.starts_with(".git") {
            found.fingerprint = found.fingerprint.wrapping_add(print.finish());
            found.dot_gits.extend(
                (entry.depth() > 1 && entry.file_name() == ".git").then(|| relative.to_owned()),
            );
        }
    }
    found.dot_gits.sort();
    Ok(found)
}
