//! One walk through a folder, following no link: its size, the repositories in it, and a
//! fingerprint that changes when any file does.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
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

/// It asks about each file through its open folder, which `walkdir` does not, and which is far quicker.
pub fn walk(root: &Path) -> Result<Walk> {
    let mut found = Walk::default();
    let mut waiting = vec![PathBuf::new()];
    while let Some(relative) = waiting.pop() {
        let (folder, is_root) = (root.join(&relative), relative.as_os_str().is_empty());
        // A clone's own git folder changes when its rescue is saved. It is kept whole anyway.
        let is_watched = !relative.starts_with(".git");
        let mut place = DefaultHasher::new();
        relative.hash(&mut place);
        for entry in fs::read_dir(&folder).cannot("list", &folder)? {
            let entry = entry.cannot("list", &folder)?;
            let (name, facts) = (entry.file_name(), entry.metadata().cannot("list", &folder)?);
            let mut print = place.clone();
            (&name, facts.file_type()).hash(&mut print);
            found.has_bare_repository |=
                name == "HEAD" && ["objects", "refs"].iter().all(|it| folder.join(it).is_dir());
            if name == ".git" && !is_root && is_watched {
                found.dot_gits.push(relative.join(&name));
            }
            if facts.is_dir() {
                waiting.push(relative.join(name));
            } else {
                found.bytes += facts.len();
                let times = (facts.modified().ok(), mopup_os::fs::changed_at(&facts));
                (facts.len(), times).hash(&mut print);
            }
            if is_watched {
                found.fingerprint = found.fingerprint.wrapping_add(print.finish());
            }
        }
    }
    found.dot_gits.sort();
    Ok(found)
}
