//! Copies trees of files without following a link. Nothing here removes or replaces one.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mopup_base::{paths, walk};
use mopup_core::{IoResultExt, Result};

/// Where a removed folder's git folder lies on its rescue's shelf.
pub const GIT: &str = "git";

/// Where its files lie.
pub const FILES: &str = "files";

pub fn is_present(path: &Path) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Err(error) if paths::is_absent(&error) => Ok(false),
        found => found.map(|_| true).cannot("read", path),
    }
}

/// Copies a file, link or folder to a place that is free, with its permissions and times.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    copy_and(from, to, |_| Ok(()))
}

/// What is done with each file and folder of a copy once it is whole.
pub type Settle = fn(&fs::File) -> io::Result<()>;

pub fn copy_and(from: &Path, to: &Path, settle: Settle) -> Result<()> {
    let mut folders = Vec::new();
    for entry in walk::tree(from) {
        let entry = entry.map_err(io::Error::from).cannot("read", from)?;
        let (source, kind) = (entry.path(), entry.file_type());
        let target: PathBuf =
            to.join(source.strip_prefix(from).unwrap_or(source)).components().collect();
        let copied = if kind.is_dir() {
            folders
                .push((target.clone(), fs::metadata(source).cannot("read", source)?.permissions()));
            mopup_os::fs::create_private_dir(&target)
        } else if kind.is_symlink() {
            fs::read_link(source).and_then(|link| mopup_os::fs::symlink(link, &target))
        } else if kind.is_file() {
            copy_file(source, &target).and_then(|copy| settle(&copy))
        } else {
            Ok(())
        };
        copied.cannot("copy", source)?;
    }
    let restrict = |(folder, permissions): (PathBuf, _)| {
        settle_folder(&folder, settle);
        fs::set_permissions(&folder, permissions).cannot("set the permissions of", &folder)
    };
    folders.into_iter().rev().try_for_each(restrict)
}

/// Not every system can open or sync a folder.
pub fn settle_folder(folder: &Path, settle: Settle) {
    let _ = fs::File::open(folder).and_then(|folder| settle(&folder));
}

fn copy_file(from: &Path, to: &Path) -> io::Result<fs::File> {
    let mut source = fs::File::open(from)?;
    let (facts, mut copy) = (source.metadata()?, fs::File::create_new(to)?);
    copy.set_permissions(facts.permissions())?;
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(facts.modified()?).map(|()| copy)
}
